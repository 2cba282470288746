/* The operations are cut into layers, each older and larger than the one before. A trial draws a
 * layer on black and on white. Blending keeps levels in order, so a level that comes out the same
 * would do so on any picture, and is hidden in all the deeper layers. */
#include "consoles/vectron/overdraw.h"

#include <math.h>
#include <stdlib.h>

#include "consoles/vectron/raster.h"

enum {
    /* Ink is measured in lines across the screen. With less than this, all is simply drawn. */
    FIRST_TRIAL_INK = VECTRON_LINES_ACROSS,
    TRIAL_GROWTH = 4,
    /* No trial has more than this part of the ink, so together they add at most a sixth. */
    TRIAL_SHARE = 16,
    MOST_LAYERS = 16,
    NEVER_HIDDEN = 0xFFFFFF,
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

typedef struct {
    const operation_t *operations;
    size_t bounds[MOST_LAYERS + 1]; /* a layer runs from the next bound up to its own */
    canvas_t depths; /* for each level, the deepest layer that can show; empty before any trial */
    size_t drawn;
} layers_t;

static void draw_layer(layers_t *layers, canvas_t *canvas, unsigned depth)
{
    size_t first = layers->bounds[depth + 1];
    repeats_t *repeats =
        vectron_repeats_new((showing_t){depth ? layers->depths.pixels : NULL, (uint8_t)depth});
    layers->drawn += vectron_raster_draw(canvas, layers->operations + first,
                                         layers->bounds[depth] - first, repeats);
    free(repeats);
}

/* False if nothing shows through the layer. */
static bool mark_hidden(canvas_t *depths, const canvas_t *black, const canvas_t *white,
                        unsigned depth)
{
    uint8_t *deepest = (uint8_t *)depths->pixels;
    size_t count = (size_t)depths->width * depths->height;
    bool any_shows = false;
    for (size_t i = 0; i < count; i++, deepest += sizeof *depths->pixels) {
        uint32_t difference = black->pixels[i] ^ white->pixels[i];
        if (difference == 0xFFFFFF && any_shows) { /* untouched, as most are */
            continue;
        }
        for (unsigned channel = 0; channel < 3; channel++, difference >>= 8) {
            if (!(difference & 255) && deepest[channel] > depth) {
                deepest[channel] = (uint8_t)depth;
            }
            any_shows |= deepest[channel] > depth;
        }
    }
    return any_shows;
}

/* Returns the depth of the last layer that has to be drawn. */
static unsigned try_layers(layers_t *layers, double all_ink, uint32_t size)
{
    canvas_t black = {0};
    canvas_t white = {0};
    unsigned depth = 0;
    for (uint64_t wanted = FIRST_TRIAL_INK;
         (double)wanted * TRIAL_SHARE <= all_ink && depth + 1 < MOST_LAYERS;
         wanted *= TRIAL_GROWTH, depth++) {
        size_t first = layers->bounds[depth];
        for (double ink = 0; ink < (double)wanted;) {
            ink += ink_of(&layers->operations[--first]);
        }
        layers->bounds[depth + 1] = first;
        if (!depth) {
            canvas_resize(&black, size, size);
            canvas_resize(&white, size, size);
            canvas_resize(&layers->depths, size, size);
            vectron_raster_fill(&layers->depths, NEVER_HIDDEN);
        }
        vectron_raster_fill(&black, 0);
        vectron_raster_fill(&white, 0xFFFFFF);
        draw_layer(layers, &black, depth);
        draw_layer(layers, &white, depth);
        if (!mark_hidden(&layers->depths, &black, &white, depth)) {
            break;
        }
    }
    canvas_free(&black);
    canvas_free(&white);
    return depth;
}

size_t vectron_draw_what_shows(canvas_t *canvas, const operation_t *operations, size_t count)
{
    size_t hidden = count_behind_clears(operations, count);
    layers_t layers = {operations + hidden, .bounds = {count - hidden}};
    double all_ink = 0;
    for (size_t i = hidden; i < count; i++) {
        all_ink += ink_of(&operations[i]);
    }
    if (all_ink < FIRST_TRIAL_INK) {
        return vectron_raster_draw(canvas, layers.operations, count - hidden, NULL);
    }
    for (unsigned depth = try_layers(&layers, all_ink, canvas->width) + 1; depth--;) {
        draw_layer(&layers, canvas, depth);
    }
    canvas_free(&layers.depths);
    return layers.drawn;
}
