/* Code page 437: its glyphs, and what they are in Unicode. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { GRID_GLYPH_WIDTH = 8, GRID_GLYPH_HEIGHT = 12, GRID_GLYPHS_PER_BLOCK = 8 };

/* Blocks of glyphs side by side, with a space between them. */
extern const char grid_font[256 / GRID_GLYPHS_PER_BLOCK * GRID_GLYPH_HEIGHT]
                           [GRID_GLYPHS_PER_BLOCK * (GRID_GLYPH_WIDTH + 1)];

/* A character for each pixel, # for ink. */
static inline const char *grid_glyph_row(size_t character, size_t row)
{
    return grid_font[character / GRID_GLYPHS_PER_BLOCK * GRID_GLYPH_HEIGHT + row] +
           character % GRID_GLYPHS_PER_BLOCK * (GRID_GLYPH_WIDTH + 1);
}

extern const uint16_t grid_code_points[256];
