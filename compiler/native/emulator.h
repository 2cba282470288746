/* Running a game here, whichever target it was built for. */
#pragma once

#include "base/alloc.h"
#include "native/targets.h"

/* Status 2 if this machine cannot run the target's games; the problem says why. */
MUST_USE bool emulator_check(const target_t *target, problem_t *problem);
/* The start of a command line that runs the game. For Windows, it starts Wine's services. */
strings_t emulator_command(const target_t *target, const char *game);
