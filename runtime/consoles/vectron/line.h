/* Lines on the screen, which runs from 0 to 1 on both axes: clipping and wrapping. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { AXIS_X, AXIS_Y };
enum { WRAP_NONE, WRAP_HORIZONTAL, WRAP_VERTICAL, WRAP_BOTH };
enum { VECTRON_MOST_COPIES = 256, VECTRON_LINES_ACROSS = 512 };

typedef struct {
    double from[2];
    double to[2];
} line_t;

static inline bool vectron_line_is_finite(const line_t *line)
{
    /* Zero times anything else is zero. */
    return line->from[0] * 0 + line->from[1] * 0 + line->to[0] * 0 + line->to[1] * 0 == 0;
}

/* Keeps the part between two positions on one axis. False if there is none. */
bool vectron_line_clip(line_t *line, int axis, double low, double high);

/* Gives the shifted copies that reach the screen on the wrapped axes, and returns their count. */
size_t vectron_line_wrap(const line_t *line, unsigned wrap, line_t copies[VECTRON_MOST_COPIES]);
