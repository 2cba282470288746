/* The replays that a package is optimised for when it is given no --profile. */
#pragma once

#include "commands/test/suite.h"
#include "pipeline.h"

/* Adds the paths of those that play alike every time. */
void training_from_replays(const test_suite_t *replays, strings_t *paths);
/* Explores the game briefly, in the same way every time, and adds the paths of what it played. They
 * last until the cache is closed. If only the search fails, it warns and adds none. */
MUST_USE bool training_from_search(const build_options_t *build, cache_t *cache, strings_t *paths,
                                   problem_t *problem);
