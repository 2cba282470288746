/* Draws operations, but for those that later ones paint over and those that change nothing. */
#pragma once

#include "consoles/vectron/operation.h"
#include "media/canvas.h"

/* The picture is that of vectron_raster_draw. Returns how many strokes it drew, trials included. */
size_t vectron_draw_what_shows(canvas_t *canvas, const operation_t *operations, size_t count);
