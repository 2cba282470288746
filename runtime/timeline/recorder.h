/* Writes a replay as play goes on.
 *
 * Frames are written a second's worth at a time. When they come slower than that, or the guest
 * hangs, a thread writes those that are waiting, and their complete chunk later takes their place.
 * A frame that has run for seconds is written likewise, as a hang, in case it never returns.
 * So the file is never far behind, yet its final bytes do not depend on timing. A web page has no
 * threads, so there every frame is written as a hang before it runs, and properly afterwards.
 *
 * A failed write is reported at once and ends the recording. Every function accepts NULL. */
#pragma once

#include "timeline/format/frames.h"
#include "timeline/format/snapshot.h"

typedef struct recorder recorder_t;

/* A moment to which the recording can be cut back. Empty when zeroed. */
typedef struct {
    uint64_t offset;
    frame_batch_t waiting;
    uint64_t checkpoint_frame;
} recorder_mark_t;

/* Follow it with recorder_add_boot or recorder_add_snapshot. */
recorder_t *recorder_open(const char *path, const cart_t *cart, problem_t *problem);
/* The same into a buffer, with no thread. The replay is there once the recorder is closed. */
recorder_t *recorder_in_memory(buffer_t *replay, const cart_t *cart);
/* False if any write failed. */
MUST_USE bool recorder_close(recorder_t *recorder, game_t *game);

void recorder_add_boot(recorder_t *recorder, game_t *game);
/* `game` was loaded from the source in place of `replaced`, which may be NULL. The source's file is
 * read again, and left at the snapshot's end. */
void recorder_add_snapshot(recorder_t *recorder, game_t *replaced, const snapshot_source_t *source,
                           const game_t *game);
/* The same for a game that came from no file, and has not trapped. */
void recorder_add_game(recorder_t *recorder, game_t *replaced, game_t *game);
/* The frame that the game is about to run, whose input must last until it is added. */
void recorder_announce_frame(recorder_t *recorder, game_t *game, const frame_t *frame);
/* The frame that the game has just run. */
void recorder_add_frame(recorder_t *recorder, game_t *game, bytes_t input);
void recorder_add_note(recorder_t *recorder, bytes_t text);

void recorder_mark(recorder_t *recorder, recorder_mark_t *mark);
/* A NULL mark is the moment after recorder_open. */
void recorder_cut_back(recorder_t *recorder, const recorder_mark_t *mark);
bool recorder_has_failed(recorder_t *recorder);
