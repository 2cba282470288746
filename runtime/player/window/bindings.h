/* What each key and controller button does. */
#pragma once

#include "player/window/sources.h"
#include "timeline/actions.h"

typedef enum {
    TARGET_NONE,
    TARGET_PAD_BUTTON,
    TARGET_TYPED_KEY,
    TARGET_ACTION,
    TARGET_MENU_BUTTON, /* never bound: it takes a binding's place while the menu is open */
} target_kind_t;

typedef struct {
    target_kind_t kind;
    uint8_t value; /* a PAD_ bit, a browser's key code, an action_t or a menu_button_t */
    uint8_t pad;   /* a controller ignores this, and plays its own */
} target_t;

typedef struct {
    window_mode_t mode;
    target_t targets[SOURCE_COUNT];
} bindings_t;

static inline bool target_equal(target_t left, target_t right)
{
    return left.kind == right.kind && left.value == right.value && left.pad == right.pad;
}

/* The console's keys, and then the window's own on those that are left. */
void bindings_set_defaults(bindings_t *bindings, const window_mode_t *mode);

/* Whether the target does anything in this window. */
bool bindings_can_reach(const bindings_t *bindings, target_t target);

/* Lists the pads' buttons and then the actions, and returns how many there are. */
enum { MOST_LISTED_TARGETS = PAD_COUNT * 8 + ACTION_COUNT };
size_t bindings_list_targets(const bindings_t *bindings, target_t targets[MOST_LISTED_TARGETS]);
