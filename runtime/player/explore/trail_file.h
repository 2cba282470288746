/* Between the legs of a trail and replays. */
#pragma once

#include "player/explore/trail.h"

/* Plays a replay as new legs, and calls `visit` at the end of each, until that returns false. One
 * that loads a snapshot is status 2. */
MUST_USE bool trail_read(trail_t *trail, const char *path, bool (*visit)(void *context),
                         void *context, problem_t *problem);
/* Writes the play that leads to the leg's end, as a sketch. */
MUST_USE bool trail_write(const trail_t *trail, leg_t *leg, const char *path, problem_t *problem);
/* Of that play. */
uint64_t leg_hash(const leg_t *leg);
