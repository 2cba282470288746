#include "timeline/key_help.h"

#include <ctype.h>

#include "base/text.h"
#include "timeline/tokens.h"

void key_help_add_button(buffer_t *text, const console_t *console, unsigned pad, uint8_t button)
{
    if (console->pad_count > 1) {
        buffer_format(text, "Player %u ", pad + 1);
    }
    const char *name = tokens_button_name(button);
    buffer_format(text, "%c%s", toupper(name[0]), name + 1);
}

static void add_choice(buffer_t *keys, bytes_t key)
{
    buffer_format(keys, "%s%.*s", keys->size ? " or " : "", BYTES_ARGS(key));
}

/* Frees the keys. */
static void add_line(buffer_t *text, const char *label, buffer_t *keys)
{
    if (keys->size) {
        buffer_format(text, "  %-22s%s\n", label, buffer_text(keys));
    }
    buffer_free(keys);
}

static void add_button_line(buffer_t *text, const console_t *console, unsigned pad, uint8_t button)
{
    buffer_t keys = {0};
    for (const key_binding_t *key = console->keys; key && key->key; key++) {
        if (key->pad == pad && key->button == button) {
            add_choice(&keys, bytes_of_text(key->key));
        }
    }
    buffer_t label = {0};
    key_help_add_button(&label, console, pad, button);
    add_line(text, buffer_text(&label), &keys);
    buffer_free(&label);
}

static bool is_free_key(const console_t *console, bytes_t name)
{
    for (const key_binding_t *key = console->keys; key && key->key; key++) {
        if (text_is_word(name, key->key)) {
            return false;
        }
    }
    return !memchr(name.data, ':', name.size); /* a controller's button has one */
}

static void add_action_line(buffer_t *text, action_t action, const window_mode_t *mode)
{
    buffer_t names = {0};
    buffer_t keys = {0};
    action_add_default_keys(&names, action, mode);
    for (bytes_t rest = buffer_bytes(&names), name; text_take_word(&rest, &name);) {
        if (is_free_key(mode->console, name)) {
            add_choice(&keys, name);
        }
    }
    add_line(text, action_infos[action].label, &keys);
    buffer_free(&names);
}

void key_help_write(buffer_t *text, const window_mode_t *mode)
{
    for (unsigned pad = 0; pad < mode->console->pad_count; pad++) {
        for (unsigned button = PAD_A; button <= PAD_RIGHT; button *= 2) {
            add_button_line(text, mode->console, pad, (uint8_t)button);
        }
    }
    for (int action = 0; action < ACTION_COUNT; action++) {
        if (action_is_offered((action_t)action, mode)) {
            add_action_line(text, (action_t)action, mode);
        }
    }
    buffer_add_text(text, "\n" KEY_HELP_CONTROLLER_MENU);
}
