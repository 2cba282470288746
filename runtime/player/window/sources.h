/* Everything that can be pressed, numbered and named: keys by their physical position, as SDL's
 * scancodes, and after them a controller's buttons. */
#pragma once

#include <SDL.h>

#include "base/bytes.h"

enum {
    SOURCE_FIRST_BUTTON = SDL_NUM_SCANCODES, /* add an SDL_GameControllerButton */
    SOURCE_LEFT_TRIGGER = SOURCE_FIRST_BUTTON + SDL_CONTROLLER_BUTTON_DPAD_RIGHT + 1,
    SOURCE_RIGHT_TRIGGER,
    SOURCE_COUNT,
    SOURCE_BUTTON_COUNT = SOURCE_COUNT - SOURCE_FIRST_BUTTON,
};

static inline bool source_is_key(int source)
{
    return source < SOURCE_FIRST_BUTTON;
}

static inline uint32_t source_button_bit(int source)
{
    return 1u << (source - SOURCE_FIRST_BUTTON);
}

/* Such as "Left Shift" or "button:south"; empty for a key that has none. */
const char *source_name(int source);

/* Takes one name, in any letter case, from a list that is not blank. */
MUST_USE bool source_take(bytes_t *names, int *source, problem_t *problem);

/* The code that a browser gives the key, or 0. Letters follow the keyboard's layout. */
uint8_t source_typed_key(SDL_Keysym key);
