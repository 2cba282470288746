/* Animated GIF files that loop. Viewers cannot show 60 pictures a second, so a file holds every
 * second frame and the last, and plays at the game's speed. */
#pragma once

#include "base/problem.h"
#include "media/canvas.h"

typedef struct gif_file gif_file_t;

/* The file is not touched until it is closed. */
gif_file_t *gif_file_open(const char *path);
/* Returns whether the frame's picture is needed. The last frame's is too. */
bool gif_file_add_frame(gif_file_t *file);
/* Gives the latest frame its picture. The first sets the size, and later ones are stretched to it.
 */
void gif_file_show(gif_file_t *file, const canvas_t *canvas);
/* Writes the file, and frees it either way. Having no picture is status 2. */
MUST_USE bool gif_file_close(gif_file_t *file, problem_t *problem);
