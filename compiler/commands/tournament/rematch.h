/* Playing a recorded match again, to settle a dispute or to watch it. */
#pragma once

#include "commands/tournament/recorded.h"

/* Writes the replay and the logs, to `folder` unless that is NULL, and prints the result. One that
 * differs from the record is status 1. The match overrides the inputs, console and limits. */
MUST_USE bool rematch_play(recorded_match_t *match, const build_options_t *options,
                           const char *folder, problem_t *problem);
