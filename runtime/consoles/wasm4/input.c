#include "consoles/wasm4/input.h"

#include "consoles/wasm4/memory_map.h"

enum {
    AT_MOUSE_X = WASM4_MOUSE_X - WASM4_GAMEPADS,
    AT_MOUSE_Y = WASM4_MOUSE_Y - WASM4_GAMEPADS,
    AT_MOUSE_BUTTONS = WASM4_MOUSE_BUTTONS - WASM4_GAMEPADS,
    INPUT_SIZE,
    NO_MOUSE = INT16_MAX,
    ALL_MOUSE_BUTTONS = MOUSE_LEFT | MOUSE_RIGHT | MOUSE_MIDDLE,
};

/* clang-format off */
const key_binding_t wasm4_keys[] = {
    {"Up", 0, PAD_UP}, {"Down", 0, PAD_DOWN}, {"Left", 0, PAD_LEFT}, {"Right", 0, PAD_RIGHT},
    {"X", 0, PAD_A}, {"V", 0, PAD_A}, {"Space", 0, PAD_A}, {".", 0, PAD_A},
    {"Z", 0, PAD_B}, {"C", 0, PAD_B}, {",", 0, PAD_B},

    {"E", 1, PAD_UP}, {"D", 1, PAD_DOWN}, {"S", 1, PAD_LEFT}, {"F", 1, PAD_RIGHT},
    {"A", 1, PAD_A}, {"Q", 1, PAD_A},
    {"Left Shift", 1, PAD_B}, {"Tab", 1, PAD_B},

    {"Keypad 8", 2, PAD_UP}, {"Keypad 5", 2, PAD_DOWN},
    {"Keypad 4", 2, PAD_LEFT}, {"Keypad 6", 2, PAD_RIGHT},
    {"Keypad *", 2, PAD_A}, {"Keypad .", 2, PAD_A},
    {"Keypad -", 2, PAD_B}, {"Keypad Enter", 2, PAD_B},

    {NULL, 0, 0},
};
/* clang-format on */

static const struct {
    uint8_t in_controls;
    uint8_t in_memory;
} buttons[] = {
    {PAD_A, WASM4_BUTTON_1},         {PAD_B, WASM4_BUTTON_2},   {PAD_LEFT, WASM4_BUTTON_LEFT},
    {PAD_RIGHT, WASM4_BUTTON_RIGHT}, {PAD_UP, WASM4_BUTTON_UP}, {PAD_DOWN, WASM4_BUTTON_DOWN},
};

static const uint8_t *input_or_idle(bytes_t input)
{
    static const uint8_t idle[INPUT_SIZE] = {[AT_MOUSE_X] = 0xff, 0x7f, [AT_MOUSE_Y] = 0xff, 0x7f};
    return input.size == INPUT_SIZE ? input.data : idle;
}

void wasm4_pack_input(const controls_t *controls, buffer_t *input)
{
    uint8_t bytes[INPUT_SIZE] = {0};
    for (size_t pad = 0; pad < PAD_COUNT; pad++) {
        for (size_t i = 0; i < COUNT_OF(buttons); i++) {
            if (controls->pads[pad] & buttons[i].in_controls) {
                bytes[pad] |= buttons[i].in_memory;
            }
        }
    }
    store_u16(bytes + AT_MOUSE_X, controls->has_mouse ? (uint16_t)controls->mouse_x : NO_MOUSE);
    store_u16(bytes + AT_MOUSE_Y, controls->has_mouse ? (uint16_t)controls->mouse_y : NO_MOUSE);
    bytes[AT_MOUSE_BUTTONS] = controls->mouse_buttons & ALL_MOUSE_BUTTONS;
    buffer_add(input, bytes, sizeof bytes);
}

void wasm4_unpack_input(bytes_t input, controls_t *controls)
{
    const uint8_t *bytes = input_or_idle(input);
    *controls = (controls_t){.mouse_buttons = bytes[AT_MOUSE_BUTTONS] & ALL_MOUSE_BUTTONS};
    for (size_t pad = 0; pad < PAD_COUNT; pad++) {
        for (size_t i = 0; i < COUNT_OF(buttons); i++) {
            if (bytes[pad] & buttons[i].in_memory) {
                controls->pads[pad] |= buttons[i].in_controls;
            }
        }
    }
    int16_t x = (int16_t)load_u16(bytes + AT_MOUSE_X);
    int16_t y = (int16_t)load_u16(bytes + AT_MOUSE_Y);
    if (x != NO_MOUSE || y != NO_MOUSE) {
        controls->has_mouse = true;
        controls->mouse_x = x;
        controls->mouse_y = y;
    }
}

void wasm4_write_input(uint8_t *memory, bytes_t input)
{
    memcpy(memory + WASM4_GAMEPADS, input_or_idle(input), INPUT_SIZE);
}
