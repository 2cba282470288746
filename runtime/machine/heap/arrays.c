/* The instructions for arrays that are too large to be generated in place. */
#include "machine/instance.h"

typedef struct {
    uint8_t *data;
    size_t size;
} range_t;

static void charge_for(uint64_t size)
{
    guest_charge(size / GUEST_BYTES_PER_FUEL);
}

uint32_t guest_heap_array_new(uint32_t type, uint32_t length)
{
    heap_core_t *heap = &guest_running()->core->heap;
    uint64_t size =
        heap_padded(HEAP_ARRAY_HEADER + (uint64_t)length * heap->types[type].element_size);
    charge_for(size);
    if (size > (uint64_t)(heap->end - heap->top)) {
        guest_heap_make_room(size);
    }
    uint8_t *array = heap->top;
    store_u32(array, type);
    store_u32(array + HEAP_LENGTH_OFFSET, length);
    heap->top += size;
    return (uint32_t)(array - heap->data);
}

static void require_present(uint32_t array)
{
    if (!array) {
        guest_trap(TRAP_NULL_REFERENCE);
    }
}

static range_t range_of(uint32_t array, uint32_t start, uint32_t count)
{
    const heap_core_t *heap = &guest_running()->core->heap;
    uint8_t *object = heap->data + array;
    require_present(array);
    if ((uint64_t)start + count > load_u32(object + HEAP_LENGTH_OFFSET)) {
        guest_trap(TRAP_ARRAY_BOUNDS);
    }
    uint32_t each = heap->types[load_u32(object)].element_size;
    return (range_t){object + HEAP_ARRAY_HEADER + (size_t)start * each, (size_t)count * each};
}

/* A place in a data segment is in bytes, whatever the size of the elements. */
static const uint8_t *segment_range(uint32_t number, uint32_t from, uint64_t size)
{
    const guest_t *guest = guest_running();
    const guest_segment_t *segment = &guest->code->segments[number];
    uint64_t unit = segment->holds_references ? sizeof(uint32_t) : 1;
    if (from * unit + size > (guest->dropped[number] ? 0 : segment->count * unit)) {
        guest_trap(segment->holds_references ? TRAP_TABLE_BOUNDS : TRAP_MEMORY_BOUNDS);
    }
    return (const uint8_t *)segment->items + from * unit;
}

uint32_t guest_heap_array_from_segment(uint32_t type, uint32_t segment, uint32_t from,
                                       uint32_t count)
{
    const heap_core_t *heap = &guest_running()->core->heap;
    uint64_t size = (uint64_t)count * heap->types[type].element_size;
    const uint8_t *contents = segment_range(segment, from, size);
    uint32_t array = guest_heap_array_new(type, count);
    memcpy(heap->data + array + HEAP_ARRAY_HEADER, contents, (size_t)size);
    return array;
}

void guest_heap_array_init(uint32_t segment, uint32_t array, uint32_t to, uint32_t from,
                           uint32_t count)
{
    range_t range = range_of(array, to, count);
    const uint8_t *contents = segment_range(segment, from, range.size);
    charge_for(range.size);
    memcpy(range.data, contents, range.size);
}

void guest_heap_array_copy(uint32_t array, uint32_t to, uint32_t source, uint32_t from,
                           uint32_t count)
{
    require_present(source);
    range_t range = range_of(array, to, count);
    range_t copied = range_of(source, from, count);
    charge_for(range.size);
    memmove(range.data, copied.data, range.size);
}

uint8_t *guest_heap_array_range(uint32_t array, uint32_t start, uint32_t count)
{
    range_t range = range_of(array, start, count);
    charge_for(range.size);
    return range.data;
}
