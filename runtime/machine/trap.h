/* The ways in which a guest stops for good. */
#pragma once

/* Replays and snapshots store these numbers: add to the end. */
typedef enum {
    TRAP_NONE,
    TRAP_MEMORY_BOUNDS,
    TRAP_TABLE_BOUNDS,
    TRAP_INTEGER_OVERFLOW,
    TRAP_DIVIDE_BY_ZERO,
    TRAP_INVALID_CONVERSION,
    TRAP_UNREACHABLE,
    TRAP_INDIRECT_CALL,
    TRAP_CALL_DEPTH,
    TRAP_OUT_OF_FUEL,
    TRAP_BAD_RANGE,    /* a host call was given bytes outside memory */
    TRAP_BAD_ARGUMENT, /* a host call was given a value that it does not take */
    TRAP_ABORT,        /* AssemblyScript's abort, or proc_exit with a failure */
    TRAP_ASSERTION,    /* never an acceptable way for a replay to end */
    TRAP_EXIT,         /* proc_exit(0): an ending, not a fault */
    TRAP_INTERRUPTED,  /* by guest_interrupt; in a replay, a frame that hung */
    TRAP_DIVERGED,     /* playback has no result for this external call */
    TRAP_UNCAUGHT,
    TRAP_NULL_REFERENCE,
    TRAP_BAD_CAST,
    TRAP_ARRAY_BOUNDS,
    TRAP_ALLOCATION, /* in one call from the console */
    TRAP_HEAP_FULL,
    TRAP_KIND_COUNT,
} trap_kind_t;

/* Only the kind is the same under every compiler. The rest is for messages, and is guest text. */
typedef struct {
    trap_kind_t kind;
    const char *function; /* NULL if the module has no names */
    char detail[240];
} trap_t;

typedef struct {
    char text[512];
} trap_text_t;

/* Such as "integer divide by zero". */
const char *trap_kind_name(trap_kind_t kind);

/* The kind, any detail and any function, escaped for a terminal. */
trap_text_t trap_describe(const trap_t *trap);
