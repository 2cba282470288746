/* The inside of a guest's heap, for the rest of the machine. Only a guest whose code has a
 * heap_spec_t has one.
 *
 * Nothing is collected during a call. Between calls the guest has no stack, so its globals and
 * tables hold all that it can reach. A collection lays that out in an order that depends on nothing
 * else, and one is made before the heap is saved or hashed. So nothing shows when the others were.
 */
#pragma once

#include "base/archive.h"
#include "machine/abi.h"

enum {
    HEAP_ORIGIN_COUNT = 16,
    /* Bytes past the capacity, so that every small object can be copied as if it had this size. */
    HEAP_SLACK = 32,
};

/* The calls that were in progress when an exception was first thrown. */
typedef struct {
    uint32_t exception;
    struct guest_call *calls;
} heap_origin_t;

typedef struct {
    size_t capacity;
    size_t kept_size;  /* after the last collection */
    uint64_t ceiling;  /* the size past which the call in progress may not take it */
    bool is_collected; /* and no call has been made since */
    uint8_t *spare;    /* into which a collection copies */
    size_t spare_capacity;
    heap_origin_t origins[HEAP_ORIGIN_COUNT]; /* the latest, in a traced build */
    size_t origin_count;
} heap_t;

/* heap.c */

/* Call it once the guest has its tables. */
void guest_heap_create(guest_t *guest);
void guest_heap_destroy(guest_t *guest);
/* 0 for a guest that has none. */
size_t guest_heap_size(const guest_t *guest);
/* What is added holds anything. */
void guest_heap_resize(guest_t *guest, size_t size);
/* The most that it may keep, beside the guest's memories as they are. */
uint64_t guest_heap_allowance(const guest_t *guest);
void guest_heap_begin_call(guest_t *guest);

static inline uint64_t heap_object_size(const heap_type_t *type, const uint8_t *object)
{
    uint64_t length = type->element_size ? load_u32(object + HEAP_LENGTH_OFFSET) : 0;
    return heap_padded(type->size + length * type->element_size);
}

/* How many references the object has for each of its type's holders. They are side by side. */
static inline uint32_t heap_repeat_count(const heap_type_t *type, const uint8_t *object)
{
    return type->element_size ? load_u32(object + HEAP_LENGTH_OFFSET) : 1;
}

/* origins.c */

_Noreturn void guest_heap_trap_uncaught(guest_t *guest);

/* collect.c */

void guest_heap_collect(guest_t *guest);
/* Collects if that is due. It traps if an exception has escaped, or if the guest keeps too much. */
void guest_heap_end_call(guest_t *guest);

/* sync.c */

/* Before saving, collect; that changes the globals and the tables. Before loading, load those and
 * the sizes of the memories. Unless it is trusted, every reference is then checked. */
void guest_heap_sync(guest_t *guest, archive_t *archive, bool is_trusted);
