/* Types in full, for validating and linking, and for laying out objects. */
#pragma once

#include "machine/heap/layout.h"
#include "wasm/name_set.h"

/* The letters of the two types that only a field can have. */
enum { TYPE_I8 = 'b', TYPE_I16 = 'h' };

/* Of a value or a field. */
typedef struct {
    char letter; /* see module.h */
    bool is_nullable;
    bool is_mutable; /* of a field or a global */
    uint32_t heap;   /* what a reference is to: HEAP_..., or a type of some type_set_t */
} type_t;

/* A function, struct or array type. */
typedef struct {
    uint32_t kind;   /* HEAP_FUNC, HEAP_STRUCT or HEAP_ARRAY; in a program, HEAP_EXN for a tag */
    uint32_t parent; /* its declared supertype, or else its kind */
    bool is_final;
    uint32_t first_part;  /* its fields, its element, or its parameters and then its results */
    uint32_t field_count; /* or of parameters */
    uint32_t result_count;
    /* The set works out the rest. */
    uint32_t group_size; /* of the recursive group that it begins, if it does */
    uint32_t size;       /* of an object with those fields */
    bool has_defaults;   /* for all its fields */
} defined_type_t;

/* Defined types, numbered from HEAP_FIRST_DEFINED. Those that WebAssembly takes to be the same
 * have the same number. Empty when zeroed. */
typedef struct {
    ARRAY_OF(defined_type_t) types;
    ARRAY_OF(type_t) parts;
    ARRAY_OF(uint32_t) offsets; /* of each part, in an object */
    name_set_t group_keys;
    ARRAY_OF(uint32_t) group_starts;
} type_set_t;

/* To add a recursive group, push its types and their parts, numbered as if they were new, and then
 * call this with the first one's number. It returns the number that that one has in the end. Groups
 * with different labels are never the same. */
uint32_t type_set_close_group(type_set_t *set, uint32_t first, bytes_t label);
void type_set_free(type_set_t *set);

static inline uint32_t type_set_end(const type_set_t *set)
{
    return HEAP_FIRST_DEFINED + (uint32_t)set->types.count;
}

static inline const defined_type_t *type_set_at(const type_set_t *set, uint32_t heap)
{
    return &set->types.items[heap - HEAP_FIRST_DEFINED];
}

static inline type_t type_set_part(const type_set_t *set, const defined_type_t *type, size_t part)
{
    return set->parts.items[type->first_part + part];
}

static inline uint32_t type_set_offset(const type_set_t *set, const defined_type_t *type,
                                       size_t field)
{
    return set->offsets.items[type->first_part + field];
}

/* HEAP_NO_TYPE for one that has none, and for those that hold only null. */
uint32_t type_set_parent(const type_set_t *set, uint32_t heap);
/* HEAP_ANY, HEAP_FUNC, HEAP_EXTERN or HEAP_EXN. */
uint32_t type_set_top(const type_set_t *set, uint32_t heap);
bool type_set_is_below(const type_set_t *set, uint32_t heap, uint32_t other);
/* Whether a value of the first type will do for the second. */
bool type_set_matches(const type_set_t *set, type_t found, type_t wanted);
/* The same for a field or a global. One that can be set must be of the very same type. */
bool type_set_matches_field(const type_set_t *set, type_t found, type_t wanted);

type_t type_set_reference(const type_set_t *set, uint32_t heap, bool is_nullable);
/* For r and e, funcref and externref. */
type_t type_of_letter(char letter);

/* As it is on the stack. */
static inline type_t type_unpacked(type_t field)
{
    bool is_packed = field.letter == TYPE_I8 || field.letter == TYPE_I16;
    return (type_t){(char)(is_packed ? 'i' : field.letter), field.is_nullable, false, field.heap};
}

static inline bool type_has_default(type_t type)
{
    return !type.heap || type.is_nullable;
}

/* In an object. */
uint32_t type_size(type_t field);

typedef struct {
    char text[32];
} type_name_t;

type_name_t type_name(const type_set_t *set, type_t type);
