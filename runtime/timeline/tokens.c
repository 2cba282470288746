#include "timeline/tokens.h"

#include <ctype.h>
#include <stdio.h>

#include "base/nearest.h"
#include "base/text.h"
#include "consoles/keys.h"

enum { QUOTED_LIMIT = 60, KEY_NAME_SIZE = 16 };

/* Each list is in the order of its bits. */
static const char *const button_names[] = {"a",    "b",    "start", "select", "up",
                                           "down", "left", "right", NULL};
static const char *const mouse_names[] = {"lmb", "rmb", "mmb", NULL};
static const char *const modifier_names[] = {"shift", "ctrl", "alt", NULL};
static const char restart_name[] = "restart";

/* key_name spells the keys that come in runs. */
static const char *const key_names[256] = {
    [KEY_BACKSPACE] = "backspace",
    [KEY_TAB] = "tab",
    [KEY_CLEAR] = "clear",
    [KEY_ENTER] = "enter",
    [KEY_PAUSE] = "pause",
    [KEY_CAPS_LOCK] = "capslock",
    [KEY_ESCAPE] = "escape",
    [KEY_SPACE] = "space",
    [KEY_PAGE_UP] = "pageup",
    [KEY_PAGE_DOWN] = "pagedown",
    [KEY_END] = "end",
    [KEY_HOME] = "home",
    [KEY_LEFT] = "left",
    [KEY_UP] = "up",
    [KEY_RIGHT] = "right",
    [KEY_DOWN] = "down",
    [KEY_INSERT] = "insert",
    [KEY_DELETE] = "delete",
    [KEY_MULTIPLY] = "multiply",
    [KEY_ADD] = "add",
    [KEY_SUBTRACT] = "subtract",
    [KEY_DECIMAL] = "decimal",
    [KEY_DIVIDE] = "divide",
    [KEY_SEMICOLON] = "semicolon",
    [KEY_EQUAL] = "equal",
    [KEY_COMMA] = "comma",
    [KEY_MINUS] = "minus",
    [KEY_PERIOD] = "period",
    [KEY_SLASH] = "slash",
    [KEY_BACKQUOTE] = "backquote",
    [KEY_BRACKET_LEFT] = "bracketleft",
    [KEY_BACKSLASH] = "backslash",
    [KEY_BRACKET_RIGHT] = "bracketright",
    [KEY_QUOTE] = "quote",
};

enum { KEY_F1 = KEY_F0 + 1 };

static const char *key_name(int key, char name[KEY_NAME_SIZE])
{
    if ((key >= 'A' && key <= 'Z') || (key >= '0' && key <= '9')) {
        snprintf(name, KEY_NAME_SIZE, "%c", tolower(key));
    } else if (key >= KEY_NUMPAD_0 && key < KEY_NUMPAD_0 + 10) {
        snprintf(name, KEY_NAME_SIZE, "numpad%d", key - KEY_NUMPAD_0);
    } else if (key >= KEY_F1 && key < KEY_F1 + 12) {
        snprintf(name, KEY_NAME_SIZE, "f%d", key - KEY_F1 + 1);
    } else if (key_names[key]) {
        return key_names[key];
    } else {
        snprintf(name, KEY_NAME_SIZE, "code%d", key);
    }
    return name;
}

/* The inverse of key_name; 0 for none. */
static uint8_t key_named(bytes_t word)
{
    if (word.size == 1) {
        return isalnum(word.data[0]) ? (uint8_t)toupper(word.data[0]) : 0;
    }
    size_t letters = 0;
    while (letters < word.size && !isdigit(word.data[letters])) {
        letters++;
    }
    bytes_t stem = {word.data, letters};
    uint64_t number;
    if (text_to_u64((bytes_t){word.data + letters, word.size - letters}, &number)) {
        return (uint8_t)(text_is_word(stem, "numpad") && number < 10  ? KEY_NUMPAD_0 + number
                         : text_is_word(stem, "f") && number - 1 < 12 ? KEY_F1 + number - 1
                         : text_is_word(stem, "code") && number < 256 ? number
                                                                      : 0);
    }
    for (size_t key = 1; key < COUNT_OF(key_names); key++) {
        if (key_names[key] && text_is_word(word, key_names[key])) {
            return (uint8_t)key;
        }
    }
    return 0;
}

static uint8_t bit_named(bytes_t word, const char *const *names)
{
    for (size_t i = 0; names[i]; i++) {
        if (text_is_word(word, names[i])) {
            return (uint8_t)(1 << i);
        }
    }
    return 0;
}

bool tokens_parse_button(bytes_t word, uint8_t *pad, uint8_t *button)
{
    bool names_pad = word.size > 3 && tolower(word.data[0]) == 'p' && word.data[1] >= '1' &&
                     word.data[1] < '1' + PAD_COUNT && word.data[2] == ':';
    *pad = names_pad ? (uint8_t)(word.data[1] - '1') : 0;
    *button = bit_named(names_pad ? (bytes_t){word.data + 3, word.size - 3} : word, button_names);
    return *button;
}

const char *tokens_button_name(uint8_t button)
{
    return button_names[__builtin_ctz(button)];
}

static void offer_all(nearest_t *nearest, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (names[i]) {
            nearest_offer(nearest, bytes_of_text(names[i]));
        }
    }
}

