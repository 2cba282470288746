/* A picture in memory. */
#pragma once

#include <stdint.h>

/* Empty when zeroed. Pixels are 0x00RRGGBB, row by row from the top. */
typedef struct {
    uint32_t width;
    uint32_t height;
    uint32_t *pixels;
} canvas_t;

/* The picture is kept if the size is the same, and otherwise becomes black. */
void canvas_resize(canvas_t *canvas, uint32_t width, uint32_t height);
void canvas_copy(canvas_t *to, const canvas_t *from);
/* Fills the part of the rectangle that is on the canvas. */
void canvas_fill(canvas_t *canvas, int x, int y, int width, int height, uint32_t colour);
void canvas_free(canvas_t *canvas);
