/* One line on the screen, as the pixels that it covers. */
#pragma once

#include "consoles/vectron/operation.h"
#include "media/canvas.h"

/* A line with round ends, in pixels. Whole coordinates are the centres of pixels. */
typedef struct {
    float x, y;   /* its middle */
    float dx, dy; /* a unit vector along it */
    float half_length;
    float reach;   /* the distance from it at which coverage ends */
    float opacity; /* out of 256 */
    uint32_t pixel;
} stroke_t;

/* False if the line is off a screen of that size. */
bool vectron_stroke_of(stroke_t *stroke, line_t line, uint32_t colour, uint32_t size);
void vectron_stroke_draw(canvas_t *canvas, const stroke_t *stroke);

/* Which levels of a canvas can show in the finished picture: those whose byte in `depths`, a canvas
 * of the same size, is at least `depth`. Without `depths`, all can. */
typedef struct {
    const uint32_t *depths;
    uint8_t depth;
} showing_t;

typedef enum {
    STROKE_IS_HIDDEN, /* it reaches no level that shows */
    STROKE_IS_IDLE,   /* those that it reaches are too near its colour to move */
    STROKE_CHANGES,
} stroke_effect_t;

/* What drawing it would do. */
stroke_effect_t vectron_stroke_effect(const canvas_t *canvas, const stroke_t *stroke,
                                      showing_t showing);
