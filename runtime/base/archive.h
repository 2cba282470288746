/* State, serialised by field as little-endian bytes. One "sync" function lists the fields and
 * serves for both saving and loading, so the two cannot drift apart.
 *
 * The first failure sticks and every later read gives zero, so a sync function need only look at
 * `error` before it uses a loaded value as a size or an index. */
#pragma once

#include "base/bytes.h"

typedef struct {
    buffer_t *out; /* NULL when loading */
    bytes_t in;
    const char *error; /* a static string */
} archive_t;

static inline archive_t archive_saving_to(buffer_t *out)
{
    return (archive_t){.out = out};
}

static inline archive_t archive_loading_from(bytes_t in)
{
    return (archive_t){.in = in};
}

static inline bool archive_is_loading(const archive_t *archive)
{
    return !archive->out;
}

/* Bytes, or an array of integers. Never a struct. */
void archive_bytes(archive_t *archive, void *data, size_t size);
void archive_bool(archive_t *archive, bool *value);
/* A size of at most `limit`, then that many bytes. */
void archive_buffer(archive_t *archive, buffer_t *buffer, size_t limit);
/* A value that loads as 0, and fails with `error`, if it is above `most`. */
void archive_at_most(archive_t *archive, uint32_t *value, uint32_t most, const char *error);

/* A fixed-width integer, or a float or double as its bits. */
#define ARCHIVE_NUMBER(archive, pointer)                                                    \
    archive_bytes(archive, pointer,                                                         \
                  _Generic(*(pointer), int8_t : 1, uint8_t : 1, int16_t : 2, uint16_t : 2,  \
                           int32_t : 4, uint32_t : 4, float : 4, int64_t : 8, uint64_t : 8, \
                           double : 8))

/* Fails with `error` unless the condition holds. Returns whether all is still well. */
static inline bool archive_require(archive_t *archive, bool condition, const char *error)
{
    if (!condition && !archive->error) {
        archive->error = error;
    }
    return condition && !archive->error;
}

/* Ends a load: false, with status 2, after a failure or if bytes are left over. */
MUST_USE bool archive_finish(archive_t *archive, problem_t *problem);
