/* The pictures, which sprites.c keeps as text. */
#pragma once

#include <stdint.h>

typedef enum {
    SPRITE_OWL_PERCHED,
    SPRITE_OWL_WINGS_UP,
    SPRITE_OWL_WINGS_DOWN,
    SPRITE_BAT_WINGS_UP,
    SPRITE_BAT_WINGS_DOWN,
    SPRITE_ELDER_WINGS_UP,
    SPRITE_ELDER_WINGS_DOWN,
    SPRITE_MOON,
    SPRITE_COUNT,
} sprite_t;

enum { SPRITE_WIDTH = 16, SPRITE_HEIGHT = 12 };

void sprites_pack(void);
/* Centred on (x, y). Draw colours 2, 3 and 4 are the body, the face and the details. */
void sprite_draw(sprite_t sprite, int x, int y, uint32_t flips);
