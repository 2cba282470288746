#include "consoles/vectron/line.h"

#include <math.h>

/* Slides one end along the line until it is at `edge`. Halving keeps the differences finite. */
static void move_end(double end[2], const double other[2], int axis, double edge)
{
    double slope = (other[!axis] / 2 - end[!axis] / 2) / (other[axis] / 2 - end[axis] / 2);
    const double *nearer = fabs(end[axis] - edge) < fabs(other[axis] - edge) ? end : other;
    end[!axis] = nearer[!axis] + (edge - nearer[axis]) * slope;
    end[axis] = edge;
}

bool vectron_line_clip(line_t *line, int axis, double low, double high)
{
    bool rises = line->from[axis] <= line->to[axis];
    double *lower = rises ? line->from : line->to;
    double *upper = rises ? line->to : line->from;
    if (upper[axis] < low || lower[axis] > high) {
        return false;
    }
    if (lower[axis] < low) {
        move_end(lower, upper, axis, low);
    }
    if (upper[axis] > high) {
        move_end(upper, lower, axis, high);
    }
    return vectron_line_is_finite(line);
}

/* The screens that a line touches if they are laid end to end along an axis, from its start. */
typedef struct {
    double first;
    double direction;
    size_t count;
} screens_t;

static const screens_t only_this_screen = {.count = 1};

static screens_t screens_touched(const line_t *line, int axis)
{
    bool rises = line->from[axis] <= line->to[axis];
    double lowest = ceil(rises ? line->from[axis] : line->to[axis]) - 1;
    double highest = floor(rises ? line->to[axis] : line->from[axis]);
    double count = fmin(highest - lowest + 1, VECTRON_MOST_COPIES);
    return (screens_t){rises ? lowest : highest, rises ? 1 : -1, (size_t)count};
}

/* Where only one axis wraps, a long line must not spend its copies while off the other. */
static screens_t screens_seen(const line_t *line, int axis, unsigned wrap)
{
    line_t seen = *line;
    bool is_clipped = wrap != WRAP_BOTH && vectron_line_clip(&seen, !axis, 0, 1);
    return screens_touched(is_clipped ? &seen : line, axis);
}

static line_t shifted(line_t line, int axis, screens_t screens, size_t index)
{
    double screen = screens.first + screens.direction * (double)index;
    line.from[axis] -= screen;
    line.to[axis] -= screen;
    return line;
}

size_t vectron_line_wrap(const line_t *line, unsigned wrap, line_t copies[VECTRON_MOST_COPIES])
{
    size_t count = 0;
    screens_t columns =
        wrap & WRAP_HORIZONTAL ? screens_seen(line, AXIS_X, wrap) : only_this_screen;
    for (size_t column = 0; column < columns.count; column++) {
        line_t copy = shifted(*line, AXIS_X, columns, column);
        screens_t rows =
            wrap & WRAP_VERTICAL ? screens_seen(&copy, AXIS_Y, WRAP_VERTICAL) : only_this_screen;
        for (size_t row = 0; row < rows.count && count < VECTRON_MOST_COPIES; row++) {
            copies[count] = shifted(copy, AXIS_Y, rows, row);
            count += vectron_line_is_finite(&copies[count]);
        }
    }
    return count;
}
