#include "player/terminal/typing.h"

#include <ctype.h>

#include "consoles/keys.h"

enum { ESC = 27, CTRL_BRACKET_RIGHT = 29, DEL = 127 };
enum { BACKLOG_LIMIT = 1 << 16, SEQUENCE_LIMIT = 32, PATIENCE_IN_FRAMES = 3 };

/* ESC [ or ESC O, numbers separated by semicolons, and a final character. */
typedef struct {
    uint8_t introducer;
    uint8_t marker; /* before the numbers: < for the mouse, [ on the Linux console */
    unsigned numbers[3];
    uint8_t final;
} sequence_t;

/* As on a US keyboard, but + is the keypad's, which few terminals tell from the other. */
static controls_t decode_punctuation(uint8_t character)
{
    static const uint8_t plain[] = "0123456789;=,-./`[\\]'";
    static const uint8_t shifted[] = ")!@#$%^&*(:+<_>?~{|}\"";
    /* clang-format off */
    static const uint8_t keys[] = {
        '0', '1', '2', '3', '4', '5', '6', '7', '8', '9',
        KEY_SEMICOLON, KEY_EQUAL, KEY_COMMA, KEY_MINUS, KEY_PERIOD, KEY_SLASH, KEY_BACKQUOTE,
        KEY_BRACKET_LEFT, KEY_BACKSLASH, KEY_BRACKET_RIGHT, KEY_QUOTE,
    };
    /* clang-format on */
    if (character == '+') {
        return (controls_t){.key = KEY_ADD};
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (character == plain[i] || character == shifted[i]) {
            uint8_t modifiers = character == plain[i] ? 0 : MODIFIER_SHIFT;
            return (controls_t){.key = keys[i], .modifiers = modifiers};
        }
    }
    return (controls_t){0};
}

static controls_t decode_character(uint8_t character)
{
    if (character == '\n' || character == '\r') {
        return (controls_t){.key = KEY_ENTER};
    }
    if (character == '\b' || character == DEL) {
        return (controls_t){.key = KEY_BACKSPACE};
    }
    if (character == KEY_TAB || character == KEY_ESCAPE || character == KEY_SPACE) {
        return (controls_t){.key = character};
    }
    if (character == CTRL_BRACKET_RIGHT) { /* one of the few keys that never reach a game */
        return (controls_t){.restart = true};
    }
    if (character < ESC) {
        uint8_t key = character ? (uint8_t)('A' + character - 1) : KEY_SPACE;
        return (controls_t){.key = key, .modifiers = MODIFIER_CTRL};
    }
    if (isalpha(character)) {
        uint8_t modifiers = isupper(character) ? MODIFIER_SHIFT : 0;
        return (controls_t){.key = (uint8_t)toupper(character), .modifiers = modifiers};
    }
    return decode_punctuation(character);
}

static uint8_t key_of(const sequence_t *sequence)
{
    /* clang-format off */
    static const uint8_t by_letter[DEL] = {
        ['A'] = KEY_UP,     ['B'] = KEY_DOWN,   ['C'] = KEY_RIGHT,  ['D'] = KEY_LEFT,
        ['E'] = KEY_CLEAR,  ['F'] = KEY_END,    ['H'] = KEY_HOME,   ['Z'] = KEY_TAB,
        ['P'] = KEY_F0 + 1, ['Q'] = KEY_F0 + 2, ['R'] = KEY_F0 + 3, ['S'] = KEY_F0 + 4,
    };
    static const uint8_t by_number[] = {
        [1] = KEY_HOME, KEY_INSERT, KEY_DELETE, KEY_END, KEY_PAGE_UP, KEY_PAGE_DOWN, KEY_HOME, KEY_END,
        [11] = KEY_F0 + 1, KEY_F0 + 2, KEY_F0 + 3, KEY_F0 + 4, KEY_F0 + 5,
        [17] = KEY_F0 + 6, KEY_F0 + 7, KEY_F0 + 8, KEY_F0 + 9, KEY_F0 + 10,
        [23] = KEY_F0 + 11, KEY_F0 + 12,
    };
    /* clang-format on */
    uint8_t final = sequence->final;
    if (sequence->marker) {
        bool is_function_key = sequence->marker == '[' && final >= 'A' && final <= 'E';
        return is_function_key ? (uint8_t)(KEY_F0 + 1 + final - 'A') : 0;
    }
    if (final == '~') {
        return sequence->numbers[0] < COUNT_OF(by_number) ? by_number[sequence->numbers[0]] : 0;
    }
    if (sequence->introducer == 'O' && final >= 'j' && final <= 'y') { /* * + , - . / and digits */
        return (uint8_t)(final < 'p' ? KEY_MULTIPLY + final - 'j' : KEY_NUMPAD_0 + final - 'p');
    }
    return sequence->introducer == 'O' && final == 'M' ? KEY_ENTER : by_letter[final];
}

static uint8_t modifiers_of(unsigned shift_alt_ctrl)
{
    return (uint8_t)((shift_alt_ctrl & 1 ? MODIFIER_SHIFT : 0) |
                     (shift_alt_ctrl & 2 ? MODIFIER_ALT : 0) |
                     (shift_alt_ctrl & 4 ? MODIFIER_CTRL : 0));
}

