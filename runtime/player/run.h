/* The life of the game thread: opening the session, playing, and all that follows. */
#pragma once

#include "player/player.h"

status_t run_job(player_t *player, const player_job_t *job);
