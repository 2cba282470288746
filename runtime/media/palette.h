/* Reduces a picture's colours to a short list. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PALETTE_SIZE = 256 };

/* A pixel of this value has no colour, and gets index 0. */
#define PALETTE_TRANSPARENT UINT32_MAX

typedef struct {
    uint32_t colours[PALETTE_SIZE];
    unsigned count;
} palette_t;

/* Gives each 0x00RRGGBB pixel an index. Colours are exact if they all fit, and otherwise the
 * closest share an index. */
void palette_index(palette_t *palette, const uint32_t *pixels, size_t count, uint8_t *indices);
