/* Standard input, a line at a time, in bounded memory. */
#pragma once

#include "base/bytes.h"

/* Ready when zeroed. */
typedef struct {
    buffer_t pending;
    size_t taken;    /* how much of `pending` has been given out */
    size_t searched; /* how much more is known to hold no newline */
    bool has_checked_encoding;
    bool is_skipping;
    bool has_ended;
} line_reader_t;

typedef enum {
    LINE_READ,
    LINE_TOO_LONG,       /* the problem says so; the next call skips the rest of it */
    LINE_NONE,           /* the input has ended, or this program has been asked to stop */
    LINE_WRONG_ENCODING, /* the problem names it; read no more */
    LINE_FAILED,
} line_result_t;

/* The line has no byte-order mark or surrounding white space, and lasts until the next call. */
line_result_t line_reader_next(line_reader_t *reader, bytes_t *line, problem_t *problem);
void line_reader_free(line_reader_t *reader);
