/* Pausing, and the menu that a paused game shows. It knows nothing of keys or of drawing, so any
 * front end can use it. */
#pragma once

#include "timeline/actions.h"

/* The directions come first. */
typedef enum { MENU_UP, MENU_DOWN, MENU_LEFT, MENU_RIGHT, MENU_CHOOSE, MENU_BACK } menu_button_t;

/* Set the mode, and leave the rest zeroed. */
typedef struct {
    const window_mode_t *mode;
    bool is_paused;
    bool is_open; /* only while paused */
    size_t row;
} menu_t;

/* What the menu shows of the front end. */
typedef struct {
    int volume_percent;
    bool is_muted;
    bool is_full_screen;
} menu_settings_t;

/* Tell it of every action that is pressed, since several pause the game or put the menu away. */
void menu_follow_action(menu_t *menu, action_t action);

/* Returns whether the front end should now do `action`, just as if its key had been tapped. */
MUST_USE bool menu_press(menu_t *menu, menu_button_t button, action_t *action);

/* Appends a line for each row. */
void menu_write(const menu_t *menu, menu_settings_t settings, buffer_t *text);
