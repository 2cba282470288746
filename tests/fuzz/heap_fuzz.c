/* Any bytes are loaded as a guest's state, or refused. A heap that loads can be walked as generated
 * code would walk it, and after a collection it loads again as the same state. */
#include <stdlib.h>

#include "machine/instance.h"
#include "machine/state.h"

/* A node has a node or null, anything, and a function. A list is an array of nodes. */
enum { NODE = HEAP_FIRST_DEFINED, LIST, BYTES, METHOD, TYPE_COUNT };
enum { NEXT = 4, VALUE = 8, FUNCTION = 12, NODE_SIZE = 16 };

static const heap_type_t types[TYPE_COUNT] = {
    [HEAP_ANY] = {1, .family_size = 8},
    [HEAP_EQ] = {2, .family_size = 7},
    [HEAP_I31] = {3, .family_size = 1},
    [HEAP_STRUCT] = {4, .family_size = 2},
    [NODE] = {5, 1, NODE_SIZE, 0, 0, 3},
    [HEAP_ARRAY] = {6, .family_size = 3},
    [LIST] = {7, 1, HEAP_ARRAY_HEADER, 4, 3, 1},
    [BYTES] = {8, 1, HEAP_ARRAY_HEADER, .element_size = 1},
    [HEAP_FUNC] = {9, .family_size = 2},
    [METHOD] = {10, .family_size = 1},
};

static const heap_spec_t spec = {
    types,
    (const heap_holder_t[]){{NEXT, NODE, true, false},
                            {VALUE, HEAP_ANY, true, false},
                            {FUNCTION, METHOD, false, true},
                            {HEAP_ARRAY_HEADER, NODE, false, false}},
    (const heap_holder_t[]){{0, LIST, false, false}},
    (const heap_table_t[]){{{0, HEAP_EXTERN, true, false}, 0}},
    (const uint32_t[]){HEAP_NO_TYPE, METHOD, HEAP_NO_TYPE},
    (const uint32_t[]){0, 0, LIST, 0},
    .constant_size = 16,
    .type_count = TYPE_COUNT,
    .slot_count = 1,
};

static const guest_code_t code = {
    .tables = &(guest_table_spec_t){{0, 9}, false},
    .slots = &(guest_slot_t){SLOT_32, HEAP_FIRST_OBJECT},
    .table_count = 1,
    .slot_count = 1,
    .function_count = 2,
    .heap = &spec,
};

static void require(bool condition)
{
    if (!condition) {
        abort();
    }
}

static uint32_t word_at(const guest_t *guest, uint64_t offset)
{
    require(offset + sizeof(uint32_t) <= guest_heap_size(guest));
    return load_u32(guest->core->heap.data + offset);
}

static void walk(const guest_t *guest)
{
    enum { LONGEST_FOLLOWED = 20 };
    uint64_t list = guest_read_slot(guest, 0);
    require(word_at(guest, list) == LIST);
    for (uint64_t i = 0; i < word_at(guest, list + HEAP_LENGTH_OFFSET); i++) {
        uint64_t node = word_at(guest, list + HEAP_ARRAY_HEADER + i * sizeof(uint32_t));
        require(node);
        for (int left = LONGEST_FOLLOWED; node && left; left--) {
            require(word_at(guest, node) == NODE && word_at(guest, node + FUNCTION) == 1);
            node = word_at(guest, node + NEXT);
        }
    }
}

/* NULL if it is refused. */
static guest_t *load(bytes_t state)
{
    guest_t *guest = guest_new(&code, &(guest_config_t){.memory_limit = 1 << 20});
    archive_t archive = archive_loading_from(state);
    guest_sync(guest, &archive);
    if (archive.error || guest_last_trap(guest)->kind) {
        guest_free(guest);
        return NULL;
    }
    walk(guest);
    return guest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    guest_t *guest = load((bytes_t){data, size});
    if (guest) {
        buffer_t state = {0};
        archive_t archive = archive_saving_to(&state);
        guest_sync(guest, &archive);
        guest_t *copy = load(buffer_bytes(&state));
        require(copy && guest_hash(copy).globals == guest_hash(guest).globals);
        guest_free(copy);
        guest_free(guest);
        buffer_free(&state);
    }
    return 0;
}
