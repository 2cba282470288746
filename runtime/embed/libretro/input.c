#include "embed/libretro/input.h"

#include "consoles/console.h"
#include "consoles/keys.h"
#include "embed/cart.h"

enum { FIRST_REPEAT_FRAMES = 24, REPEAT_FRAMES = 3, POINTER_REACH = 0x7fff };

/* As in the window. The front end's B is the lowest of the four on the right. */
static const struct {
    unsigned id;
    uint8_t button;
    uint8_t key;
    const char *button_name;
    const char *key_name;
} buttons[] = {
    {RETRO_DEVICE_ID_JOYPAD_UP, PAD_UP, KEY_UP, "Up", "Up"},
    {RETRO_DEVICE_ID_JOYPAD_DOWN, PAD_DOWN, KEY_DOWN, "Down", "Down"},
    {RETRO_DEVICE_ID_JOYPAD_LEFT, PAD_LEFT, KEY_LEFT, "Left", "Left"},
    {RETRO_DEVICE_ID_JOYPAD_RIGHT, PAD_RIGHT, KEY_RIGHT, "Right", "Right"},
    {RETRO_DEVICE_ID_JOYPAD_B, PAD_A, KEY_ENTER, "A", "Enter"},
    {RETRO_DEVICE_ID_JOYPAD_X, PAD_A, KEY_ENTER, "A", "Enter"},
    {RETRO_DEVICE_ID_JOYPAD_A, PAD_B, KEY_ESCAPE, "B", "Escape"},
    {RETRO_DEVICE_ID_JOYPAD_Y, PAD_B, KEY_ESCAPE, "B", "Escape"},
    {RETRO_DEVICE_ID_JOYPAD_START, PAD_START, KEY_ENTER, "Start", "Enter"},
    {RETRO_DEVICE_ID_JOYPAD_SELECT, PAD_SELECT, KEY_ESCAPE, "Select", "Escape"},
};

/* Runs of keys that are in the same order on both sides. */
/* clang-format off */
static const struct { unsigned first; uint8_t key; uint8_t count; } keys[] = {
    {RETROK_a, 'A', 26}, {RETROK_0, '0', 10}, {RETROK_KP0, KEY_NUMPAD_0, 10},
    {RETROK_F1, KEY_F0 + 1, 12}, {RETROK_PAGEUP, KEY_PAGE_UP, 2}, {RETROK_COMMA, KEY_COMMA, 4},
    {RETROK_LEFTBRACKET, KEY_BRACKET_LEFT, 3}, {RETROK_BACKSPACE, KEY_BACKSPACE, 2},
    {RETROK_CLEAR, KEY_CLEAR, 2}, {RETROK_KP_ENTER, KEY_ENTER, 1}, {RETROK_PAUSE, KEY_PAUSE, 1},
    {RETROK_CAPSLOCK, KEY_CAPS_LOCK, 1}, {RETROK_ESCAPE, KEY_ESCAPE, 1},
    {RETROK_SPACE, KEY_SPACE, 1}, {RETROK_END, KEY_END, 1}, {RETROK_HOME, KEY_HOME, 1},
    {RETROK_LEFT, KEY_LEFT, 1}, {RETROK_UP, KEY_UP, 1}, {RETROK_RIGHT, KEY_RIGHT, 1},
    {RETROK_DOWN, KEY_DOWN, 1}, {RETROK_INSERT, KEY_INSERT, 1}, {RETROK_DELETE, KEY_DELETE, 1},
    {RETROK_KP_MULTIPLY, KEY_MULTIPLY, 1}, {RETROK_KP_PLUS, KEY_ADD, 1},
    {RETROK_KP_MINUS, KEY_SUBTRACT, 1}, {RETROK_KP_PERIOD, KEY_DECIMAL, 2},
    {RETROK_SEMICOLON, KEY_SEMICOLON, 1}, {RETROK_EQUALS, KEY_EQUAL, 1},
    {RETROK_BACKQUOTE, KEY_BACKQUOTE, 1}, {RETROK_QUOTE, KEY_QUOTE, 1},
};
/* clang-format on */

void input_describe(retro_environment_t environment)
{
    const console_t *console = embedded_cart->console;
    static struct retro_input_descriptor descriptors[PAD_COUNT * COUNT_OF(buttons) + 1];
    static const struct retro_controller_description devices[] = {
        {"Gamepad", RETRO_DEVICE_JOYPAD}, {"Keyboard", RETRO_DEVICE_KEYBOARD}};
    static struct retro_controller_info ports[PAD_COUNT + 1];
    struct retro_input_descriptor *next = descriptors;
    for (unsigned port = 0; port < (console->reads_keys ? 1 : console->pad_count); port++) {
        ports[port] = (struct retro_controller_info){devices, console->reads_keys ? 2 : 1};
        for (size_t i = 0; i < COUNT_OF(buttons); i++) {
            if (console->reads_keys || console->pad_buttons & buttons[i].button) {
                *next++ = (struct retro_input_descriptor){
                    port, RETRO_DEVICE_JOYPAD, 0, buttons[i].id,
                    console->reads_keys ? buttons[i].key_name : buttons[i].button_name};
            }
        }
    }
    environment(RETRO_ENVIRONMENT_SET_INPUT_DESCRIPTORS, descriptors);
    environment(RETRO_ENVIRONMENT_SET_CONTROLLER_INFO, ports);
}

