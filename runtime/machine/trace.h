/* What a traced build knows, and a shipped game does not: the calls that are in progress.
 *
 * A checked build is traced, and also watches for mistakes that are no trap. Nothing here changes
 * what a guest does. */
#pragma once

#include "machine/abi.h"

/* It is in the native frame of the guest's function. */
typedef volatile struct guest_call {
    volatile struct guest_call *caller;
    uint32_t function;
    uint32_t memory; /* of the function's module */
    uint32_t site;   /* the instruction, as an offset in the function's body */
    uint32_t size;   /* of that instruction's access to memory; 0 if it makes none */
    uint64_t address;
    uint32_t other_memory; /* 1 + the one that it accesses, if that is not its module's first */
} guest_call_t;

/* The file that a build with -g gives to a function whose source is not known. */
#define TRACE_NO_SOURCE "(no source)"

typedef enum { TRACE_TRAP, TRACE_STOP, TRACE_STACK_OVERFLOW, TRACE_NULL_STORE } trace_kind_t;

typedef struct {
    trace_kind_t kind;
    const guest_code_t *code;
    guest_call_t *innermost;
    const char *text; /* safe for a terminal */
    const char *file; /* of a mistake, in a build that knows its lines; otherwise NULL */
    unsigned line;
} trace_event_t;

/* The function is called on the guest's thread, and is told of each mistake once. */
void trace_listen(void (*function)(void *context, const trace_event_t *event), void *context);

/* Set it for a TRACE_STOP when a checked build next enters a function. */
extern bool trace_wants_stop;

/* What traced code calls. */
void trace_trap(guest_t *guest);
void trace_raise(void);
void trace_stop(void);
void trace_stack_overflow(uint32_t pointer, uint32_t end, const char *file, unsigned line);
void trace_null_store(const char *file, unsigned line);

/* For a debugger's breakpoint: it is called after each trap or stop has been reported. */
void cartc_debugger_stop(void);
/* The innermost call at that time. */
extern guest_call_t *cartc_debugger_call;
