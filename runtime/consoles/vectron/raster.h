/* Turns operations into pixels, on a square canvas at least four pixels wide. */
#pragma once

#include "consoles/vectron/operation.h"
#include "media/canvas.h"

void vectron_raster_fill(canvas_t *canvas, uint32_t pixel);
void vectron_raster_draw(canvas_t *canvas, const operation_t *operations, size_t count);
