/* A box of text to lay over the game. */
#pragma once

#include "base/bytes.h"
#include "media/canvas.h"

/* Draws UTF-8 text as 0xAARRGGBB pixels, wrapped to fit the width. What follows a tab lines up in
 * a second column. */
void panel_draw(canvas_t *canvas, bytes_t text, int most_width);
