/* Saving and loading a heap. Generated code trusts every reference to be of its declared type, so
 * nothing from a file is accepted until that has been shown. */
#include "base/alloc.h"
#include "machine/instance.h"

typedef struct {
    const guest_t *guest;
    const heap_spec_t *spec;
    const uint8_t *data;
    size_t size;
    bool *starts_object; /* by word */
} inspection_t;

/* 0 unless a whole object is there. Among the constants, it must have the shape that it had. */
static size_t size_of_object_at(const inspection_t *inspection, size_t at)
{
    const heap_spec_t *spec = inspection->spec;
    const uint8_t *object = inspection->data + at;
    uint32_t number = load_u32(object);
    const heap_type_t *type = &spec->types[number < spec->type_count ? number : HEAP_NO_TYPE];
    size_t left = inspection->size - at;
    if (!type->size || type->size > left || heap_object_size(type, object) > left) {
        return 0;
    }
    if (at < spec->constant_size) {
        const uint8_t *first = (const uint8_t *)spec->constants + at;
        if (load_u32(first) != number ||
            heap_repeat_count(type, first) != heap_repeat_count(type, object)) {
            return 0;
        }
    }
    return (size_t)heap_object_size(type, object);
}

static bool find_objects(inspection_t *inspection)
{
    size_t size = load_u64(inspection->data) ? 0 : HEAP_FIRST_OBJECT;
    for (size_t at = size; size && at < inspection->size; at += size) {
        inspection->starts_object[at / HEAP_ALIGNMENT] = true;
        size = size_of_object_at(inspection, at);
    }
    return size;
}

static uint32_t type_of(const inspection_t *inspection, uint32_t reference, bool is_function)
{
    if (is_function) {
        return reference <= inspection->guest->code->function_count
                   ? inspection->spec->function_types[reference]
                   : HEAP_NO_TYPE;
    }
    if (reference % HEAP_ALIGNMENT) {
        return reference % 2 ? HEAP_I31 : HEAP_ANY;
    }
    return reference < inspection->size && inspection->starts_object[reference / HEAP_ALIGNMENT]
               ? load_u32(inspection->data + reference)
               : HEAP_NO_TYPE;
}

static bool suits(const inspection_t *inspection, const heap_holder_t *holder, uint32_t reference)
{
    if (!reference) {
        return holder->is_nullable;
    }
    const heap_type_t *types = inspection->spec->types;
    const heap_type_t *wanted = &types[holder->type == HEAP_EXTERN ? HEAP_ANY : holder->type];
    uint32_t found = type_of(inspection, reference, holder->is_function);
    return types[found].rank - wanted->rank < wanted->family_size;
}

static bool are_roots_sound(const inspection_t *inspection)
{
    const guest_t *guest = inspection->guest;
    const heap_spec_t *spec = inspection->spec;
    bool is_sound = true;
    for (const heap_holder_t *slot = spec->slots; slot < spec->slots + spec->slot_count; slot++) {
        is_sound &= suits(inspection, slot, (uint32_t)*guest_slot(guest, slot->where));
    }
    for (uint32_t i = 0; i < guest->code->table_count; i++) {
        const guest_table_t *table = &guest->core->tables[i];
        for (uint32_t j = 0; j < table->size; j++) {
            is_sound &= suits(inspection, &spec->tables[i].holder, table->items[j]);
        }
    }
    return is_sound;
}

static bool are_objects_sound(const inspection_t *inspection)
{
    bool is_sound = true;
    for (size_t at = HEAP_FIRST_OBJECT; at < inspection->size;) {
        const uint8_t *object = inspection->data + at;
        const heap_type_t *type = &inspection->spec->types[load_u32(object)];
        for (uint32_t i = 0; i < type->holder_count; i++) {
            const heap_holder_t *holder = &inspection->spec->holders[type->first_holder + i];
            const uint8_t *place = object + holder->where;
            for (uint32_t left = heap_repeat_count(type, object); left;
                 left--, place += sizeof(uint32_t)) {
                is_sound &= suits(inspection, holder, load_u32(place));
            }
        }
        at += (size_t)heap_object_size(type, object);
    }
    return is_sound;
}

static void inspect(const guest_t *guest, archive_t *archive)
{
    size_t size = guest_heap_size(guest);
    inspection_t inspection = {guest, guest->code->heap, guest->core->heap.data, size,
                               alloc_zeroed(size / HEAP_ALIGNMENT, sizeof(bool))};
    if (archive_require(archive, find_objects(&inspection), "an object in the heap is malformed")) {
        archive_require(archive, are_roots_sound(&inspection) && are_objects_sound(&inspection),
                        "a reference is not to a thing of its type");
    }
    free(inspection.starts_object);
}

void guest_heap_sync(guest_t *guest, archive_t *archive, bool is_trusted)
{
    uint32_t size = (uint32_t)guest_heap_size(guest);
    ARCHIVE_NUMBER(archive, &size);
    if (!archive_is_loading(archive)) {
        archive_bytes(archive, guest->core->heap.data, size);
        return;
    }
    bool fits = size >= guest->code->heap->constant_size && size % HEAP_ALIGNMENT == 0 &&
                size <= guest_heap_allowance(guest) && size <= archive->in.size;
    if (!archive_require(archive, is_trusted || fits, "the heap's size is outside its limits")) {
        return;
    }
    guest_heap_resize(guest, size);
    archive_bytes(archive, guest->core->heap.data, size);
    guest->heap.is_collected = is_trusted;
    if (!is_trusted) {
        inspect(guest, archive);
    }
}
