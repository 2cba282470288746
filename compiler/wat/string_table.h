/* NUL-terminated strings, where one that ends an earlier string is not stored again. */
#pragma once

#include "base/alloc.h"
#include "base/bytes.h"

enum { WAT_STRINGS_LIMIT = 16 << 20 };

/* A tail of some string. Its children are the tails that are one byte longer. */
typedef struct {
    uint32_t position; /* of its first occurrence */
    uint32_t first_child;
    uint32_t next_sibling;
} wat_tail_t;

/* Empty when zeroed. */
typedef struct {
    buffer_t bytes;
    ARRAY_OF(wat_tail_t) tails; /* the first is the empty string */
} wat_string_table_t;

/* The position of the text, found or added in time proportional to its length. */
uint32_t wat_string_table_intern(wat_string_table_t *table, bytes_t text);
void wat_string_table_free(wat_string_table_t *table);
