/* A *sketch* is a replay that was written without being played. It has the input, but no hashes
 * worth comparing, so a game must play it and record it anew. */
#pragma once

#include "base/os_draft.h"
#include "timeline/format/frames.h"

typedef struct {
    os_draft_t *draft;
    buffer_t chunks;
    frame_batch_t batch;
} sketch_t;

/* Add a start, a boot, and then frames and notes. */
sketch_t sketch_begin(const char *path, const console_t *console);
void sketch_add_start(sketch_t *sketch, const game_start_t *start);
void sketch_add_boot(sketch_t *sketch, bytes_t external);
void sketch_add_frame(sketch_t *sketch, frame_t frame);
void sketch_add_note(sketch_t *sketch, bytes_t text);

/* Each frees it. */
MUST_USE bool sketch_finish(sketch_t *sketch, problem_t *problem);
void sketch_discard(sketch_t *sketch);
