/* The game as people see it. */
#pragma once

#include <stdint.h>

void view_show_board(void);
void view_tell_map(void);
/* The fewest moves from the active player's city. */
void view_tell_route(uint8_t destination);
