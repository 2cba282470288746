#include "machine/trace.h"

#include <inttypes.h>

#include "machine/instance.h"

enum { MOST_MISTAKES = 10 };

typedef struct {
    trace_kind_t kind;
    const guest_code_t *code;
    uint32_t function;
    uint32_t site;
} mistake_t;

bool trace_wants_stop;
guest_call_t *cartc_debugger_call;
static void (*listener)(void *context, const trace_event_t *event);
static void *listener_context;
static mistake_t mistakes[MOST_MISTAKES];
static size_t mistake_count;

void trace_listen(void (*function)(void *context, const trace_event_t *event), void *context)
{
    listener = function;
    listener_context = context;
}

__attribute__((noinline)) void cartc_debugger_stop(void)
{
    __asm__ volatile(""); /* or its calls would be dropped */
}

/* Frees the text. */
static void tell(const guest_t *guest, trace_event_t event, buffer_t *text)
{
    event.code = guest->code;
    event.innermost = cartc_debugger_call = guest->core->call;
    event.text = buffer_text(text);
    if (listener) {
        listener(listener_context, &event);
    }
    buffer_free(text);
}

static void add_access(buffer_t *text, guest_call_t *call)
{
    buffer_format(text, "%" PRIu32 " byte%s at address %" PRIu64 " (0x%" PRIx64 ")", call->size,
                  call->size == 1 ? "" : "s", call->address, call->address);
}

void trace_trap(guest_t *guest)
{
    guest_call_t *call = guest->core->call;
    trap_t trap = guest->trap;
    if (!call || trap.kind == TRAP_NONE || trap.kind == TRAP_EXIT) {
        return;
    }
    buffer_t text = {0};
    trap.function = NULL;
    buffer_add_text(&text, trap_describe(&trap).text);
    if (trap.kind == TRAP_MEMORY_BOUNDS && call->size) {
        buffer_add_text(&text, " of ");
        add_access(&text, call);
        uint32_t memory = call->other_memory ? call->other_memory - 1 : call->memory;
        buffer_format(&text, ", in a memory of %" PRIu64, guest->core->memories[memory].size);
    }
    tell(guest, (trace_event_t){.kind = TRACE_TRAP}, &text);
    cartc_debugger_stop();
}

void trace_stop(void)
{
    guest_t *guest = guest_enter_host();
    trace_wants_stop = false;
    tell(guest, (trace_event_t){.kind = TRACE_STOP}, &(buffer_t){0});
    cartc_debugger_stop();
    guest_leave_host(guest);
}

/* All the calls below an overflow overflow too, so only a guest's first counts. */
static bool is_new(const guest_t *guest, trace_kind_t kind)
{
    guest_call_t *call = guest->core->call;
    for (const mistake_t *old = mistakes; old < mistakes + mistake_count; old++) {
        if (old->kind == kind && old->code == guest->code &&
            (kind == TRACE_STACK_OVERFLOW ||
             (old->function == call->function && old->site == call->site))) {
            return false;
        }
    }
    if (mistake_count == MOST_MISTAKES) {
        return false;
    }
    mistakes[mistake_count++] = (mistake_t){kind, guest->code, call->function, call->site};
    return true;
}

void trace_stack_overflow(uint32_t pointer, uint32_t end, const char *file, unsigned line)
{
    guest_t *guest = guest_enter_host();
    if (is_new(guest, TRACE_STACK_OVERFLOW)) {
        buffer_t text = {0};
        buffer_format(&text,
                      "stack overflow: this call takes the stack %" PRIu32
                      " bytes past its end at address %" PRIu32,
                      end - pointer, end);
        tell(guest, (trace_event_t){TRACE_STACK_OVERFLOW, .file = file, .line = line}, &text);
    }
    guest_leave_host(guest);
}

void trace_null_store(const char *file, unsigned line)
{
    guest_t *guest = guest_enter_host();
    if (!guest->core->call->other_memory && is_new(guest, TRACE_NULL_STORE)) {
        buffer_t text = {0};
        buffer_add_text(&text, "a store of ");
        add_access(&text, guest->core->call);
        buffer_add_text(&text, ", perhaps through a null pointer");
        tell(guest, (trace_event_t){TRACE_NULL_STORE, .file = file, .line = line}, &text);
    }
    guest_leave_host(guest);
}
