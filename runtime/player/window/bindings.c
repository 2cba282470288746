#include "player/window/bindings.h"

#include "base/text.h"
#include "consoles/keys.h"

/* In the order in which they are listed. */
static const struct {
    const char *sources;
    uint8_t button;
    uint8_t typed_key; /* for a console with no pad */
} controller_defaults[] = {
    {"button:up", PAD_UP, KEY_UP},
    {"button:down", PAD_DOWN, KEY_DOWN},
    {"button:left", PAD_LEFT, KEY_LEFT},
    {"button:right", PAD_RIGHT, KEY_RIGHT},
    {"button:south button:north button:r1 button:r2", PAD_A, KEY_ENTER},
    {"button:east button:west button:l1 button:l2", PAD_B, KEY_ESCAPE},
    {"button:start", PAD_START, KEY_ENTER},
    {"button:back", PAD_SELECT, KEY_ESCAPE},
};

bool bindings_can_reach(const bindings_t *bindings, target_t target)
{
    const console_t *console = bindings->mode.console;
    switch (target.kind) {
    case TARGET_PAD_BUTTON:
        return !bindings->mode.is_replay && target.pad < console->pad_count &&
               target.value & console->pad_buttons;
    case TARGET_TYPED_KEY:
        return !bindings->mode.is_replay && console->reads_keys;
    case TARGET_ACTION:
        return action_is_offered((action_t)target.value, &bindings->mode);
    default:
        return false;
    }
}

static void bind_if_free(bindings_t *bindings, const char *sources, target_t target)
{
    bytes_t names = text_trimmed(bytes_of_text(sources));
    problem_t problem;
    int source;
    while (names.size && source_take(&names, &source, &problem)) {
        if (bindings->targets[source].kind == TARGET_NONE && bindings_can_reach(bindings, target)) {
            bindings->targets[source] = target;
        }
    }
}

static void bind_game(bindings_t *bindings)
{
    for (const key_binding_t *key = bindings->mode.console->keys; key && key->key; key++) {
        bind_if_free(bindings, key->key, (target_t){TARGET_PAD_BUTTON, key->button, key->pad});
    }
    for (size_t i = 0; i < COUNT_OF(controller_defaults); i++) {
        const char *sources = controller_defaults[i].sources;
        bind_if_free(bindings, sources,
                     (target_t){TARGET_PAD_BUTTON, controller_defaults[i].button, 0});
        bind_if_free(bindings, sources,
                     (target_t){TARGET_TYPED_KEY, controller_defaults[i].typed_key, 0});
    }
}

void bindings_set_defaults(bindings_t *bindings, const window_mode_t *mode)
{
    *bindings = (bindings_t){.mode = *mode};
    bind_game(bindings);
    for (int action = 0; action < ACTION_COUNT; action++) {
        buffer_t names = {0};
        action_add_default_keys(&names, (action_t)action, mode);
        bind_if_free(bindings, buffer_text(&names), (target_t){TARGET_ACTION, (uint8_t)action, 0});
        buffer_free(&names);
    }
}

size_t bindings_list_targets(const bindings_t *bindings, target_t targets[MOST_LISTED_TARGETS])
{
    size_t count = 0;
    for (int pad = 0; pad < PAD_COUNT; pad++) {
        for (size_t i = 0; i < COUNT_OF(controller_defaults); i++) {
            targets[count] =
                (target_t){TARGET_PAD_BUTTON, controller_defaults[i].button, (uint8_t)pad};
            count += bindings_can_reach(bindings, targets[count]);
        }
    }
    for (int action = 0; action < ACTION_COUNT; action++) {
        targets[count] = (target_t){TARGET_ACTION, (uint8_t)action, 0};
        count += bindings_can_reach(bindings, targets[count]);
    }
    return count;
}
