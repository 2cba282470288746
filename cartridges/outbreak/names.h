/* Finds what a command's arguments name. Each function says why when it fails. */
#pragma once

#include "game.h"

/* `what` is the argument's part in the command, such as "a destination". */
bool read_city(uint32_t value, const char *what, uint8_t *city);
bool read_colour(uint32_t value, colour_t *colour);
bool read_player(uint32_t value, player_t **player);
