/* controls.txt, in which a player changes keys and buttons: a line such as "a = Space button:west"
 * for each thing to change. */
#pragma once

#include "player/window/bindings.h"

/* A line with a mistake changes nothing, and adds a line to `mistakes`. */
void controls_file_apply(bindings_t *bindings, bytes_t text, const char *path, buffer_t *mistakes);

/* Applies the file in a game's folder. Where there is none, play leaves one to start from, which
 * lists the defaults as comments. */
void controls_file_load(bindings_t *bindings, const char *folder, buffer_t *mistakes);
