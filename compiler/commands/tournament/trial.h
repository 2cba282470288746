/* A short match that a bot plays alone, to show its author what a tournament would make of it. */
#pragma once

#include "commands/tournament/venues.h"
#include "pipeline.h"

/* Tries each input, and prints how it went. A bot at fault, or that never moves, is status 1. `map`
 * may be NULL. */
MUST_USE bool trial_play(const build_options_t *options, const console_t *console, const char *map,
                         uint64_t turns, cache_t *cache, problem_t *problem);
