/* One match out of a file of results, and the files that it takes to play it again. */
#pragma once

#include "commands/tournament/game_options.h"
#include "commands/tournament/results.h"

typedef struct {
    /* Set these, and zero the rest. */
    const char *results_path;
    uint64_t number;

    match_record_t record;
    uint64_t frames; /* these four are among its rules */
    uint64_t fuel;
    uint64_t memory_limit;
    behaviour_t behaviour;
    strings_t bots; /* by seat, where each is now */
    game_options_t game_options;
    strings_t texts; /* the file names and arguments that the record and the options point to */
} recorded_match_t;

/* Each bot must have the hash that was recorded. Free the match even after a failure. */
MUST_USE bool recorded_match_find(recorded_match_t *self, problem_t *problem);
void recorded_match_free(recorded_match_t *self);
