#include "player/menu.h"

/* Each row is named by what choosing it does. One whose action is not offered is left out. */
static const action_t rows[] = {ACTION_MENU, ACTION_RESTART, ACTION_MUTE, ACTION_FULL_SCREEN,
                                ACTION_QUIT};

static void set_state(menu_t *menu, bool is_paused, bool is_open)
{
    *menu = (menu_t){.mode = menu->mode, .is_paused = is_paused, .is_open = is_open};
}

void menu_follow_action(menu_t *menu, action_t action)
{
    switch (action) {
    case ACTION_PAUSE:
        /* Someone who is only watching pauses to study the picture, and needs the arrow keys. */
        set_state(menu, !menu->is_paused, !menu->is_paused && !action_is_watching(menu->mode));
        break;
    case ACTION_MENU:
        set_state(menu, !menu->is_open, !menu->is_open);
        break;
    case ACTION_RESTART:
        set_state(menu, menu->is_paused && !menu->is_open, false);
        break;
    case ACTION_STEP:
        set_state(menu, true, false);
        break;
    case ACTION_REWIND:
    case ACTION_FAST_FORWARD:
    case ACTION_LOAD_SNAPSHOT:
    case ACTION_TAKE_OVER:
        set_state(menu, menu->is_paused, false);
        break;
    default:
        break;
    }
}

static void move(menu_t *menu, size_t step)
{
    do {
        menu->row = (menu->row + step) % COUNT_OF(rows);
    } while (!action_is_offered(rows[menu->row], menu->mode));
}

bool menu_press(menu_t *menu, menu_button_t button, action_t *action)
{
    if (!menu->is_open) {
        return false;
    }
    *action = rows[menu->row];
    switch (button) {
    case MENU_UP:
    case MENU_DOWN:
        move(menu, button == MENU_DOWN ? 1 : COUNT_OF(rows) - 1);
        return false;
    case MENU_LEFT:
    case MENU_RIGHT:
        if (*action == ACTION_MUTE) {
            *action = button == MENU_LEFT ? ACTION_QUIETER : ACTION_LOUDER;
            return true;
        }
        return *action == ACTION_FULL_SCREEN;
    case MENU_BACK:
        *action = ACTION_MENU;
        return true;
    default:
        return true;
    }
}

/* A setting's row keeps its width, so that the menu does not jump as it changes. */
static void add_label(buffer_t *text, action_t action, menu_settings_t settings)
{
    if (action == ACTION_MUTE && settings.is_muted) {
        buffer_add_text(text, "Volume   < muted >");
    } else if (action == ACTION_MUTE) {
        buffer_format(text, "Volume   < %4d%% >", settings.volume_percent);
    } else if (action == ACTION_FULL_SCREEN) {
        buffer_format(text, "Full screen %6s", settings.is_full_screen ? "on" : "off");
    } else {
        buffer_add_text(text, action == ACTION_MENU ? "Resume" : action_infos[action].label);
    }
}

void menu_write(const menu_t *menu, menu_settings_t settings, buffer_t *text)
{
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        if (action_is_offered(rows[row], menu->mode)) {
            buffer_add_text(text, row == menu->row ? "> " : "  ");
            add_label(text, rows[row], settings);
            buffer_add_byte(text, '\n');
        }
    }
}
