/* What the window does for a key of its own, as opposed to one of the game's. */
#pragma once

#include "consoles/console.h"

typedef enum {
    ACTION_HELP,
    ACTION_PAUSE,
    ACTION_MENU,
    ACTION_RESTART,
    ACTION_FULL_SCREEN,
    ACTION_GLOW,
    ACTION_MUTE,
    ACTION_QUIETER,
    ACTION_LOUDER,
    ACTION_STEP,
    ACTION_REWIND,
    ACTION_FAST_FORWARD,
    ACTION_SLOWER,
    ACTION_FASTER,
    ACTION_TAKE_OVER,
    ACTION_SAVE_SNAPSHOT,
    ACTION_LOAD_SNAPSHOT,
    ACTION_SCREENSHOT,
    ACTION_QUIT,
    ACTION_COUNT,
} action_t;

/* What decides which actions a window offers. */
typedef struct {
    const console_t *console;
    bool has_tools;
    bool is_replay;
} window_mode_t;

typedef struct {
    const char *name; /* in the controls file */
    const char *label;
    const char *keys;          /* that no game uses */
    const char *spare_keys;    /* unless the game uses them */
    const char *watching_keys; /* when nobody is playing */
    bool repeats;
} action_info_t;

extern const action_info_t action_infos[ACTION_COUNT];

/* Whether the game takes no input from the person at the window. */
bool action_is_watching(const window_mode_t *mode);

/* Appends names between spaces. Where the console has bound one of them, the console wins. */
void action_add_default_keys(buffer_t *names, action_t action, const window_mode_t *mode);
bool action_is_offered(action_t action, const window_mode_t *mode);
