/* All that has led a game to where it is: its start and its input, from which a replay can be made
 * afterwards. Saved states and clones share the past that they have in common, even across
 * threads. Every function accepts NULL, which stands for a past that is not being kept. */
#pragma once

#include "timeline/format/frames.h"

typedef struct past past_t;

/* Of a game that has just booted. */
past_t *past_of_boot(const game_t *game);
/* Of one that came from a snapshot, with which its replay will start. */
past_t *past_of_snapshot(bytes_t snapshot);

past_t *past_keep(past_t *past);
void past_release(past_t *past);

/* Returns what the caller holds in place of `past`. Other holders see no change. */
past_t *past_add_frame(past_t *past, const frame_t *frame);

/* Plays it all again in a game of its own, and appends the replay. */
MUST_USE bool past_record(const past_t *past, const cart_t *cart, buffer_t *replay,
                          problem_t *problem);
