#include "player/window/meaning.h"

#define BUTTON(name) (SOURCE_FIRST_BUTTON + SDL_CONTROLLER_BUTTON_##name)

/* These work the menu whatever they are bound to, as do a pad's directions, A and B. */
static const struct {
    int source;
    menu_button_t button;
} menu_sources[] = {
    {SDL_SCANCODE_UP, MENU_UP},         {BUTTON(DPAD_UP), MENU_UP},
    {SDL_SCANCODE_DOWN, MENU_DOWN},     {BUTTON(DPAD_DOWN), MENU_DOWN},
    {SDL_SCANCODE_LEFT, MENU_LEFT},     {BUTTON(DPAD_LEFT), MENU_LEFT},
    {SDL_SCANCODE_RIGHT, MENU_RIGHT},   {BUTTON(DPAD_RIGHT), MENU_RIGHT},
    {SDL_SCANCODE_RETURN, MENU_CHOOSE}, {SDL_SCANCODE_KP_ENTER, MENU_CHOOSE},
    {SDL_SCANCODE_SPACE, MENU_CHOOSE},  {BUTTON(A), MENU_CHOOSE},
    {SDL_SCANCODE_ESCAPE, MENU_BACK},   {BUTTON(B), MENU_BACK},
    {BUTTON(START), MENU_BACK},         {BUTTON(BACK), MENU_BACK},
};

static const uint8_t menu_pad_buttons[] = {
    [MENU_UP] = PAD_UP,       [MENU_DOWN] = PAD_DOWN, [MENU_LEFT] = PAD_LEFT,
    [MENU_RIGHT] = PAD_RIGHT, [MENU_CHOOSE] = PAD_A,  [MENU_BACK] = PAD_B,
};

static target_t action_target(action_t action)
{
    return (target_t){TARGET_ACTION, (uint8_t)action, 0};
}

/* The window's own actions still work, but nothing reaches the game. */
static target_t meaning_in_menu(const bindings_t *bindings, int source)
{
    for (size_t i = 0; i < COUNT_OF(menu_sources); i++) {
        if (menu_sources[i].source == source) {
            return (target_t){TARGET_MENU_BUTTON, (uint8_t)menu_sources[i].button, 0};
        }
    }
    target_t bound = bindings->targets[source];
    for (size_t button = 0; button < COUNT_OF(menu_pad_buttons); button++) {
        if (bound.kind == TARGET_PAD_BUTTON && bound.value == menu_pad_buttons[button]) {
            return (target_t){TARGET_MENU_BUTTON, (uint8_t)button, 0};
        }
    }
    return bound.kind == TARGET_ACTION ? bound : (target_t){0};
}

/* Whether Ctrl or Alt is held. One that the player has bound, say to fire, does not count. */
static bool is_shortcut(const bindings_t *bindings, SDL_Keysym key)
{
    static const struct {
        SDL_Keymod bit;
        SDL_Scancode key;
    } modifiers[] = {{KMOD_LCTRL, SDL_SCANCODE_LCTRL},
                     {KMOD_RCTRL, SDL_SCANCODE_RCTRL},
                     {KMOD_LALT, SDL_SCANCODE_LALT},
                     {KMOD_RALT, SDL_SCANCODE_RALT}};
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        if (key.mod & modifiers[i].bit && bindings->targets[modifiers[i].key].kind == TARGET_NONE) {
            return true;
        }
    }
    return false;
}

/* A shortcut is often meant for the desktop, so it must not play or lose a game. */
static bool needs_plain_press(target_t target)
{
    return target.kind == TARGET_PAD_BUTTON || target.kind == TARGET_MENU_BUTTON ||
           target_equal(target, action_target(ACTION_MENU)) ||
           target_equal(target, action_target(ACTION_RESTART));
}

target_t meaning_of_key(const bindings_t *bindings, SDL_Keysym key, bool is_in_menu)
{
    if (key.sym == SDLK_F4 && key.mod & KMOD_ALT) { /* which closes the window */
        return (target_t){0};
    }
    target_t target =
        is_in_menu ? meaning_in_menu(bindings, (int)key.scancode) : bindings->targets[key.scancode];
    if (target.kind != TARGET_NONE && !(needs_plain_press(target) && is_shortcut(bindings, key))) {
        return target;
    }
    target_t typed = {TARGET_TYPED_KEY, source_typed_key(key), 0};
    if (!is_in_menu && bindings_can_reach(bindings, typed)) {
        return typed;
    }
    if (key.sym == SDLK_RETURN && key.mod & KMOD_ALT) {
        return action_target(ACTION_FULL_SCREEN);
    }
    return key.sym == SDLK_q && key.mod & KMOD_CTRL ? action_target(ACTION_QUIT) : (target_t){0};
}

target_t meaning_of_button(const bindings_t *bindings, int source, uint32_t held, bool is_in_menu)
{
    /* A game may use every button that a simple controller has, so these two open the menu. */
    uint32_t pair = source_button_bit(BUTTON(START)) | source_button_bit(BUTTON(BACK));
    if ((held & pair) == pair && source_button_bit(source) & pair) {
        return is_in_menu ? (target_t){0} : action_target(ACTION_MENU);
    }
    return is_in_menu ? meaning_in_menu(bindings, source) : bindings->targets[source];
}
