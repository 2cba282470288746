/* From the front end's pads, pointer and keyboard to one frame's input. */
#pragma once

#include <cartc/game.h>
#include <libretro.h>

/* What lasts from one frame to the next. It is part of a state, so that a frame which is run again
 * gets the same input. Any bytes are valid, and mean the same on every machine. */
typedef struct {
    uint8_t typed[256 / 8]; /* a bit for each key that is down, and has been delivered */
    uint8_t repeating_key;
    uint8_t frames_to_repeat;
    uint8_t pointer[4]; /* where it last was, as the front end gives it; zeros if nowhere yet */
} input_memory_t;

/* Tells the front end what the buttons do, and which devices a port takes. */
void input_describe(retro_environment_t environment);
/* The width and height are the screen's, in the units of the console's mouse. */
cartc_input_t input_read(retro_input_state_t state, input_memory_t *memory, size_t width,
                         size_t height);
