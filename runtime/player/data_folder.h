/* The game's own folder: its saved game, and the recordings that play in a window leaves there. */
#pragma once

#include "player/player.h"

void data_folder_begin(player_t *player);
/* For a run that someone will play. Finds the saved game to start with, unless a script has given
 * one, and where to keep it and the standing recording. */
MUST_USE bool data_folder_prepare(player_t *player, bool always_records, session_config_t *config,
                                  problem_t *problem);
/* After a hand-over. The file is spared if it holds a saved game with which the replay neither
 * began nor ended, unless the replay `is_own_play` that an earlier build saved from. */
void data_folder_resume_saving(player_t *player, bool is_own_play);
/* NULL if this run keeps no saved game. */
const char *data_folder_save_path(const player_t *player);
/* Copies the standing recording, so that neither a rewind nor later play takes the trap away. */
void data_folder_note_trap(player_t *player);
/* A replay that ends in the latest trap, or NULL. */
const char *data_folder_trap_replay(const player_t *player);
/* Honours --export-NAME. */
void data_folder_export(player_t *player);
void data_folder_free(player_t *player);
