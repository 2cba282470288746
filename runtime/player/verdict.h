/* What the player says of a run that is over: its trap, or how it compared with its replay. */
#pragma once

#include "player/player.h"

void verdict_give(player_t *player);
