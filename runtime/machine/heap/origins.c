/* In a traced build, where exceptions were thrown. By the time that one is found to have no
 * handler, those calls have returned. */
#include "base/alloc.h"
#include "machine/instance.h"
#include "machine/trace.h"

static heap_origin_t *find_origin(guest_t *guest)
{
    for (size_t i = 0; i < HEAP_ORIGIN_COUNT; i++) {
        if (guest->heap.origins[i].exception == guest->core->heap.raised) {
            return &guest->heap.origins[i];
        }
    }
    return NULL;
}

static void record_origin(guest_t *guest)
{
    heap_origin_t *origin = &guest->heap.origins[guest->heap.origin_count++ % HEAP_ORIGIN_COUNT];
    size_t count = 0;
    for (guest_call_t *call = guest->core->call; call; call = call->caller) {
        count++;
    }
    origin->exception = guest->core->heap.raised;
    origin->calls = alloc_resize(origin->calls, count, sizeof *origin->calls);
    struct guest_call *copy = origin->calls;
    for (guest_call_t *call = guest->core->call; call; call = call->caller, copy++) {
        *copy = *call;
        copy->caller = call->caller ? copy + 1 : NULL;
    }
}

/* An exception that is thrown again, as after a destructor has run, keeps its first origin. */
void trace_raise(void)
{
    guest_t *guest = guest_enter_host();
    if (!find_origin(guest)) {
        record_origin(guest);
    }
    guest_leave_host(guest);
}

void guest_heap_trap_uncaught(guest_t *guest)
{
    const heap_origin_t *origin = find_origin(guest);
    if (origin) {
        guest->core->call = origin->calls;
    }
    guest_trap(TRAP_UNCAUGHT);
}
