/* What a person can hold or press during one frame. The keyboard, controllers, input scripts and
 * the control protocol all produce this, and the console packs the part that it reads. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { PAD_COUNT = 4 };

enum {
    PAD_A = 1,
    PAD_B = 2,
    PAD_START = 4,
    PAD_SELECT = 8,
    PAD_UP = 16,
    PAD_DOWN = 32,
    PAD_LEFT = 64,
    PAD_RIGHT = 128,
};

enum { MOUSE_LEFT = 1, MOUSE_RIGHT = 2, MOUSE_MIDDLE = 4 };
enum { MODIFIER_SHIFT = 1, MODIFIER_CTRL = 2, MODIFIER_ALT = 4 };

/* Nothing is held when zeroed. */
typedef struct {
    uint8_t pads[PAD_COUNT];
    bool has_mouse;  /* false until it first moves */
    int16_t mouse_x; /* in the console's pixels or cells; may be off the screen */
    int16_t mouse_y;
    uint8_t mouse_buttons;
    uint8_t modifiers;
    uint8_t key;  /* pressed on this frame, as a browser's keyCode; 0 for none */
    bool restart; /* on this frame; the session sees to it, so no console does */
} controls_t;

/* A console's default for one key. */
typedef struct {
    const char *key; /* the physical position, by its name on a US keyboard: "W", "Left Shift" */
    uint8_t pad;
    uint8_t button;
} key_binding_t;
