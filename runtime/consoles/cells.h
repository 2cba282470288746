/* The ability of a console whose screen is a grid of characters, which a terminal can show. Its
 * mouse is measured in cells, and the picture from `draw` divides evenly into them. */
#pragma once

#include <stdint.h>

/* Each array has width * height entries, row by row from the top. Colours are 0x00RRGGBB. */
typedef struct {
    uint32_t width;
    uint32_t height;
    const uint8_t *characters;
    const uint32_t *foregrounds;
    const uint32_t *backgrounds;
} cell_screen_t;

typedef struct console_cells {
    /* Never empty. Valid until the game next steps or loads. */
    cell_screen_t (*screen)(void *game);
    /* For each of the 256 characters, a printable code point that is one column wide. */
    const uint16_t *code_points;
} console_cells_t;
