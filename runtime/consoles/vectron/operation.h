/* One drawing operation, after the transform and before wrapping. */
#pragma once

#include <stdint.h>

#include "consoles/vectron/line.h"

/* The kinds below this one are lines, and give the wrap mode. */
enum { OPERATION_CLEAR = WRAP_BOTH + 1 };
enum { OPAQUE = 255 };

typedef struct {
    line_t line;     /* finite; all zero in a clear */
    uint32_t colour; /* 0xRRGGBBAA */
    uint32_t kind;
} operation_t;

_Static_assert(sizeof(operation_t) == 40, "operations are hashed, so they must have no padding");

static inline uint32_t colour_alpha(uint32_t colour)
{
    return colour & 255;
}

static inline uint32_t colour_pixel(uint32_t colour)
{
    return colour >> 8;
}

/* Rounds towards the new level, or else faint clears would leave ghosts for ever. */
static inline uint8_t level_after_clear(uint8_t level, uint8_t target, uint8_t alpha)
{
    uint16_t sum = (uint16_t)(level * (255 - alpha) + target * alpha + (target > level ? 254 : 0));
    return (uint8_t)(sum / 255);
}

static inline uint32_t pixel_after_clear(uint32_t pixel, uint32_t colour)
{
    uint32_t result = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        uint32_t level =
            level_after_clear((uint8_t)(pixel >> shift), (uint8_t)(colour_pixel(colour) >> shift),
                              (uint8_t)colour_alpha(colour));
        result |= level << shift;
    }
    return result;
}
