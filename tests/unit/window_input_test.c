/* Keys, controllers and the controls file, from SDL's events to a frame's controls. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/text.h"
#include "hosts/console_registry.h"
#include "player/window/controls_file.h"
#include "player/window/input.h"
#include "system/folders.h"
#include "timeline/key_help.h"

static const key_binding_t pad_keys[] = {{"W", 0, PAD_UP},         {"Up", 0, PAD_UP},
                                         {"J", 0, PAD_A},          {"M", 0, PAD_B},
                                         {"Left Shift", 1, PAD_A}, {NULL, 0, 0}};
static const console_t pad_console = {
    .keys = pad_keys, .pad_count = 2, .pad_buttons = (uint8_t) ~(PAD_START | PAD_SELECT)};
static const console_t typing_console = {.reads_keys = true, .screen = SCREEN_PIXELS};

static bindings_t bindings;
static input_t input;
static unsigned presses[ACTION_COUNT];
static menu_t menu;
static buffer_t mistakes;

static void on_action(void *context, action_t action, bool is_down)
{
    (void)context;
    if (is_down) {
        presses[action]++;
        menu_follow_action(&menu, action);
        input.is_in_menu = menu.is_open;
    }
}

static void on_menu_button(void *context, menu_button_t button)
{
    action_t action;
    if (menu_press(&menu, button, &action)) {
        on_action(context, action, true);
    }
}

static void on_controller(void *context, unsigned pad, bool is_plugged_in)
{
    (void)context, (void)pad, (void)is_plugged_in;
}

static int set_up(void **state)
{
    (void)state;
    memset(presses, 0, sizeof presses);
    menu = (menu_t){.mode = &bindings.mode};
    input = (input_t){.bindings = &bindings,
                      .latch = latch_new(),
                      .on_action = on_action,
                      .on_menu_button = on_menu_button,
                      .on_controller = on_controller};
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    /* No real controller may join in. */
    SDL_SetHint(SDL_HINT_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT, "0x0000/0x0000");
    return SDL_Init(SDL_INIT_GAMECONTROLLER);
}

static int tear_down(void **state)
{
    (void)state;
    input_close(&input);
    latch_free(input.latch);
    buffer_free(&mistakes);
    SDL_Quit();
    return 0;
}

static void use(const console_t *console, const char *controls_file)
{
    bindings_set_defaults(&bindings, &(window_mode_t){.console = console, .has_tools = true});
    controls_file_apply(&bindings, bytes_of_text(controls_file), "f", &mistakes);
}

static void send_key(SDL_Keysym key, uint32_t type, bool is_repeat)
{
    input_handle(&input, &(SDL_Event){.key = {.type = type, .repeat = is_repeat, .keysym = key}});
}

static void tap(SDL_Keysym key)
{
    send_key(key, SDL_KEYDOWN, false);
    send_key(key, SDL_KEYUP, false);
}

static controls_t next_frame(void)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        input_handle(&input, &event);
    }
    return latch_take_frame(input.latch);
}

/* The first pad, with the second in the high byte. */
static unsigned pads_after_tap(SDL_Scancode key)
{
    tap((SDL_Keysym){.scancode = key});
    unsigned pads = load_u16(next_frame().pads);
    assert_int_equal(load_u16(next_frame().pads), 0);
    return pads;
}

static void each_tap_within_a_frame_counts(void **state)
{
    (void)state;
    use(&pad_console, "");
    tap((SDL_Keysym){.scancode = SDL_SCANCODE_J});
    tap((SDL_Keysym){.scancode = SDL_SCANCODE_J});
    static const uint8_t expected[] = {PAD_A, 0, PAD_A, 0, 0};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(next_frame().pads[0], expected[i]);
    }
}

static void a_button_is_held_while_either_of_its_keys_is(void **state)
{
    (void)state;
    use(&pad_console, "");
    send_key((SDL_Keysym){.scancode = SDL_SCANCODE_W, .sym = SDLK_z}, SDL_KEYDOWN, false);
    tap((SDL_Keysym){.scancode = SDL_SCANCODE_UP});
    assert_int_equal(next_frame().pads[0], PAD_UP);
    assert_int_equal(next_frame().pads[0], PAD_UP);
}

