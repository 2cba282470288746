#include "wasm/types.h"

#include <stdio.h>

#include "wasm/module.h"

static const struct {
    const char *name;
    uint32_t parent;
    uint32_t top;
} abstract_types[HEAP_FIRST_DEFINED] = {
    [HEAP_ANY] = {"any", HEAP_NO_TYPE, HEAP_ANY},
    [HEAP_EQ] = {"eq", HEAP_ANY, HEAP_ANY},
    [HEAP_I31] = {"i31", HEAP_EQ, HEAP_ANY},
    [HEAP_STRUCT] = {"struct", HEAP_EQ, HEAP_ANY},
    [HEAP_ARRAY] = {"array", HEAP_EQ, HEAP_ANY},
    [HEAP_FUNC] = {"func", HEAP_NO_TYPE, HEAP_FUNC},
    [HEAP_EXTERN] = {"extern", HEAP_NO_TYPE, HEAP_EXTERN},
    [HEAP_EXN] = {"exn", HEAP_NO_TYPE, HEAP_EXN},
    [HEAP_NONE] = {"none", HEAP_NO_TYPE, HEAP_ANY},
    [HEAP_NOFUNC] = {"nofunc", HEAP_NO_TYPE, HEAP_FUNC},
    [HEAP_NOEXTERN] = {"noextern", HEAP_NO_TYPE, HEAP_EXTERN},
    [HEAP_NOEXN] = {"noexn", HEAP_NO_TYPE, HEAP_EXN},
};

uint32_t type_size(type_t field)
{
    switch (field.letter) {
    case TYPE_I8:
        return 1;
    case TYPE_I16:
        return 2;
    case 'I':
    case 'F':
        return 8;
    case 'v':
        return 16;
    default:
        return 4;
    }
}

static void add_word(buffer_t *key, uint32_t word)
{
    store_u32(buffer_extend(key, sizeof word), word);
}

/* A type of the group itself is known by its place there. */
static uint32_t key_of_heap(uint32_t heap, uint32_t first)
{
    return heap >= first ? ~(heap - first) : heap;
}

static void add_to_key(const type_set_t *set, const defined_type_t *type, uint32_t first,
                       buffer_t *key)
{
    add_word(key, type->kind << 1 | type->is_final);
    add_word(key, key_of_heap(type->parent, first));
    add_word(key, type->field_count);
    add_word(key, type->result_count);
    for (uint32_t i = 0; i < type->field_count + type->result_count; i++) {
        type_t part = type_set_part(set, type, i);
        buffer_add_byte(key, (uint8_t)part.letter);
        buffer_add_byte(key, (uint8_t)(part.is_nullable << 1 | part.is_mutable));
        if (part.heap) {
            add_word(key, key_of_heap(part.heap, first));
        }
    }
}

/* Fields are in order, so a subtype has its parent's at the same offsets. */
static void lay_out(type_set_t *set, defined_type_t *type)
{
    uint32_t offset = type->kind == HEAP_ARRAY ? HEAP_ARRAY_HEADER : HEAP_STRUCT_HEADER;
    type->has_defaults = true;
    for (uint32_t i = 0; i < type->field_count + type->result_count; i++) {
        type_t part = type_set_part(set, type, i);
        ARRAY_PUSH(&set->offsets, offset);
        offset += i < type->field_count && type->kind != HEAP_ARRAY ? type_size(part) : 0;
        type->has_defaults &= type_has_default(part);
    }
    type->size = (uint32_t)heap_padded(offset);
    type->group_size = 0;
}

uint32_t type_set_close_group(type_set_t *set, uint32_t first, bytes_t label)
{
    uint32_t count = type_set_end(set) - first;
    if (!count) {
        return first;
    }
    defined_type_t *group = &set->types.items[first - HEAP_FIRST_DEFINED];
    buffer_t key = {0};
    add_word(&key, count);
    for (uint32_t i = 0; i < count; i++) {
        add_to_key(set, &group[i], first, &key);
    }
    buffer_add_bytes(&key, label);
    uint32_t number = name_set_add(&set->group_keys, buffer_bytes(&key));
    buffer_free(&key);
    if (number < set->group_starts.count) {
        set->parts.count = group->first_part;
        set->types.count -= count;
        return set->group_starts.items[number];
    }
    ARRAY_PUSH(&set->group_starts, first);
    for (uint32_t i = 0; i < count; i++) {
        lay_out(set, &group[i]);
    }
    group->group_size = count;
    return first;
}

void type_set_free(type_set_t *set)
{
    free(set->types.items);
    free(set->parts.items);
    free(set->offsets.items);
    free(set->group_starts.items);
    name_set_free(&set->group_keys);
    *set = (type_set_t){0};
}

uint32_t type_set_parent(const type_set_t *set, uint32_t heap)
{
    return heap < HEAP_FIRST_DEFINED ? abstract_types[heap].parent : type_set_at(set, heap)->parent;
}

uint32_t type_set_top(const type_set_t *set, uint32_t heap)
{
    return abstract_types[heap < HEAP_FIRST_DEFINED ? heap : type_set_at(set, heap)->kind].top;
}

bool type_set_is_below(const type_set_t *set, uint32_t heap, uint32_t other)
{
    if (heap >= HEAP_NONE && heap <= HEAP_NOEXN) {
        return type_set_top(set, heap) == type_set_top(set, other);
    }
    while (heap > other) {
        heap = type_set_parent(set, heap);
    }
    return heap == other;
}

bool type_set_matches(const type_set_t *set, type_t found, type_t wanted)
{
    return found.letter == wanted.letter && (wanted.is_nullable || !found.is_nullable) &&
           type_set_is_below(set, found.heap, wanted.heap);
}

bool type_set_matches_field(const type_set_t *set, type_t found, type_t wanted)
{
    bool is_same = found.heap == wanted.heap && found.is_nullable == wanted.is_nullable;
    return found.is_mutable == wanted.is_mutable && type_set_matches(set, found, wanted) &&
           (is_same || !found.is_mutable);
}

type_t type_set_reference(const type_set_t *set, uint32_t heap, bool is_nullable)
{
    return (type_t){type_set_top(set, heap) == HEAP_FUNC ? 'r' : 'e', is_nullable, false, heap};
}

type_t type_of_letter(char letter)
{
    uint32_t heap = letter == 'r' ? HEAP_FUNC : letter == 'e' ? HEAP_EXTERN : HEAP_NO_TYPE;
    return (type_t){letter, heap != HEAP_NO_TYPE, false, heap};
}

type_name_t type_name(const type_set_t *set, type_t type)
{
    type_name_t name;
    const char *null = type.is_nullable ? "null " : "";
    if (!type.heap) {
        snprintf(name.text, sizeof name.text, "%s", value_type(type.letter)->name);
    } else if (type.heap >= HEAP_FIRST_DEFINED) {
        snprintf(name.text, sizeof name.text, "(ref %s$%s%u)", null,
                 abstract_types[type_set_at(set, type.heap)->kind].name,
                 type.heap - HEAP_FIRST_DEFINED);
    } else if (type.is_nullable && type.heap < HEAP_NONE) {
        snprintf(name.text, sizeof name.text, "%sref", abstract_types[type.heap].name);
    } else {
        snprintf(name.text, sizeof name.text, "(ref %s%s)", null, abstract_types[type.heap].name);
    }
    return name;
}