static uint8_t read_pad(retro_input_state_t state, unsigned port)
{
    uint8_t held = 0;
    for (size_t i = 0; i < COUNT_OF(buttons); i++) {
        held |= state(port, RETRO_DEVICE_JOYPAD, 0, buttons[i].id) ? buttons[i].button : 0;
    }
    return held;
}

static int16_t place_on_screen(const uint8_t *coordinate, size_t size)
{
    int64_t from_edge = (int16_t)load_u16(coordinate) + POINTER_REACH;
    return (int16_t)(from_edge < 0 ? -1 : from_edge * (int64_t)size / (2 * POINTER_REACH + 1));
}

static void read_mouse(retro_input_state_t state, input_memory_t *memory, size_t width,
                       size_t height, cartc_input_t *input)
{
    int16_t x = state(0, RETRO_DEVICE_POINTER, 0, RETRO_DEVICE_ID_POINTER_X);
    int16_t y = state(0, RETRO_DEVICE_POINTER, 0, RETRO_DEVICE_ID_POINTER_Y);
    if (x || y) { /* zeros are also what a front end gives when it has no pointer */
        store_u16(memory->pointer, (uint16_t)x);
        store_u16(memory->pointer + 2, (uint16_t)y);
    }
    input->has_mouse = load_u32(memory->pointer);
    input->mouse_x = place_on_screen(memory->pointer, width);
    input->mouse_y = place_on_screen(memory->pointer + 2, height);
    bool is_left = state(0, RETRO_DEVICE_MOUSE, 0, RETRO_DEVICE_ID_MOUSE_LEFT) ||
                   state(0, RETRO_DEVICE_POINTER, 0, RETRO_DEVICE_ID_POINTER_PRESSED);
    input->mouse_buttons =
        (is_left ? MOUSE_LEFT : 0) |
        (state(0, RETRO_DEVICE_MOUSE, 0, RETRO_DEVICE_ID_MOUSE_RIGHT) ? MOUSE_RIGHT : 0) |
        (state(0, RETRO_DEVICE_MOUSE, 0, RETRO_DEVICE_ID_MOUSE_MIDDLE) ? MOUSE_MIDDLE : 0);
}

static bool is_down(retro_input_state_t state, unsigned key)
{
    return state(0, RETRO_DEVICE_KEYBOARD, 0, key);
}

/* A frame takes one key, so others that went down with it wait for the frames after. */
static uint8_t choose_key(const bool *down, input_memory_t *memory)
{
    uint8_t fresh = 0;
    for (unsigned key = 1; key <= UINT8_MAX; key++) {
        uint8_t bit = (uint8_t)(1 << key % 8);
        if (!down[key]) {
            memory->typed[key / 8] &= (uint8_t)~bit;
        } else if (!fresh && !(memory->typed[key / 8] & bit)) {
            memory->typed[key / 8] |= bit;
            fresh = (uint8_t)key;
        }
    }
    if (fresh || !down[memory->repeating_key]) {
        memory->repeating_key = fresh;
        memory->frames_to_repeat = FIRST_REPEAT_FRAMES;
        return fresh;
    }
    if (--memory->frames_to_repeat) {
        return 0;
    }
    memory->frames_to_repeat = REPEAT_FRAMES;
    return memory->repeating_key;
}

/* Keys are polled, since netplay and run-ahead know nothing of keyboard events. */
static void read_keys(retro_input_state_t state, input_memory_t *memory, cartc_input_t *input)
{
    bool down[UINT8_MAX + 1] = {false};
    bool is_typing = false;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        for (unsigned along = 0; along < keys[i].count; along++) {
            if (is_down(state, keys[i].first + along)) {
                down[keys[i].key + along] = is_typing = true;
            }
        }
    }
    /* A front end may also count a key as a button of the pad. */
    for (size_t i = 0; i < COUNT_OF(buttons) && !is_typing; i++) {
        down[buttons[i].key] |= state(0, RETRO_DEVICE_JOYPAD, 0, buttons[i].id) != 0;
    }
    input->key = choose_key(down, memory);
    input->modifiers =
        (is_down(state, RETROK_LSHIFT) || is_down(state, RETROK_RSHIFT) ? MODIFIER_SHIFT : 0) |
        (is_down(state, RETROK_LCTRL) || is_down(state, RETROK_RCTRL) ? MODIFIER_CTRL : 0) |
        (is_down(state, RETROK_LALT) || is_down(state, RETROK_RALT) ? MODIFIER_ALT : 0);
}

cartc_input_t input_read(retro_input_state_t state, input_memory_t *memory, size_t width,
                         size_t height)
{
    const console_t *console = embedded_cart->console;
    cartc_input_t input = {0};
    for (unsigned port = 0; port < console->pad_count; port++) {
        input.pads[port] = read_pad(state, port);
    }
    if (console->reads_mouse) {
        read_mouse(state, memory, width, height, &input);
    }
    if (console->reads_keys) {
        read_keys(state, memory, &input);
    }
    return input;
}