static void no_console_loses_a_key_to_the_window(void **state)
{
    (void)state;
    for (const console_t *const *console = all_consoles; *console; console++) {
        use(*console, "");
        for (const key_binding_t *key = (*console)->keys; key && key->key; key++) {
            target_t target = bindings.targets[SDL_GetScancodeFromName(key->key)];
            assert_true(target_equal(target, (target_t){TARGET_PAD_BUTTON, key->button, key->pad}));
        }
    }
}

static void every_letter_digit_and_arrow_is_typed_in_order(void **state)
{
    (void)state;
    use(&typing_console, "");
    for (int i = 0; i < 26; i++) {
        tap((SDL_Keysym){
            .scancode = (SDL_Scancode)(SDL_SCANCODE_A + i), .sym = SDLK_a + i, .mod = KMOD_LCTRL});
    }
    static const SDL_Scancode others[] = {SDL_SCANCODE_1,      SDL_SCANCODE_9,  SDL_SCANCODE_0,
                                          SDL_SCANCODE_LEFT,   SDL_SCANCODE_UP, SDL_SCANCODE_KP_4,
                                          SDL_SCANCODE_ESCAPE, SDL_SCANCODE_F5};
    static const uint8_t codes[] = {'1', '9', '0', 37, 38, 100, 27, 116};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        tap((SDL_Keysym){.scancode = others[i]});
    }
    for (int i = 0; i < 26; i++) {
        controls_t controls = next_frame();
        assert_int_equal(controls.key, 'A' + i);
        assert_int_equal(controls.modifiers, MODIFIER_CTRL);
    }
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        assert_int_equal(next_frame().key, codes[i]);
    }
    assert_memory_equal(presses, (unsigned[ACTION_COUNT]){0}, sizeof presses);
}

static void letters_follow_the_layout_and_repeats_do_not_pile_up(void **state)
{
    (void)state;
    use(&typing_console, "");
    for (int i = 0; i < 5; i++) {
        send_key((SDL_Keysym){.scancode = SDL_SCANCODE_Q, .sym = SDLK_a}, SDL_KEYDOWN, true);
    }
    send_key((SDL_Keysym){.scancode = SDL_SCANCODE_Q, .sym = SDLK_a}, SDL_KEYUP, false);
    tap((SDL_Keysym){.scancode = SDL_SCANCODE_Q, .sym = 0x439 /* Cyrillic */});
    assert_int_equal(next_frame().key, 'A');
    assert_int_equal(next_frame().key, 'Q');
    assert_int_equal(next_frame().key, 0);
}

static SDL_Joystick *plug_in(void)
{
    SDL_Joystick *joystick = SDL_JoystickOpen(SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
    assert_non_null(joystick);
    SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_JOYSTICK_AXIS_MIN);
    SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MIN);
    next_frame();
    return joystick;
}

static void unplug(SDL_Joystick *joystick)
{
    for (int index = 0; index < SDL_NumJoysticks(); index++) {
        if (SDL_JoystickGetDeviceInstanceID(index) == SDL_JoystickInstanceID(joystick)) {
            assert_int_equal(SDL_JoystickDetachVirtual(index), 0);
        }
    }
}

static void controllers_take_the_first_free_pad(void **state)
{
    (void)state;
    use(&pad_console, "");
    SDL_Joystick *first = plug_in();
    SDL_Joystick *second = plug_in();
    SDL_JoystickSetVirtualButton(first, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_DPAD_LEFT, SDL_PRESSED);
    assert_int_equal(load_u16(next_frame().pads), PAD_A | PAD_LEFT << 8);
    unplug(first);
    assert_int_equal(load_u16(next_frame().pads), PAD_LEFT << 8);
    SDL_JoystickSetVirtualButton(plug_in(), SDL_CONTROLLER_BUTTON_B, SDL_PRESSED);
    assert_int_equal(load_u16(next_frame().pads), PAD_B | PAD_LEFT << 8);
}