/* A click lasts one frame, since its release may never be reported. */
static controls_t decode_mouse(const sequence_t *sequence)
{
    static const uint8_t buttons[] = {MOUSE_LEFT, MOUSE_MIDDLE, MOUSE_RIGHT, 0};
    enum { FIRST_MOTION_OR_WHEEL = 32 };
    unsigned code = sequence->numbers[0];
    bool is_press = sequence->final == 'M' && code < FIRST_MOTION_OR_WHEEL;
    return (controls_t){
        .has_mouse = true,
        .mouse_x = (int16_t)((int)sequence->numbers[1] - 1),
        .mouse_y = (int16_t)((int)sequence->numbers[2] - 1),
        .mouse_buttons = is_press ? buttons[code % 4] : 0,
        .modifiers = is_press ? modifiers_of(code / 4) : 0,
    };
}

static controls_t decode_sequence(const sequence_t *sequence)
{
    if (sequence->marker == '<') {
        return decode_mouse(sequence);
    }
    unsigned held = sequence->numbers[1] ? sequence->numbers[1] - 1 : sequence->final == 'Z';
    return (controls_t){.key = key_of(sequence), .modifiers = modifiers_of(held)};
}

/* Its size; or 0 if it is unfinished. One that is malformed has no final character. */
static size_t parse_sequence(bytes_t bytes, sequence_t *sequence)
{
    *sequence = (sequence_t){.introducer = bytes.data[1]};
    size_t count = 0;
    for (size_t i = 2; i < bytes.size; i++) {
        uint8_t byte = bytes.data[i];
        if (byte < ' ' || byte >= DEL || i == SEQUENCE_LIMIT) {
            *sequence = (sequence_t){0};
            return i;
        }
        if (i == 2 && strchr("<=>?[", byte)) {
            sequence->marker = byte;
        } else if (byte >= '@') {
            sequence->final = byte;
            return i + 1;
        } else if (!isdigit(byte)) {
            count++;
        } else if (count < COUNT_OF(sequence->numbers)) {
            unsigned number = sequence->numbers[count] * 10 + byte - '0';
            sequence->numbers[count] = number < INT16_MAX ? number : INT16_MAX;
        }
    }
    return 0;
}

/* The size of the first event; or 0 if more of it may still come. */
static size_t decode(const typing_t *typing, controls_t *event)
{
    bytes_t bytes = {typing->bytes.data + typing->used, typing->bytes.size - typing->used};
    bool can_wait = typing->frames_waited < PATIENCE_IN_FRAMES;
    *event = decode_character(bytes.data[0]);
    if (bytes.data[0] != ESC) {
        return 1;
    }
    if (bytes.size == 1) {
        return can_wait ? 0 : 1;
    }
    if (bytes.data[1] == '[' || bytes.data[1] == 'O') {
        sequence_t sequence;
        size_t size = parse_sequence(bytes, &sequence);
        if (size || can_wait) {
            *event = decode_sequence(&sequence);
            return size;
        }
    }
    /* Alt sends ESC together with the key; Escape and then a key arrive apart. */
    if (bytes.data[1] == ESC || typing->lone_escape == typing->used + 1) {
        return 1;
    }
    *event = decode_character(bytes.data[1]);
    event->modifiers |= MODIFIER_ALT;
    return 2;
}

void typing_add(typing_t *typing, bytes_t bytes)
{
    if (typing->used == typing->bytes.size) {
        buffer_truncate(&typing->bytes, 0);
        typing->used = typing->lone_escape = 0;
    }
    if (bytes.size && typing->bytes.size < BACKLOG_LIMIT) {
        buffer_add_bytes(&typing->bytes, bytes);
        if (bytes.data[bytes.size - 1] == ESC) {
            typing->lone_escape = typing->bytes.size;
        }
    }
}

static bool moves_mouse(const typing_t *typing, const controls_t *event)
{
    return event->has_mouse &&
           (!typing->mouse.has_mouse || event->mouse_x != typing->mouse.mouse_x ||
            event->mouse_y != typing->mouse.mouse_y);
}

controls_t typing_next_frame(typing_t *typing)
{
    bool has_moved = false;
    while (typing->used < typing->bytes.size) {
        controls_t event;
        size_t size = decode(typing, &event);
        if (!size) {
            typing->frames_waited++;
            break;
        }
        if (moves_mouse(typing, &event)) {
            has_moved = true;
            typing->mouse =
                (controls_t){.has_mouse = true, .mouse_x = event.mouse_x, .mouse_y = event.mouse_y};
        }
        bool is_press = event.key || event.mouse_buttons || event.restart;
        if (is_press && has_moved) {
            break; /* the game learns where the mouse is a frame before the press */
        }
        typing->used += size;
        typing->frames_waited = 0;
        if (is_press) {
            controls_t controls = typing->mouse;
            controls.restart = event.restart;
            controls.key = event.key;
            controls.modifiers = event.modifiers;
            controls.mouse_buttons = event.mouse_buttons;
            return controls;
        }
    }
    return typing->mouse;
}

void typing_free(typing_t *typing)
{
    buffer_free(&typing->bytes);
}
