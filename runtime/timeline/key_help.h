/* A game's default keys in words, for where there is no window to ask. */
#pragma once

#include "timeline/actions.h"

/* In the game's folder, beside its saves. */
#define CONTROLS_FILE_NAME "controls.txt"
enum { CONTROLS_FILE_LIMIT = 64 << 10 };

#define KEY_HELP_CONTROLLER_MENU "On a controller, Start and Back together open the menu.\n"

/* Appends an indented line for each of the pads' buttons and each of the window's own keys. */
void key_help_write(buffer_t *text, const window_mode_t *mode);

/* Appends a name such as "Player 2 Left". */
void key_help_add_button(buffer_t *text, const console_t *console, unsigned pad, uint8_t button);