static void the_stick_steers_past_half_of_its_travel(void **state)
{
    (void)state;
    use(&pad_console, "");
    SDL_Joystick *joystick = plug_in();
    static const int16_t positions[] = {15000, 20000, 15000, -32768, 0};
    static const uint8_t expected[] = {0, PAD_DOWN, PAD_DOWN, PAD_UP, 0};
    for (size_t i = 0; i < COUNT_OF(positions); i++) {
        SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_LEFTY, positions[i]);
        assert_int_equal(next_frame().pads[0], expected[i]);
    }
    SDL_JoystickSetVirtualButton(joystick, SDL_CONTROLLER_BUTTON_START, SDL_PRESSED);
    next_frame();
    assert_int_equal(presses[ACTION_PAUSE], 1);
}

static void keys_held_with_ctrl_or_alt_never_reach_the_pads(void **state)
{
    (void)state;
    use(&pad_console, "a = Q Tab\nb = Return");
    tap((SDL_Keysym){.scancode = SDL_SCANCODE_TAB, .sym = SDLK_TAB, .mod = KMOD_LALT});
    tap((SDL_Keysym){.scancode = SDL_SCANCODE_RETURN, .sym = SDLK_RETURN, .mod = KMOD_RALT});
    tap((SDL_Keysym){.scancode = SDL_SCANCODE_F5, .sym = SDLK_F5, .mod = KMOD_LCTRL});
    SDL_Keysym q = {.scancode = SDL_SCANCODE_Q, .sym = SDLK_q, .mod = KMOD_RCTRL};
    send_key(q, SDL_KEYDOWN, false);
    q.mod = 0;
    send_key(q, SDL_KEYDOWN, true);
    assert_int_equal(next_frame().pads[0], 0);
    unsigned expected[ACTION_COUNT] = {[ACTION_FULL_SCREEN] = 1, [ACTION_QUIT] = 1};
    assert_memory_equal(presses, expected, sizeof presses);
}

static void a_key_is_still_let_go_under_a_modifier(void **state)
{
    (void)state;
    use(&pad_console, "");
    send_key((SDL_Keysym){.scancode = SDL_SCANCODE_J}, SDL_KEYDOWN, false);
    assert_int_equal(next_frame().pads[0], PAD_A);
    send_key((SDL_Keysym){.scancode = SDL_SCANCODE_J, .mod = KMOD_LALT}, SDL_KEYUP, false);
    assert_int_equal(next_frame().pads[0], 0);
}

static void a_modifier_that_is_bound_is_an_ordinary_key(void **state)
{
    (void)state;
    use(&pad_console, "a = Left Ctrl");
    send_key((SDL_Keysym){.scancode = SDL_SCANCODE_LCTRL, .mod = KMOD_LCTRL}, SDL_KEYDOWN, false);
    send_key((SDL_Keysym){.scancode = SDL_SCANCODE_W, .mod = KMOD_LCTRL}, SDL_KEYDOWN, false);
    assert_int_equal(next_frame().pads[0], PAD_A | PAD_UP);
}

static void every_console_has_a_restart_key_that_no_game_reads(void **state)
{
    (void)state;
    for (const console_t *const *console = all_consoles; *console; console++) {
        use(*console, "");
        const char *name = (*console)->restart_key ? (*console)->restart_key : "F5";
        SDL_Keysym key = {.scancode = SDL_GetScancodeFromName(name)};
        assert_false((*console)->reads_keys && source_typed_key(key));
        presses[ACTION_RESTART] = 0;
        tap(key);
        assert_int_equal(presses[ACTION_RESTART], 1);
    }
    use(&pad_console, "restart = T");
    tap((SDL_Keysym){.scancode = SDL_SCANCODE_F5});
    tap((SDL_Keysym){.scancode = SDL_SCANCODE_T});
    assert_int_equal(presses[ACTION_RESTART], 2);
}

/* Returns whether the game saw anything. */
static bool set_button(SDL_Joystick *joystick, SDL_GameControllerButton button, uint8_t position)
{
    SDL_JoystickSetVirtualButton(joystick, button, position);
    controls_t controls = next_frame();
    return controls.key || load_u32(controls.pads);
}

static void tap_unseen(SDL_Joystick *joystick, SDL_GameControllerButton button)
{
    assert_false(set_button(joystick, button, SDL_PRESSED));
    assert_false(set_button(joystick, button, SDL_RELEASED));
}