static bytes_t shortened(bytes_t word)
{
    return (bytes_t){word.data, word.size < QUOTED_LIMIT ? word.size : QUOTED_LIMIT};
}

static bool unknown(const char *what, const nearest_t *nearest, const char *hint,
                    problem_t *problem)
{
    if (nearest->typed.size > 2 && nearest_is_close(nearest)) {
        return FAIL(problem, STATUS_BAD_INPUT, "unknown %s '%.*s'; did you mean %.*s?", what,
                    BYTES_ARGS(nearest->typed), BYTES_ARGS(nearest->best));
    }
    return FAIL(problem, STATUS_BAD_INPUT, "unknown %s '%.*s'; %s", what,
                BYTES_ARGS(nearest->typed), hint);
}

static bool parse_key(bytes_t name, controls_t *controls, problem_t *problem)
{
    if (controls->key) {
        return FAIL(problem, STATUS_BAD_INPUT, "only one key can be pressed on a frame");
    }
    controls->key = key_named(name);
    if (controls->key) {
        return true;
    }
    nearest_t nearest = {.typed = shortened(name)};
    offer_all(&nearest, key_names, COUNT_OF(key_names));
    return unknown("key", &nearest, "a key is a letter, a digit, or a name such as enter or f5",
                   problem);
}

static bool parse_coordinate(bytes_t text, int16_t *coordinate)
{
    int64_t value;
    bool ok = text_to_i64(text, &value) && value >= INT16_MIN && value <= INT16_MAX;
    *coordinate = (int16_t)(ok ? value : 0);
    return ok;
}

static bool parse_mouse(bytes_t position, controls_t *controls, problem_t *problem)
{
    bytes_t x;
    bytes_t y;
    controls->has_mouse = true;
    return (text_split(position, ',', &x, &y) && parse_coordinate(x, &controls->mouse_x) &&
            parse_coordinate(y, &controls->mouse_y)) ||
           FAIL(problem, STATUS_BAD_INPUT,
                "bad position 'mouse=%.*s'; write mouse=X,Y with no spaces, in whole numbers from "
                "%d to %d",
                BYTES_ARGS(shortened(position)), INT16_MIN, INT16_MAX);
}

static bool parse_word(bytes_t word, controls_t *controls, problem_t *problem)
{
    uint8_t pad;
    uint8_t button;
    if (tokens_parse_button(word, &pad, &button)) {
        controls->pads[pad] |= button;
        return true;
    }
    bytes_t name;
    bytes_t value;
    bool has_value = text_split(word, '=', &name, &value);
    if (has_value && text_is_word(name, "mouse")) {
        return parse_mouse(value, controls, problem);
    }
    if (has_value && text_is_word(name, "key")) {
        return parse_key(value, controls, problem);
    }
    uint8_t mouse_button = bit_named(word, mouse_names);
    uint8_t modifier = bit_named(word, modifier_names);
    controls->mouse_buttons |= mouse_button;
    controls->modifiers |= modifier;
    bool is_restart = text_is_word(word, restart_name);
    controls->restart |= is_restart;
    if (mouse_button || modifier || is_restart) {
        return true;
    }
    nearest_t nearest = {.typed = shortened(word)};
    offer_all(&nearest, button_names, COUNT_OF(button_names));
    offer_all(&nearest, mouse_names, COUNT_OF(mouse_names));
    offer_all(&nearest, modifier_names, COUNT_OF(modifier_names));
    nearest_offer(&nearest, bytes_of_text(restart_name));
    return unknown("token", &nearest,
                   "the tokens are a b start select up down left right (after p2: to p4: for other "
                   "pads), lmb rmb mmb, shift ctrl alt, mouse=X,Y, key=NAME and restart",
                   problem);
}

bool tokens_parse(bytes_t text, controls_t *controls, problem_t *problem)
{
    controls_t parsed = {
        .has_mouse = controls->has_mouse,
        .mouse_x = controls->mouse_x,
        .mouse_y = controls->mouse_y,
    };
    for (bytes_t word; text_take_word(&text, &word);) {
        if (!parse_word(word, &parsed, problem)) {
            return false;
        }
    }
    *controls = parsed;
    return true;
}

static void format_bits(uint8_t bits, const char *prefix, const char *const *names, buffer_t *text)
{
    for (size_t i = 0; names[i]; i++) {
        if (bits >> i & 1) {
            buffer_format(text, " %s%s", prefix, names[i]);
        }
    }
}

void tokens_format(const controls_t *controls, const controls_t *before, buffer_t *text)
{
    static const char *const prefixes[PAD_COUNT] = {"", "p2:", "p3:", "p4:"};
    for (size_t pad = 0; pad < PAD_COUNT; pad++) {
        format_bits(controls->pads[pad], prefixes[pad], button_names, text);
    }
    if (controls->has_mouse && (!before->has_mouse || controls->mouse_x != before->mouse_x ||
                                controls->mouse_y != before->mouse_y)) {
        buffer_format(text, " mouse=%d,%d", controls->mouse_x, controls->mouse_y);
    }
    format_bits(controls->mouse_buttons, "", mouse_names, text);
    format_bits(controls->modifiers, "", modifier_names, text);
    if (controls->key) {
        char name[KEY_NAME_SIZE];
        buffer_format(text, " key=%s", key_name(controls->key, name));
    }
    if (controls->restart) {
        buffer_format(text, " %s", restart_name);
    }
}
