/* What generated code adds to machine/instructions.h if its guest has a heap. */
#pragma once

#define HEAP (CORE->heap)
/* Unlike a memory, the heap is read as the type that was written, which spares the C compiler from
 * loading its address again after each store. */
#define IN_HEAP(type, pointer)                                   \
    (*({                                                         \
        typedef type __attribute__((aligned(1))) unaligned_type; \
        (unaligned_type *)(pointer);                             \
    }))

#define REQUIRE_PRESENT(reference) TRAP_IF(!(reference), TRAP_NULL_REFERENCE)
#define KNOWN_PRESENT(reference) (void)0
#define AS_PRESENT(reference) (REQUIRE_PRESENT(reference), reference)

/* An object is made in three steps, between which nothing else runs. */

#define BEGIN_OBJECT(size) \
    (RARELY(HEAP.end - HEAP.top < (size)) ? guest_heap_make_room(size) : (void)0)
#define INITIALISE(type, value, offset) (IN_HEAP(type, HEAP.top + (offset)) = (type)(value))
#define INITIALISE_ELEMENTS(bytes) \
    __builtin_memcpy(HEAP.top + HEAP_ARRAY_HEADER, bytes, sizeof(bytes) - 1)
#define FINISH_OBJECT(type, size) \
    (INITIALISE(u32, type, 0), HEAP.top += (size), (u32)(HEAP.top - (size)-HEAP.data))

/* Structs. `check` is REQUIRE_PRESENT or KNOWN_PRESENT. */

#define FIELD(type, offset, object) IN_HEAP(type, HEAP.data + (object) + (offset))
#define GET_FIELD(check, type, offset, object) (check(object), FIELD(type, offset, object))
#define SET_FIELD(check, type, offset, object, value) \
    (check(object), FIELD(type, offset, object) = (type)(value))

/* Arrays. */

#define LENGTH(array) FIELD(u32, HEAP_LENGTH_OFFSET, array)
#define ELEMENT(type, array, index) FIELD(type, HEAP_ARRAY_HEADER + (index) * sizeof(type), array)
#define REQUIRE_INDEX(array, index) \
    TRAP_IF((index) >= LENGTH(array), (array) ? TRAP_ARRAY_BOUNDS : TRAP_NULL_REFERENCE)
#define GET_ELEMENT(type, array, index) (REQUIRE_INDEX(array, index), ELEMENT(type, array, index))
#define SET_ELEMENT(type, array, index, value) \
    (REQUIRE_INDEX(array, index), ELEMENT(type, array, index) = (type)(value))
#define SET_ALL(type, elements, value, count)                                       \
    for (u8 *each = (elements), *last = each + (count) * sizeof(type); each < last; \
         each += sizeof(type)) {                                                    \
        IN_HEAP(type, each) = (type)(value);                                        \
    }
#define FILL_ARRAY(type, array, start, value, count) \
    SET_ALL(type, guest_heap_array_range(array, start, count), value, count)
#define NEW_ARRAY(type, number, value, length)                              \
    ({                                                                      \
        u32 made = guest_heap_array_new(number, length);                    \
        SET_ALL(type, HEAP.data + made + HEAP_ARRAY_HEADER, value, length); \
        made;                                                               \
    })

#define NEW_I31(value) ((value) << 1 | 1)
#define GET_I31(type, reference) ((type)(reference) >> 1)

/* Casts. Each test takes two numbers that describe a type, and is false of null. */

#define TYPE_OF(object) FIELD(u32, 0, object)
#define IS_OBJECT(reference) ((reference) % HEAP_ALIGNMENT == 0)
#define IS_RANKED(first, count, type) (HEAP.types[type].rank - (first) < (count))

#define IS_ANYTHING(unused, also_unused, reference) ((reference) != 0)
#define IS_NOTHING(unused, also_unused, reference) 0
#define IS_I31(unused, also_unused, reference) ((reference)&1)
#define IS_EXACTLY(type, unused, reference) (IS_OBJECT(reference) && TYPE_OF(reference) == (type))
#define IS_IN_FAMILY(first, count, reference) \
    (IS_OBJECT(reference) && IS_RANKED(first, count, TYPE_OF(reference)))
#define IS_COMPARABLE(first, count, reference) \
    (IS_I31(0, 0, reference) || IS_IN_FAMILY(first, count, reference))
#define IS_FUNCTION_IN_FAMILY(first, count, reference) \
    IS_RANKED(first, count, HEAP_FIRST_DEFINED - 1 + callees[reference].type)

#define TEST(test, first, second, is_nullable, reference) \
    (((is_nullable) && !(reference)) || test(first, second, reference))
#define CAST(test, first, second, is_nullable, reference) \
    (TRAP_IF(!TEST(test, first, second, is_nullable, reference), TRAP_BAD_CAST), reference)

/* Exceptions. One is raised by storing it, and each caller then looks for it. */

#if IS_TRACED
#define RAISE(exception) (HEAP.raised = (exception), trace_raise())
#else
#define RAISE(exception) (HEAP.raised = (exception))
#endif
#define IS_RAISED() RARELY(HEAP.raised)
#define RAISED_IS_OTHER(type) (TYPE_OF(HEAP.raised) != (type))
#define RAISED_FIELD(type, offset) FIELD(type, offset, HEAP.raised)
#define TAKE_RAISED(result) \
    result = HEAP.raised;   \
    HEAP.raised = 0
