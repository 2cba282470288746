/* Turns operations into pixels, on a square canvas at least four pixels wide. */
#pragma once

#include "consoles/vectron/repeats.h"

void vectron_raster_fill(canvas_t *canvas, uint32_t pixel);
/* Returns how many strokes it drew, which without `repeats` is all that are on the screen. */
size_t vectron_raster_draw(canvas_t *canvas, const operation_t *operations, size_t count,
                           repeats_t *repeats);
