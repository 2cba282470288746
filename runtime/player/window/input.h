/* Turns SDL's keyboard, mouse and controller events into a game's controls and the window's own
 * actions. A controller takes the first pad that has none, and keeps it until it is unplugged. */
#pragma once

#include "player/window/bindings.h"
#include "player/window/latch.h"

enum { MOST_CONTROLLERS = 8 };

typedef struct {
    SDL_GameController *device; /* NULL for a free place */
    uint32_t buttons;           /* a bit for each source from SOURCE_FIRST_BUTTON on */
    uint32_t axes;              /* the buttons that the stick and the triggers stand for */
} controller_t;

/* Set the first part, and leave the rest zeroed. */
typedef struct {
    const bindings_t *bindings;
    latch_t *latch;
    void *context;
    void (*on_action)(void *context, action_t action, bool is_down);
    void (*on_controller)(void *context, unsigned pad, bool is_plugged_in);

    bool keys[SDL_NUM_SCANCODES];
    controller_t controllers[MOST_CONTROLLERS];
    controls_t held;
} input_t;

/* Takes any event. The mouse's position comes separately, since it depends on the picture. */
void input_handle(input_t *input, const SDL_Event *event);
void input_move_mouse(input_t *input, SDL_Point position);
void input_close(input_t *input);
