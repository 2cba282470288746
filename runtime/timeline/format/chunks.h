/* The chunks that files hold. Each member's name is its key in the file. */
#pragma once

#include "timeline/format/container.h"

/* A start chunk has the members before `frame`. A snapshot chunk has all, and its pages follow it.
 */
typedef struct {
    uint64_t seed;
    uint64_t behaviour;
    bytes_t parameters;
    bytes_t saved_game;
    uint64_t frame;
    uint64_t first_frame;
    bytes_t state;
    uint64_t pages;
} start_chunk_t;

typedef struct {
    uint64_t guest;
    uint64_t memory;
    uint64_t index;
    bytes_t data;
} page_chunk_t;

/* A boot chunk is a frames chunk with one hash, and no input or number. */
typedef struct {
    uint64_t first;
    bool restart; /* of the first frame */
    bytes_t input;
    bytes_t hashes;
    bytes_t external;
    bytes_t saves;
    uint64_t trap; /* these two are of the last frame */
    bool ended;
} frames_chunk_t;

typedef struct {
    uint64_t frame;
    uint64_t memory;
    uint64_t globals;
    uint64_t console;
} checkpoint_chunk_t;

typedef struct {
    bytes_t text;
} note_chunk_t;

typedef struct {
    bytes_t data;
} save_chunk_t;

extern const chunk_type_t chunk_start, chunk_snapshot, chunk_page, chunk_boot, chunk_frames,
    chunk_checkpoint, chunk_note, chunk_save, chunk_end;

bool chunk_is_known(bytes_t name);
