/* Files of lines that grow at the end, and may be too large to hold in memory. */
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

typedef struct os_appender os_appender_t;

/* Creates the file if need be. Fails, with status 2, while another process is appending to it. The
 * path must outlive the appender. */
os_appender_t *os_appender_open(const char *path, problem_t *problem);
MUST_USE bool os_appender_truncate(os_appender_t *appender, uint64_t size, problem_t *problem);
MUST_USE bool os_appender_write(os_appender_t *appender, bytes_t bytes, problem_t *problem);
/* Syncs the file, and frees the appender either way. */
MUST_USE bool os_appender_close(os_appender_t *appender, problem_t *problem);
