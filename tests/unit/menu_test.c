#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "player/menu.h"

extern const console_t console_vectron;
extern const console_t console_grid;

static const window_mode_t playing = {.console = &console_vectron, .has_tools = true};
static const window_mode_t watching = {.console = &console_vectron, .is_replay = true};
static const window_mode_t silent = {.console = &console_grid};

/* Does what a front end would, and returns the action or ACTION_COUNT. */
static action_t press(menu_t *menu, menu_button_t button)
{
    action_t action;
    if (!menu_press(menu, button, &action)) {
        return ACTION_COUNT;
    }
    menu_follow_action(menu, action);
    return action;
}

static void assert_after(menu_t *menu, action_t action, bool is_paused, bool is_open)
{
    menu_follow_action(menu, action);
    assert_int_equal(menu->is_paused, is_paused);
    assert_int_equal(menu->is_open, is_open);
}

static void assert_shows(const menu_t *menu, menu_settings_t settings, const char *expected)
{
    buffer_t text = {0};
    menu_write(menu, settings, &text);
    assert_string_equal(buffer_text(&text), expected);
    buffer_free(&text);
}

static void each_row_does_what_it_says(void **state)
{
    (void)state;
    menu_t menu = {.mode = &playing};
    assert_int_equal(press(&menu, MENU_CHOOSE), ACTION_COUNT);
    assert_after(&menu, ACTION_PAUSE, true, true);
    assert_shows(&menu, (menu_settings_t){.volume_percent = 70},
                 "> Resume\n  Restart\n  Volume   <   70% >\n  Full screen    off\n  Quit\n");
    assert_int_equal(press(&menu, MENU_UP), ACTION_COUNT);
    assert_int_equal(press(&menu, MENU_RIGHT), ACTION_COUNT);
    assert_int_equal(press(&menu, MENU_CHOOSE), ACTION_QUIT);
    press(&menu, MENU_UP);
    assert_int_equal(press(&menu, MENU_CHOOSE), ACTION_FULL_SCREEN);
    press(&menu, MENU_UP);
    assert_int_equal(press(&menu, MENU_LEFT), ACTION_QUIETER);
    assert_int_equal(press(&menu, MENU_RIGHT), ACTION_LOUDER);
    assert_int_equal(press(&menu, MENU_CHOOSE), ACTION_MUTE);
    assert_shows(&menu, (menu_settings_t){.is_muted = true, .is_full_screen = true},
                 "  Resume\n  Restart\n> Volume   < muted >\n  Full screen     on\n  Quit\n");
    press(&menu, MENU_UP);
    assert_int_equal(press(&menu, MENU_CHOOSE), ACTION_RESTART);
    assert_false(menu.is_paused);

    assert_after(&menu, ACTION_MENU, true, true);
    press(&menu, MENU_CHOOSE); /* it always opens on Resume */
    assert_false(menu.is_paused || menu.is_open);
}

static void a_console_without_sound_has_no_volume(void **state)
{
    (void)state;
    menu_t menu = {.mode = &silent};
    menu_follow_action(&menu, ACTION_PAUSE);
    press(&menu, MENU_DOWN);
    press(&menu, MENU_DOWN);
    assert_shows(&menu, (menu_settings_t){0},
                 "  Resume\n  Restart\n> Full screen    off\n  Quit\n");
    press(&menu, MENU_BACK);
    assert_false(menu.is_paused);
}

static void looking_at_the_game_puts_the_menu_away(void **state)
{
    (void)state;
    menu_t menu = {.mode = &playing};
    assert_after(&menu, ACTION_REWIND, false, false);
    assert_after(&menu, ACTION_PAUSE, true, true);
    assert_after(&menu, ACTION_SCREENSHOT, true, true);
    assert_after(&menu, ACTION_REWIND, true, false);
    assert_after(&menu, ACTION_RESTART, true, false);
    assert_after(&menu, ACTION_PAUSE, false, false);
    assert_after(&menu, ACTION_STEP, true, false);

    menu = (menu_t){.mode = &watching};
    assert_after(&menu, ACTION_PAUSE, true, false);
    assert_after(&menu, ACTION_MENU, true, true);
    assert_after(&menu, ACTION_PAUSE, false, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_row_does_what_it_says),
        cmocka_unit_test(a_console_without_sound_has_no_volume),
        cmocka_unit_test(looking_at_the_game_puts_the_menu_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
