/* Frames, packed into a chunk and taken out again. */
#pragma once

#include "timeline/format/chunks.h"
#include "timeline/game.h"

/* What went into one frame, or into the boot, and what came of it. */
typedef struct {
    uint64_t number;
    bool is_restart; /* the cart booted afresh instead, and took no input */
    bytes_t input;
    bytes_t external;
    uint32_t hash;      /* 0 after a trap */
    uint32_t save_hash; /* 0 unless it changed the saved game */
    trap_kind_t trap;   /* TRAP_INTERRUPTED if it hung */
    bool ended;
} frame_t;

/* The frame that the game has just run, or its boot. */
frame_t frame_of_game(const game_t *game, bytes_t input);

/* Empty when zeroed. */
typedef struct {
    uint64_t first;
    size_t count;
    bool starts_with_restart;
    buffer_t input;
    buffer_t hashes;
    buffer_t external;
    buffer_t saves;
    buffer_t last_input;
    bool ends_in_repeat;
    trap_kind_t trap;
    bool ended;
} frame_batch_t;

/* Only an empty batch can take a restart. */
void frame_batch_add(frame_batch_t *batch, const frame_t *frame);
/* A batch holds at most a second, so that no more is lost with it. */
bool frame_batch_is_full(const frame_batch_t *batch);
/* The type is chunk_frames or chunk_boot. */
void frame_batch_encode(const frame_batch_t *batch, const chunk_type_t *type, buffer_t *out);
void frame_batch_copy(frame_batch_t *to, const frame_batch_t *from);
void frame_batch_clear(frame_batch_t *batch);
void frame_batch_free(frame_batch_t *batch);

/* Points into the container's current chunk. Free `last_input`. */
typedef struct {
    frames_chunk_t chunk; /* what is left of it */
    cbor_cursor_t external;
    size_t taken;
    size_t repeats;
    bool is_boot;
    buffer_t last_input;
} frame_cursor_t;

MUST_USE bool frame_cursor_open(frame_cursor_t *cursor, container_t *file, const chunk_type_t *type,
                                problem_t *problem);
bool frame_cursor_has_more(const frame_cursor_t *cursor);
/* The frame is valid until the next call. False if the chunk is malformed. */
MUST_USE bool frame_cursor_take(frame_cursor_t *cursor, frame_t *frame);
