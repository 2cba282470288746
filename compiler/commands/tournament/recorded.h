/* One match out of a file of results, and the files that it takes to play it again. */
#pragma once

#include "commands/tournament/game_options.h"
#include "commands/tournament/results.h"
#include "commands/tournament/worker.h"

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
    strings_t texts; /* the arguments that the options point to */
} recorded_match_t;

/* Each bot must have the hash that was recorded. Free the match even after a failure. */
MUST_USE bool recorded_match_find(recorded_match_t *self, problem_t *problem);
/* The same for a line that has been read already, which gives the number. */
MUST_USE bool recorded_match_take(recorded_match_t *self, json_t *line, problem_t *problem);
void recorded_match_free(recorded_match_t *self);

/* The options of a build, with help only for those that a match leaves open. The caller frees it.
 */
option_t *recorded_match_build_options(build_options_t *options);
MUST_USE bool recorded_match_allows(const build_options_t *options, problem_t *problem);
/* Builds the options' inputs under the match's rules, and fails unless they are then the same. */
MUST_USE bool recorded_match_build(const recorded_match_t *self, build_options_t options,
                                   build_kind_t kind, cache_t *cache, built_game_t *game,
                                   problem_t *problem);
/* For a worker to play it again in that game. */
lone_match_t recorded_match_plan(recorded_match_t *self, const built_game_t *game,
                                 const strings_t *log_paths, cache_t *cache);
