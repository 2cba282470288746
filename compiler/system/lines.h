/* Reading a file of lines that may be too large to hold in memory. */
#pragma once

#include "base/bytes.h"

typedef struct {
    bytes_t text;    /* without its LF */
    uint64_t number; /* from 1 */
    uint64_t offset; /* of its first byte */
    bool is_ended;   /* false for a last line that has no LF */
} os_line_t;

/* Stops when `visit` returns false. A missing file, or a line over `limit` bytes, is status 2. */
MUST_USE bool os_read_lines(const char *path, size_t limit,
                            bool (*visit)(void *context, const os_line_t *line, problem_t *problem),
                            void *context, problem_t *problem);
