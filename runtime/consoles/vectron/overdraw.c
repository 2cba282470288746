#include "consoles/vectron/overdraw.h"

#include <math.h>

#include "base/hash.h"
#include "consoles/vectron/raster.h"

enum {
    /* Ink is measured in lines across the screen. This much would cover it 32 times. */
    FIRST_TRIAL_INK = 32 * VECTRON_LINES_ACROSS,
    TRIAL_GROWTH = 4,
    /* No trial has more than this part of the ink, so those that fail add at most a sixth. */
    TRIAL_SHARE = 16,
};

/* Each clear hides part of the picture, and moves every level at least one step. */
static size_t count_behind_clears(const operation_t *operations, size_t count)
{
    uint8_t contrast = 255;
    while (count && contrast) {
        const operation_t *operation = &operations[--count];
        if (operation->kind == OPERATION_CLEAR) {
            contrast = level_after_clear(contrast, 0, (uint8_t)colour_alpha(operation->colour));
        }
    }
    return count;
}

static double ink_of(const operation_t *operation)
{
    const line_t *line = &operation->line;
    double length =
        fabs(line->to[AXIS_X] - line->from[AXIS_X]) + fabs(line->to[AXIS_Y] - line->from[AXIS_Y]);
    double longest = operation->kind == WRAP_NONE ? 1 : VECTRON_MOST_COPIES;
    return length < longest ? length : longest;
}

static uint64_t hash_drawn_on(uint32_t background, canvas_t *canvas, const operation_t *operations,
                              size_t count)
{
    vectron_raster_fill(canvas, background);
    vectron_raster_draw(canvas, operations, count);
    return hash64(canvas->pixels, sizeof *canvas->pixels * canvas->width * canvas->height, 0);
}

/* Blending keeps levels in order, so what makes black and white the same does so to any picture. */
static bool cover_any_picture(const operation_t *operations, size_t count, uint32_t size)
{
    canvas_t trial = {0};
    canvas_resize(&trial, size, size);
    bool covers = hash_drawn_on(0, &trial, operations, count) ==
                  hash_drawn_on(0xFFFFFF, &trial, operations, count);
    canvas_free(&trial);
    return covers;
}

/* One wrapped line can ink half the screen, so a few dozen may hide thousands. */
static size_t count_behind_lines(const operation_t *operations, size_t count, uint32_t size)
{
    double all_ink = 0;
    for (size_t i = 0; i < count; i++) {
        all_ink += ink_of(&operations[i]);
    }
    size_t first = count;
    double ink = 0;
    for (uint64_t wanted = FIRST_TRIAL_INK; (double)wanted * TRIAL_SHARE <= all_ink;
         wanted *= TRIAL_GROWTH) {
        while (ink < (double)wanted) {
            ink += ink_of(&operations[--first]);
        }
        if (cover_any_picture(operations + first, count - first, size)) {
            return first;
        }
    }
    return 0;
}

size_t vectron_count_hidden(const operation_t *operations, size_t count, uint32_t size)
{
    size_t hidden = count_behind_clears(operations, count);
    return hidden + count_behind_lines(operations + hidden, count - hidden, size);
}
