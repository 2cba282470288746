/* A replay being played, and how the game compares with it. */
#pragma once

#include "timeline/format/replay.h"

typedef struct {
    uint64_t first;
    uint64_t last;
} frame_range_t;

/* What playback has found so far. */
typedef struct {
    uint64_t length;       /* the last position */
    uint64_t input_length; /* the position after the last frame with input or a restart */
    bool has_hang;
    bool is_cut_short;
    bool ends_at_snapshot;
    const char *cart_change; /* how this cart differs from the recorded one, or NULL */

    bool differs;
    problem_t difference; /* the first */
    uint64_t difference_position;
    bool has_new_trap;
    bool hangs_as_recorded;
    bool no_longer_hangs; /* which is a change, but no difference */
    bool boot_changed;
    uint64_t changed_count; /* of frames */
    size_t run_count;
    frame_range_t runs[8]; /* the first of them */

    bool is_broken; /* the file stopped making sense, which ends playback */
    problem_t breakage;
} playback_report_t;

typedef struct {
    replay_t replay; /* its current event is the next to be played */
    playback_report_t report;
    bool compares_only_traps;
    uint64_t compared;         /* the furthest position, so that a seek counts nothing twice */
    uint64_t checkpoint_frame; /* when the state was last known to agree */
} playback_t;

/* NULL if the file is bad, or cannot be played by this cart. If it `takes_part`, a replay that
 * loads another cart's snapshot is played up to there. */
playback_t *playback_open(const char *path, const cart_t *cart, bool takes_part,
                          problem_t *problem);
void playback_close(playback_t *playback);

/* Each reads another event, which is the end if the file is broken. */
void playback_advance(playback_t *playback);
void playback_return_to(playback_t *playback, const replay_mark_t *mark);
void playback_break(playback_t *playback, const problem_t *problem);

/* Compares the game with the current event: a boot or frame that it has just run, or a checkpoint.
 */
void playback_compare(playback_t *playback, game_t *game, uint64_t position);
