/* The game as programs see it. */
#pragma once

void describe_game(void);
