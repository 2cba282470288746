/* A C compiler's time grows faster than the function that it compiles. So long runs of statements
 * in a very large function are cut into *parts*, each of which becomes a C function.
 *
 * The cases of a switch are not a run, so an interpreter's loop stays whole. */
#pragma once

#include "wasm/code.h"

/* A part is called this in C, then a number, and then "_" and the name of its function. */
#define PART_PREFIX "part"

/* A part may branch to this many of the blocks around it. */
enum { PART_REACH = 8 };

/* A local that a part does not have to itself. Between parts it is kept in an array. */
typedef struct {
    uint32_t local;
    uint32_t place;  /* in that array of 64-bit words */
    bool is_set;     /* by this part */
    bool is_in_rest; /* of the function, outside every part */
} shared_local_t;

typedef struct {
    uint32_t first; /* positions */
    uint32_t end;
    uint8_t exits; /* a bit for each block around it that it branches to */
    bool returns;  /* from the whole function */
    ARRAY_OF(shared_local_t) shared;
} part_t;

typedef struct {
    part_t *items;
    size_t count;
    size_t capacity;
    uint32_t place_count;
} parts_t;

/* In order. None, for any but a very large function. */
parts_t parts_find(const code_t *code, signature_t signature);
void parts_free(parts_t *parts);
