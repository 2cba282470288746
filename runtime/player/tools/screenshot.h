/* A game's picture as a file. */
#pragma once

#include "player/player.h"

/* Whether the console can write the format that the path's extension names. */
MUST_USE bool screenshot_check_path(const console_t *console, const char *path, problem_t *problem);
/* --size, or its default. */
uint32_t screenshot_size(const player_t *player);
MUST_USE bool screenshot_write(player_t *player, const char *path, problem_t *problem);
