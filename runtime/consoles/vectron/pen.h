/* All that decides where and how the next line is drawn. */
#pragma once

#include "base/archive.h"
#include "consoles/vectron/line.h"

enum { VECTRON_STACK_LIMIT = 1024 };

/* x' = a x + c y + e, and y' = b x + d y + f. */
typedef struct {
    double a, b, c, d, e, f;
} transform_t;

typedef struct {
    double beam[2]; /* untransformed */
    uint32_t colour;
    uint32_t wrap;
    transform_t transform;
    uint32_t stack_top; /* in a ring, since a full stack forgets its oldest entry */
    uint32_t stack_depth;
    transform_t stack[VECTRON_STACK_LIMIT];
} pen_t;

void vectron_pen_reset(pen_t *pen);

/* Each applies after the existing transform. */
void vectron_pen_translate(pen_t *pen, double x, double y);
void vectron_pen_scale(pen_t *pen, double x, double y);
void vectron_pen_rotate(pen_t *pen, double radians);

void vectron_pen_push(pen_t *pen);
/* False if the stack is empty. */
bool vectron_pen_pop(pen_t *pen);

/* Moves the beam, and returns its path on the screen. */
static inline line_t vectron_pen_move(pen_t *pen, double x, double y)
{
    const transform_t t = pen->transform;
    double from_x = pen->beam[AXIS_X];
    double from_y = pen->beam[AXIS_Y];
    pen->beam[AXIS_X] = x;
    pen->beam[AXIS_Y] = y;
    return (line_t){{t.a * from_x + t.c * from_y + t.e, t.b * from_x + t.d * from_y + t.f},
                    {t.a * x + t.c * y + t.e, t.b * x + t.d * y + t.f}};
}

void vectron_pen_sync(pen_t *pen, archive_t *archive);
