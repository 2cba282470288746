/* The heap's block of memory. Objects are allocated by moving its top. */
#include "base/alloc.h"
#include "machine/instance.h"

/* Room is cleared a little at a time, so that it is still in the CPU's cache when it is used. */
enum { CLEARED_AHEAD = 16 << 10, SMALLEST_CAPACITY = 1 << 20 };

static void set_capacity(guest_t *guest, size_t capacity)
{
    heap_core_t *core = &guest->core->heap;
    size_t size = guest_heap_size(guest);
    core->data = alloc_resize(core->data, capacity + HEAP_SLACK, 1);
    core->top = core->end = core->data + size;
    guest->heap.capacity = capacity;
}

void guest_heap_create(guest_t *guest)
{
    const heap_spec_t *spec = guest->code->heap;
    guest->core->heap.types = spec->types;
    guest_heap_resize(guest, spec->constant_size);
    memcpy(guest->core->heap.data, spec->constants, spec->constant_size);
    for (uint32_t i = 0; i < guest->code->table_count; i++) {
        const guest_table_t *table = &guest->core->tables[i];
        for (uint32_t j = 0; j < table->size; j++) {
            table->items[j] = spec->tables[i].initial;
        }
    }
}

void guest_heap_destroy(guest_t *guest)
{
    free(guest->core->heap.data);
    free(guest->heap.spare);
    for (size_t i = 0; i < HEAP_ORIGIN_COUNT; i++) {
        free(guest->heap.origins[i].calls);
    }
}

size_t guest_heap_size(const guest_t *guest)
{
    const heap_core_t *core = &guest->core->heap;
    return core->data ? (size_t)(core->top - core->data) : 0;
}

void guest_heap_resize(guest_t *guest, size_t size)
{
    heap_core_t *core = &guest->core->heap;
    size_t recent = guest_heap_size(guest) > size ? guest_heap_size(guest) : size;
    bool is_wasteful = guest->heap.capacity / 4 > recent + SMALLEST_CAPACITY;
    if (size > guest->heap.capacity || is_wasteful) {
        set_capacity(guest, recent);
    }
    core->top = core->end = core->data + size;
    guest->heap.kept_size = size;
}

static uint64_t within_limit(uint64_t size)
{
    return size < HEAP_SIZE_LIMIT ? size : HEAP_SIZE_LIMIT;
}

uint64_t guest_heap_allowance(const guest_t *guest)
{
    uint64_t left = guest->config.memory_limit;
    for (uint32_t i = 0; i < guest->code->memory_count; i++) {
        uint64_t size = guest->core->memories[i].size;
        left -= size < left ? size : left;
    }
    /* Null's own bytes are free, or a guest with no objects could not fill its memories. */
    return within_limit(left + HEAP_FIRST_OBJECT);
}

void guest_heap_begin_call(guest_t *guest)
{
    guest->heap.ceiling = guest_heap_size(guest) + within_limit(guest->config.memory_limit);
    guest->heap.is_collected = false;
    guest->core->heap.raised = 0;
    for (size_t i = 0; i < HEAP_ORIGIN_COUNT; i++) {
        guest->heap.origins[i].exception = 0; /* it may have moved */
    }
}

void guest_heap_make_room(uint64_t size)
{
    guest_t *guest = guest_enter_host();
    heap_t *heap = &guest->heap;
    size_t used = guest_heap_size(guest);
    if (size > heap->ceiling - used) {
        guest_trap_because(TRAP_ALLOCATION, "over %.6g MiB; --max-memory sets that limit",
                           (double)within_limit(guest->config.memory_limit) / (1 << 20));
    }
    uint64_t end = used + size + CLEARED_AHEAD;
    end = end < heap->ceiling ? end : heap->ceiling;
    if (end > heap->capacity) {
        set_capacity(guest, (size_t)(end + end / 2));
    }
    heap_core_t *core = &guest->core->heap;
    memset(core->top, 0, (size_t)end - used);
    core->end = core->data + end;
    guest_leave_host(guest);
}
