/* The recent past, for rewinding: images of the game every few frames, and the frames between. */
#pragma once

#include "base/alloc.h"
#include "timeline/format/replay.h"
#include "timeline/recorder.h"

enum {
    HISTORY_BUDGET = 64 << 20,               /* on top of one copy of the guests' memory */
    HISTORY_FRAMES = 40 * FRAMES_PER_SECOND, /* points are spaced so that this much fits */
};

typedef struct {
    uint64_t position;
    game_image_t *image;
    recorder_mark_t recording;
    replay_mark_t playback;
    buffer_t frames; /* those played since, for history_take_frame */
} history_point_t;

/* Empty when zeroed. */
typedef struct {
    ARRAY_OF(history_point_t) points;
    size_t size; /* in bytes, besides the guests' images */
    uint64_t spacing;
} history_t;

/* Returns the new point, for the caller to mark, or NULL if none is due. */
history_point_t *history_consider(history_t *history, game_t *game, uint64_t position);
void history_add_frame(history_t *history, const frame_t *frame);

/* The latest point that is not after the position, or else NULL. */
const history_point_t *history_find(const history_t *history, uint64_t position);
/* Forgets what came after the point, and moves its frames into a buffer that the caller frees. */
buffer_t history_return_to(history_t *history, const history_point_t *point);
/* Gives what went into the frame, not what came of it. False when none is left. */
bool history_take_frame(cbor_cursor_t *frames, frame_t *frame);

void history_clear(history_t *history);
