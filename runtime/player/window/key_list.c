#include "player/window/key_list.h"

#include "timeline/key_help.h"

static const char *label_of_key(SDL_Scancode key)
{
    SDL_Keycode symbol = SDL_GetKeyFromScancode(key);
    return symbol > ' ' && symbol <= '~' ? SDL_GetKeyName(symbol) : source_name((int)key);
}

static bool add_keys(buffer_t *text, const bindings_t *bindings, target_t target)
{
    size_t start = text->size;
    for (int key = 0; source_is_key(key); key++) {
        if (target_equal(bindings->targets[key], target)) {
            buffer_format(text, "%s%s", text->size > start ? " or " : "",
                          label_of_key((SDL_Scancode)key));
        }
    }
    return text->size > start;
}

bool key_list_add_action(buffer_t *text, const bindings_t *bindings, action_t action)
{
    return add_keys(text, bindings, (target_t){TARGET_ACTION, (uint8_t)action, 0});
}

void key_list_write(buffer_t *text, const bindings_t *bindings, const char *folder)
{
    target_t targets[MOST_LISTED_TARGETS];
    size_t count = bindings_list_targets(bindings, targets);
    for (size_t i = 0; i < count; i++) {
        if (i && targets[i].kind != targets[i - 1].kind) {
            buffer_add_byte(text, '\n');
        }
        size_t start = text->size;
        if (targets[i].kind == TARGET_ACTION) {
            buffer_add_text(text, action_infos[targets[i].value].label);
        } else {
            key_help_add_button(text, bindings->mode.console, targets[i].pad, targets[i].value);
        }
        buffer_add_byte(text, '\t');
        bool has_keys = add_keys(text, bindings, targets[i]);
        buffer_add_byte(text, '\n');
        buffer_truncate(text, has_keys ? text->size : start);
    }
    if (bindings_can_reach(bindings, (target_t){.kind = TARGET_TYPED_KEY})) {
        buffer_add_text(text, "\nEvery other key goes to the game.\n");
    }
    buffer_add_text(text, "\n" KEY_HELP_CONTROLLER_MENU);
    if (folder) {
        buffer_format(text, "\nChange the keys in %s/" CONTROLS_FILE_NAME, folder);
    }
}
