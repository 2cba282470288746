/* Reduces a picture's colours to a short list. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* No colour gets the first index. */
enum { PALETTE_SIZE = 256, PALETTE_TRANSPARENT = 0 };

typedef struct {
    uint32_t colours[PALETTE_SIZE];
    unsigned count;
} palette_t;

/* Gives each 0x00RRGGBB pixel an index. Colours are exact if they all fit, and otherwise the
 * closest share an index. */
void palette_index(palette_t *palette, const uint32_t *pixels, size_t count, uint8_t *indices);
