/* Plays a project's replays in the very executable that is to be shipped. */
#pragma once

#include "commands/test/suite.h"
#include "native/targets.h"

/* Says how many were verified, or that this machine cannot run the target, which is no failure. A
 * replay that fails gives the problem the game's own status. */
MUST_USE bool verify_replays(const test_suite_t *replays, const char *game, const target_t *target,
                             problem_t *problem);
