/* What the game thread needs of the main thread's supervisor. The rest is in player.h. */
#pragma once

#include "player/player.h"

_Atomic uint64_t *supervisor_pulse(const player_t *player);
bool supervisor_has_timed_out(const player_t *player);
/* From now on the game thread is left to finish its files, and is never interrupted. */
void supervisor_release(player_t *player);
