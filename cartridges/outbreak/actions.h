/* What players can do. */
#pragma once

#include <stdbool.h>

void actions_declare(void);
/* Plays the frame's command. False if the game is as it was; the command has then said why. */
bool actions_play(void);
