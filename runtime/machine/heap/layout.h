/* The heap, as the compiler, generated code and the machine all know it. It holds a guest's
 * structs, arrays and exceptions, which together are its *objects*.
 *
 * A reference that is not to a function is 32 bits: 0 for null, an odd number for an i31, or the
 * offset of an object, which is a multiple of 4. The rest are values of the host's.
 *
 * An object starts with the number of its type. An array's length follows, and then come its
 * elements or a struct's fields, with no gaps. Padding is zero. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The types that a reference can be to. Each is numbered after the type of which it is a subtype.
 * The program's own types follow these. */
enum {
    HEAP_NO_TYPE,
    HEAP_ANY,
    HEAP_EQ,
    HEAP_I31,
    HEAP_STRUCT,
    HEAP_ARRAY,
    HEAP_FUNC,
    HEAP_EXTERN,
    HEAP_EXN,
    HEAP_NONE, /* these four hold only null */
    HEAP_NOFUNC,
    HEAP_NOEXTERN,
    HEAP_NOEXN,
    HEAP_FIRST_DEFINED,
};

enum {
    HEAP_ALIGNMENT = 4,
    HEAP_LENGTH_OFFSET = 4,
    HEAP_STRUCT_HEADER = 4,
    HEAP_ARRAY_HEADER = 8,
    /* Null refers to these zeros, which read as an empty array that is of no type. */
    HEAP_FIRST_OBJECT = 8,
    /* Of what a guest keeps, and also of what one call allocates, however large --max-memory is. */
    HEAP_SIZE_LIMIT = 1 << 30,
};

static inline uint64_t heap_padded(uint64_t size)
{
    return (size + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT * HEAP_ALIGNMENT;
}

/* Somewhere that a reference is kept. */
typedef struct {
    uint32_t where; /* an offset in an object; or the number of a slot or a table */
    uint32_t type;
    bool is_nullable;
    bool is_function;
} heap_holder_t;

typedef struct {
    /* The types are ranked so that those from `rank` on, `family_size` in all, are this one and its
     * subtypes. */
    uint32_t rank;
    uint32_t family_size;
    uint32_t size;         /* of an object, without any elements; 0 if there can be none */
    uint32_t element_size; /* 0 unless it is an array */
    uint32_t first_holder; /* its fields that are references. An array's element counts as one */
    uint32_t holder_count;
} heap_type_t;

typedef struct {
    heap_holder_t holder;
    uint32_t initial; /* of every element */
} heap_table_t;

/* What the compiler says of a guest's heap. */
typedef struct {
    const heap_type_t *types;
    const heap_holder_t *holders;
    const heap_holder_t *slots;     /* those that hold references */
    const heap_table_t *tables;     /* all of them */
    const uint32_t *function_types; /* by reference; HEAP_NO_TYPE if none can be taken */
    /* The start of every heap: the objects of constant expressions. Generated code knows their
     * offsets, so they never move. */
    const void *constants;
    uint32_t constant_size;
    uint32_t type_count;
    uint32_t slot_count;
} heap_spec_t;

/* What generated code uses of it. Any allocation may move `data`. */
typedef struct {
    uint8_t *data;
    uint8_t *top; /* where the next object goes */
    uint8_t *end; /* up to here there is room, and it is zero */
    const heap_type_t *types;
    uint32_t raised; /* the exception that is on its way to a handler, or 0 */
} heap_core_t;

/* What guest code calls. Each acts on the guest that is running on this thread, and all but the
 * first charge fuel. Counts and places in arrays are in elements. */

/* Makes room for that many bytes at `top`. */
void guest_heap_make_room(uint64_t size);
uint32_t guest_heap_array_new(uint32_t type, uint32_t length);
uint32_t guest_heap_array_from_segment(uint32_t type, uint32_t segment, uint32_t from,
                                       uint32_t count);
void guest_heap_array_init(uint32_t segment, uint32_t array, uint32_t to, uint32_t from,
                           uint32_t count);
void guest_heap_array_copy(uint32_t array, uint32_t to, uint32_t source, uint32_t from,
                           uint32_t count);
/* Gives the elements that array.fill is to set. */
uint8_t *guest_heap_array_range(uint32_t array, uint32_t start, uint32_t count);
