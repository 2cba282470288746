/* Values of controls_t.key, which are a browser's. Digits and letters are ASCII, in capitals. */
#pragma once

enum {
    KEY_BACKSPACE = 8,
    KEY_TAB = 9,
    KEY_CLEAR = 12,
    KEY_ENTER = 13,
    KEY_ESCAPE = 27,
    KEY_SPACE = 32,
    KEY_PAGE_UP = 33,
    KEY_PAGE_DOWN,
    KEY_END,
    KEY_HOME,
    KEY_LEFT,
    KEY_UP,
    KEY_RIGHT,
    KEY_DOWN,
    KEY_INSERT = 45,
    KEY_DELETE,
    KEY_NUMPAD_0 = 96,
    KEY_MULTIPLY = 106,
    KEY_ADD,
    KEY_F0 = 111, /* so that F5 is KEY_F0 + 5 */
    KEY_COMMA = 188,
    KEY_PERIOD = 190,
    KEY_SLASH,
};
