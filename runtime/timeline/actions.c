#include "timeline/actions.h"

/* F5 is left to the games that read typed keys. */
const action_info_t action_infos[ACTION_COUNT] = {
    [ACTION_HELP] = {"help", "List the keys", "F1", "", "", false},
    [ACTION_PAUSE] = {"pause", "Pause", "F2 Pause button:guide", "P Escape button:start", "Space",
                      false},
    [ACTION_MENU] = {"menu", "Menu", "button:r3", "Return button:back", "", false},
    [ACTION_RESTART] = {"restart", "Restart", "", "F5", "", false},
    [ACTION_FULL_SCREEN] = {"fullscreen", "Full screen", "F11", "", "", false},
    [ACTION_GLOW] = {"glow", "Glow", "", "G", "", false},
    [ACTION_MUTE] = {"mute", "Mute", "F10", "M", "", false},
    [ACTION_QUIETER] = {"quieter", "Quieter", "", "-", "", true},
    [ACTION_LOUDER] = {"louder", "Louder", "", "=", "", true},
    [ACTION_STEP] = {"step", "Step one frame", "F3", "", ".", true},
    [ACTION_REWIND] = {"rewind", "Rewind (hold)", "F4", "Backspace", "Left", false},
    [ACTION_FAST_FORWARD] = {"forward", "Fast-forward (hold)", "", "\\", "Right", false},
    [ACTION_SLOWER] = {"slower", "Slower", "F6", "", "Down", false},
    [ACTION_FASTER] = {"faster", "Faster", "F7", "", "Up", false},
    [ACTION_TAKE_OVER] = {"takeover", "Play on from here", "", "", "T button:south", false},
    [ACTION_SAVE_SNAPSHOT] = {"save", "Save a snapshot", "F8", "", "", false},
    [ACTION_LOAD_SNAPSHOT] = {"load", "Load the snapshot", "F9", "", "", false},
    [ACTION_SCREENSHOT] = {"screenshot", "Screenshot", "F12", "", "", false},
    [ACTION_QUIT] = {"quit", "Quit", "", "", "", false},
};

static bool takes_input(const console_t *console)
{
    return console->pad_count || console->reads_keys || console->reads_mouse;
}

bool action_is_watching(const window_mode_t *mode)
{
    return mode->is_replay || !takes_input(mode->console);
}

void action_add_default_keys(buffer_t *names, action_t action, const window_mode_t *mode)
{
    const action_info_t *info = &action_infos[action];
    if (action == ACTION_RESTART && mode->console->restart_key) {
        buffer_format(names, "%s ", mode->console->restart_key);
    }
    buffer_format(names, "%s %s %s", info->keys,
                  action_is_watching(mode) || !mode->console->reads_keys ? info->spare_keys : "",
                  action_is_watching(mode) ? info->watching_keys : "");
}

bool action_is_offered(action_t action, const window_mode_t *mode)
{
    switch (action) {
    case ACTION_GLOW:
        return mode->console->screen == SCREEN_VECTOR;
    case ACTION_MUTE:
    case ACTION_QUIETER:
    case ACTION_LOUDER:
        return mode->console->mix;
    case ACTION_STEP:
    case ACTION_FAST_FORWARD:
    case ACTION_SLOWER:
    case ACTION_FASTER:
        return mode->has_tools || action_is_watching(mode);
    case ACTION_REWIND:
        return mode->has_tools || mode->is_replay;
    case ACTION_TAKE_OVER:
        return mode->is_replay && takes_input(mode->console);
    case ACTION_SAVE_SNAPSHOT:
    case ACTION_SCREENSHOT:
        return mode->has_tools;
    case ACTION_LOAD_SNAPSHOT:
        return mode->has_tools && !mode->is_replay;
    default:
        return true;
    }
}
