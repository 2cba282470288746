/* Turns SDL's keyboard, mouse and controller events into a game's controls and the window's own
 * actions. A controller takes the first pad that has none, and keeps it until it is unplugged.
 *
 * A key or a button keeps the meaning that it had when it went down, until it is let go. So the
 * press that closes the menu never reaches the game. */
#pragma once

#include "player/window/latch.h"
#include "player/window/meaning.h"

enum { MOST_CONTROLLERS = 8 };

typedef struct {
    SDL_GameController *device; /* NULL for a free place */
    uint32_t buttons;           /* a bit for each source from SOURCE_FIRST_BUTTON on */
    uint32_t axes;              /* the buttons that the stick and the triggers stand for */
    target_t meanings[SOURCE_BUTTON_COUNT];
} controller_t;

/* Set the first part, and leave the rest zeroed. */
typedef struct {
    const bindings_t *bindings;
    latch_t *latch;
    void *context;
    void (*on_action)(void *context, action_t action, bool is_down);
    void (*on_menu_button)(void *context, menu_button_t button);
    void (*on_controller)(void *context, unsigned pad, bool is_plugged_in);

    bool is_in_menu; /* the owner keeps this up to date */
    struct {
        bool is_down;
        target_t meaning;
    } keys[SDL_NUM_SCANCODES];
    controller_t controllers[MOST_CONTROLLERS];
    controls_t held;
} input_t;

/* Takes any event. The mouse's position comes separately, since it depends on the picture. */
void input_handle(input_t *input, const SDL_Event *event);
void input_move_mouse(input_t *input, SDL_Point position);
void input_close(input_t *input);
