/* Tables for a terminal. */
#pragma once

#include "base/alloc.h"
#include "base/bytes.h"

/* Set `alignments`, add the cells row by row, then finish. */
typedef struct {
    const char *alignments; /* 'l' or 'r' for each column */
    strings_t cells;
} columns_t;

/* Cells are escaped, so they may hold anyone's text. */
PRINTF_LIKE(2, 3) void columns_add(columns_t *table, const char *format, ...);
/* The list ends with NULL. */
void columns_add_all(columns_t *table, const char *const *cells);
/* Appends the table, and frees its cells. */
void columns_finish(columns_t *table, buffer_t *text);
