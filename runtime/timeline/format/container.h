/* The container of replays, snapshots and saved games: a header, then checksummed chunks, as one
 * CBOR sequence. docs/file-format.md is its specification. */
#pragma once

#include <stdio.h>

#include "base/cbor_items.h"
#include "consoles/cart.h"

enum { CHUNK_SIZE_LIMIT = 64 << 20 };

/* A file gets the earliest version whose readers cannot get it wrong. */
typedef enum {
    FILE_VERSION_1 = 1,
    FILE_VERSION_2,
    FILE_VERSION_LATEST = FILE_VERSION_2,
} file_version_t;

typedef enum { FILE_REPLAY, FILE_SNAPSHOT, FILE_SAVE, FILE_KIND_COUNT } file_kind_t;

typedef struct {
    const char *name;
    const cbor_field_t *fields;
} chunk_type_t;

/* As the header spells it. */
const char *file_kind_name(file_kind_t kind);

void container_add_header(buffer_t *out, file_kind_t kind, file_version_t version,
                          const cart_t *cart);
void container_add_chunk(buffer_t *out, const chunk_type_t *type, const void *record);

/* Reads a chunk at a time, so its memory does not grow with the file. */
typedef struct {
    const char *path;
    file_kind_t kind;
    file_version_t version;
    buffer_t console;
    buffer_t title;
    cart_identity_t identity;
    bool is_cut_short; /* the last failure was that the file stops too soon */

    /* The current chunk, valid until the next is read. */
    uint64_t chunk_offset;
    bytes_t chunk;
    bytes_t name;
    bytes_t payload;

    FILE *stream; /* NULL if the window holds it all */
    buffer_t window;
    uint64_t window_offset; /* in the file */
    size_t taken;           /* from the window */
} container_t;

/* Every failure is status 2 and names the path, which must outlive the container. Close the
 * container whether or not it opened. */
MUST_USE bool container_open(container_t *file, const char *path, problem_t *problem);
MUST_USE bool container_open_stream(container_t *file, FILE *stream, const char *path,
                                    problem_t *problem);
MUST_USE bool container_open_bytes(container_t *file, bytes_t bytes, const char *name,
                                   problem_t *problem);
void container_close(container_t *file);

/* Checks that the file is of this kind and for the cart's console. */
MUST_USE bool container_expect(const container_t *file, file_kind_t kind, const cart_t *cart,
                               problem_t *problem);
/* How the cart differs from the one that made the file, such as "its font differs"; or NULL. */
const char *container_cart_change(const container_t *file, const cart_t *cart);

/* Moves to the next chunk of a type that this version knows. The last is chunk_end. */
MUST_USE bool container_next(container_t *file, problem_t *problem);
bool container_is_at(const container_t *file, const chunk_type_t *type);
/* Reads the current chunk, which must be of this type, into a zeroed record. */
MUST_USE bool container_read(container_t *file, const chunk_type_t *type, void *record,
                             problem_t *problem);
/* Checks that the current chunk is the end, and that nothing follows. */
MUST_USE bool container_finish(container_t *file, problem_t *problem);

/* Where container_next will read; container_seek goes back there. */
uint64_t container_tell(const container_t *file);
void container_seek(container_t *file, uint64_t offset);

/* Describes damage in the current chunk. Always false. */
PRINTF_LIKE(3, 4)
bool container_damaged(const container_t *file, problem_t *problem, const char *format, ...);
bool container_out_of_place(const container_t *file, problem_t *problem);
