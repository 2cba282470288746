/* Playing a recorded match again, to settle a dispute or to watch it. */
#pragma once

#include "commands/tournament/recorded.h"

typedef struct {
    const char *folder; /* for the replay and the logs; NULL for this one */
    bool watches;
    build_options_t build; /* the match overrides the inputs, console and limits */
} rematch_options_t;

/* Prints the result. One that differs from the record is status 1. */
MUST_USE bool rematch_play(recorded_match_t *match, const rematch_options_t *options,
                           problem_t *problem);