static void a_simple_controller_works_the_menu_on_every_console(void **state)
{
    (void)state;
    SDL_Joystick *joystick = NULL;
    for (const console_t *const *console = all_consoles; *console; console++) {
        use(*console, "");
        joystick = joystick ? joystick : plug_in();
        memset(presses, 0, sizeof presses);
        set_button(joystick, SDL_CONTROLLER_BUTTON_START, SDL_PRESSED);
        set_button(joystick, SDL_CONTROLLER_BUTTON_BACK, SDL_PRESSED);
        set_button(joystick, SDL_CONTROLLER_BUTTON_START, SDL_RELEASED);
        set_button(joystick, SDL_CONTROLLER_BUTTON_BACK, SDL_RELEASED);
        assert_true(menu.is_open);
        tap_unseen(joystick, SDL_CONTROLLER_BUTTON_DPAD_DOWN);
        tap_unseen(joystick, SDL_CONTROLLER_BUTTON_A);
        assert_int_equal(presses[ACTION_RESTART], 1);
        assert_false(menu.is_paused);

        tap_unseen(joystick, SDL_CONTROLLER_BUTTON_RIGHTSTICK);
        SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_LEFTY, INT16_MIN);
        tap_unseen(joystick, SDL_CONTROLLER_BUTTON_LEFTSTICK);
        SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_LEFTY, 0);
        tap_unseen(joystick, SDL_CONTROLLER_BUTTON_A);
        assert_int_equal(presses[ACTION_QUIT], 1);
        tap_unseen(joystick, SDL_CONTROLLER_BUTTON_B);
        assert_false(menu.is_paused);
    }
}

static void the_key_that_closes_the_menu_is_not_typed(void **state)
{
    (void)state;
    use(&typing_console, "");
    tap((SDL_Keysym){.scancode = SDL_SCANCODE_F2});
    tap((SDL_Keysym){.scancode = SDL_SCANCODE_N, .sym = SDLK_n});
    SDL_Keysym enter = {.scancode = SDL_SCANCODE_RETURN, .sym = SDLK_RETURN};
    send_key(enter, SDL_KEYDOWN, false);
    assert_false(menu.is_paused);
    send_key(enter, SDL_KEYDOWN, true);
    send_key(enter, SDL_KEYUP, false);
    assert_int_equal(next_frame().key, 0);
    tap(enter);
    assert_int_equal(next_frame().key, '\r');
}

