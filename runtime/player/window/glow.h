/* The halo of a vector tube: a small, blurred copy of all that is brighter than the background, to
 * be stretched over the picture and added to it. */
#pragma once

#include "base/bytes.h"
#include "media/canvas.h"

/* Ready when zeroed. */
typedef struct {
    canvas_t halo;
    buffer_t levels;
} glow_t;

const canvas_t *glow_render(glow_t *glow, const canvas_t *picture);
void glow_free(glow_t *glow);
