/* The macro preprocessor, which docs/macros.md describes. */
#pragma once

#include "base/alloc.h"
#include "base/bytes.h"

enum { WAT_SOURCE_LIMIT = 64 << 20 };

/* Empty when zeroed. */
typedef struct {
    buffer_t text;                   /* standard WAT */
    ARRAY_OF(uint32_t) source_lines; /* for each line of the text, the one it came from; from 1 */
    strings_t warnings;
} wat_expansion_t;

/* `path` is only for messages. Free the expansion even after a failure. */
MUST_USE bool wat_expand(const char *path, bytes_t source, wat_expansion_t *expansion,
                         problem_t *problem);
void wat_print_warnings(const wat_expansion_t *expansion);
void wat_expansion_free(wat_expansion_t *expansion);