static void the_file_moves_keys_and_buttons_however_it_is_typed(void **state)
{
    (void)state;
    use(&pad_console, "\xEF\xBB\xBF# mine\r\n\r\nA\t=  space,  LEFT  ctrl # fire\r\n"
                      "p2:a=W\rb = button:south\npause = none\nhelp = =");
    assert_string_equal(buffer_text(&mistakes), "");
    assert_int_equal(pads_after_tap(SDL_SCANCODE_SPACE), PAD_A);
    assert_int_equal(pads_after_tap(SDL_SCANCODE_LCTRL), PAD_A);
    assert_int_equal(pads_after_tap(SDL_SCANCODE_J), 0);
    assert_int_equal(pads_after_tap(SDL_SCANCODE_W), PAD_A << 8);
    assert_int_equal(pads_after_tap(SDL_SCANCODE_M), PAD_B);
    tap((SDL_Keysym){.scancode = SDL_SCANCODE_F2});
    tap((SDL_Keysym){.scancode = SDL_SCANCODE_EQUALS});
    assert_int_equal(presses[ACTION_PAUSE], 0);
    assert_int_equal(presses[ACTION_HELP], 1);
    SDL_JoystickSetVirtualButton(plug_in(), SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    assert_int_equal(next_frame().pads[0], PAD_B);
}

static void the_file_takes_keys_pasted_from_a_page_or_the_key_list(void **state)
{
    (void)state;
    use(&pad_console, "a\u00A0=\u00A0K or Left\u00A0Ctrl\u00A0");
    assert_string_equal(buffer_text(&mistakes), "");
    assert_int_equal(pads_after_tap(SDL_SCANCODE_K), PAD_A);
    assert_int_equal(pads_after_tap(SDL_SCANCODE_LCTRL), PAD_A);
}

static void the_file_can_make_one_key_type_another(void **state)
{
    (void)state;
    use(&typing_console, "key:up = W");
    tap((SDL_Keysym){.scancode = SDL_SCANCODE_W, .sym = SDLK_w});
    assert_int_equal(next_frame().key, 38);
}

static void a_mistake_is_reported_by_line_and_changes_nothing(void **state)
{
    (void)state;
    use(&pad_console, "a = K Spcae\n\nstart = X\nup W\np2:a = button:west\nb =\nleft = Q\n");
    static const char *const expected[] = {
        "f:1: there is no key 'Spcae'; did you mean 'Space'?\n",
        "f:3: this game has no 'start'; choose from: up down left right a b help pause",
        "f:4: there is no =",
        "f:5: each controller plays its own pad",
        "f:6: name a key or a button",
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_non_null(strstr(buffer_text(&mistakes), expected[i]));
    }
    assert_int_equal(pads_after_tap(SDL_SCANCODE_J), PAD_A);
    assert_int_equal(pads_after_tap(SDL_SCANCODE_K), 0);
    assert_int_equal(pads_after_tap(SDL_SCANCODE_Q), PAD_LEFT);
    controls_file_apply(&bindings, (bytes_t){(const uint8_t *)u"a = K", 10}, "f", &mistakes);
    assert_non_null(strstr(buffer_text(&mistakes), "f: the text is UTF-16; save it as UTF-8"));
}

static void uncomment_settings(bytes_t file, buffer_t *settings)
{
    bool is_past_introduction = false;
    for (bytes_t line; text_take_line(&file, &line); is_past_introduction |= !line.size) {
        if (is_past_introduction) {
            buffer_format(settings, "%.*s\n", (int)line.size - 1, line.data + 1);
        }
    }
}

static void the_file_that_play_leaves_states_the_defaults(void **state)
{
    (void)state;
    problem_t problem;
    for (const console_t *const *console = all_consoles; *console; console++) {
        char *folder = os_make_temporary_folder(NULL, &problem);
        char *path = alloc_format("%s/" CONTROLS_FILE_NAME, folder);
        use(*console, "");
        bindings_t defaults = bindings;
        controls_file_load(&bindings, folder, &mistakes);
        buffer_t file = {0};
        buffer_t settings = {0};
        assert_true(os_read_file(path, SIZE_MAX / 2, &file, &problem));
        uncomment_settings(buffer_bytes(&file), &settings);
        memset(bindings.targets, 0, sizeof bindings.targets);
        controls_file_apply(&bindings, buffer_bytes(&settings), path, &mistakes);
        assert_string_equal(buffer_text(&mistakes), "");
        for (int source = 0; source < SOURCE_COUNT; source++) {
            assert_true(defaults.targets[source].kind == TARGET_TYPED_KEY ||
                        target_equal(bindings.targets[source], defaults.targets[source]));
        }
        os_remove_tree(folder);
        buffer_free(&file);
        buffer_free(&settings);
        free(path);
        free(folder);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_tap_within_a_frame_counts),
        TEST(a_button_is_held_while_either_of_its_keys_is),
        TEST(no_console_loses_a_key_to_the_window),
        TEST(every_letter_digit_and_arrow_is_typed_in_order),
        TEST(letters_follow_the_layout_and_repeats_do_not_pile_up),
        TEST(controllers_take_the_first_free_pad),
        TEST(the_stick_steers_past_half_of_its_travel),
        TEST(keys_held_with_ctrl_or_alt_never_reach_the_pads),
        TEST(a_key_is_still_let_go_under_a_modifier),
        TEST(a_modifier_that_is_bound_is_an_ordinary_key),
        TEST(every_console_has_a_restart_key_that_no_game_reads),
        TEST(a_simple_controller_works_the_menu_on_every_console),
        TEST(the_key_that_closes_the_menu_is_not_typed),
        TEST(the_file_moves_keys_and_buttons_however_it_is_typed),
        TEST(the_file_takes_keys_pasted_from_a_page_or_the_key_list),
        TEST(the_file_can_make_one_key_type_another),
        TEST(a_mistake_is_reported_by_line_and_changes_nothing),
        TEST(the_file_that_play_leaves_states_the_defaults),
    };
    /* If SDL were to unload it, a sanitizer would take its globals for leaks. */
    SDL_LoadObject("libdbus-1.so.3");
    SDL_LoadObject("xinput1_4.dll"); /* see play.c */
    return cmocka_run_group_tests(tests, NULL, NULL);
}
