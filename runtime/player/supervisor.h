/* What the game thread needs of the main thread's supervisor. The rest is in player.h. */
#pragma once

#include "player/player.h"

_Atomic uint64_t *supervisor_pulse(const player_t *player);
/* The frame that is about to run, for naming it should the game have to be abandoned. */
void supervisor_note_frame(player_t *player, uint64_t number);
/* Sets a time limit, unless there is one. */
void supervisor_expect_hang(player_t *player);
void supervisor_expect_no_hang(player_t *player);
/* For one frame, in seconds; 0 for none. */
uint64_t supervisor_time_limit(const player_t *player);
bool supervisor_has_timed_out(const player_t *player);
/* From now on the game thread is left to finish its files, and is never interrupted. */
void supervisor_release(player_t *player);
