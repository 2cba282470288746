/* Cheney's collector: it copies what can be reached, breadth first, and then copies that back. */
#include "base/alloc.h"
#include "machine/instance.h"

/* An object that has been copied starts with this, plus its new offset in words. */
#define MOVED (UINT32_C(1) << 31)

typedef struct {
    const heap_spec_t *spec;
    uint8_t *from;
    uint8_t *to;
    size_t size; /* of what is in `to` */
} collector_t;

static inline uint32_t keep(collector_t *collector, uint32_t reference)
{
    if (reference % HEAP_ALIGNMENT || reference < collector->spec->constant_size) {
        return reference;
    }
    uint8_t *object = collector->from + reference;
    uint32_t header = load_u32(object);
    if (!(header & MOVED)) {
        size_t size = (size_t)heap_object_size(&collector->spec->types[header], object);
        if (size <= HEAP_SLACK) {
            memcpy(collector->to + collector->size, object, HEAP_SLACK);
        } else {
            memcpy(collector->to + collector->size, object, size);
        }
        header = MOVED | (uint32_t)(collector->size / HEAP_ALIGNMENT);
        store_u32(object, header);
        collector->size += size;
    }
    return (header & ~MOVED) * HEAP_ALIGNMENT;
}

static void keep_roots(collector_t *collector, guest_t *guest)
{
    const heap_spec_t *spec = collector->spec;
    for (uint32_t i = 0; i < spec->slot_count; i++) {
        uint64_t *slot = guest_slot(guest, spec->slots[i].where);
        *slot = spec->slots[i].is_function ? *slot : keep(collector, (uint32_t)*slot);
    }
    for (uint32_t i = 0; i < guest->code->table_count; i++) {
        const guest_table_t *table = &guest->core->tables[i];
        for (uint32_t j = 0; !spec->tables[i].holder.is_function && j < table->size; j++) {
            table->items[j] = keep(collector, table->items[j]);
        }
    }
}

/* Returns the object's size. */
static size_t keep_contents(collector_t *collector, uint8_t *object)
{
    const heap_type_t *type = &collector->spec->types[load_u32(object)];
    for (uint32_t i = 0; i < type->holder_count; i++) {
        const heap_holder_t *holder = &collector->spec->holders[type->first_holder + i];
        uint8_t *place = object + holder->where;
        for (uint32_t left = holder->is_function ? 0 : heap_repeat_count(type, object); left;
             left--, place += sizeof(uint32_t)) {
            store_u32(place, keep(collector, load_u32(place)));
        }
    }
    return (size_t)heap_object_size(type, object);
}

void guest_heap_collect(guest_t *guest)
{
    heap_t *heap = &guest->heap;
    if (heap->is_collected) {
        return;
    }
    if (heap->spare_capacity != heap->capacity) {
        free(heap->spare);
        heap->spare = alloc_resize(NULL, heap->capacity + HEAP_SLACK, 1);
        heap->spare_capacity = heap->capacity;
    }
    const heap_spec_t *spec = guest->code->heap;
    collector_t collector = {spec, guest->core->heap.data, heap->spare, spec->constant_size};
    memcpy(collector.to, collector.from, collector.size);
    keep_roots(&collector, guest);
    for (size_t at = HEAP_FIRST_OBJECT; at < collector.size;) {
        at += keep_contents(&collector, collector.to + at);
    }
    guest_heap_resize(guest, collector.size);
    memcpy(guest->core->heap.data, collector.to, collector.size);
    heap->is_collected = true;
}

/* A collection costs as much as what it keeps, so the heap has to grow by as much again first. One
 * that is small can afford to wait longer. */
static bool is_due(const guest_t *guest)
{
    enum { LEAST_GROWTH = 256 << 10, MOST_EXTRA_GROWTH = 8 << 20 };
    size_t kept = guest->heap.kept_size;
    size_t extra = kept < MOST_EXTRA_GROWTH / 3 ? 3 * kept : MOST_EXTRA_GROWTH;
    return guest_heap_size(guest) - kept > LEAST_GROWTH + kept + extra;
}

void guest_heap_end_call(guest_t *guest)
{
    if (guest->core->heap.raised) {
        guest_heap_trap_uncaught(guest);
    }
    guest_enter_host();
    uint64_t allowance = guest_heap_allowance(guest);
    if (is_due(guest) || guest_heap_size(guest) > allowance) {
        guest_heap_collect(guest);
    }
    if (guest_heap_size(guest) > allowance) {
        guest->core->function = 0;
        guest_trap_because(
            TRAP_HEAP_FULL, "it keeps %.6g MiB of objects, and --max-memory leaves room for %.6g",
            (double)guest_heap_size(guest) / (1 << 20), (double)allowance / (1 << 20));
    }
    guest_leave_host(guest);
}
