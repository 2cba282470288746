#include "player/window/sources.h"

#include "base/nearest.h"
#include "base/text.h"
#include "consoles/keys.h"

/* By position, since makers disagree about which button is A. */
static const char *const button_names[SOURCE_BUTTON_COUNT] = {
    "button:south", "button:east", "button:west",  "button:north", "button:back", "button:guide",
    "button:start", "button:l3",   "button:r3",    "button:l1",    "button:r1",   "button:up",
    "button:down",  "button:left", "button:right", "button:l2",    "button:r2",
};

static const struct {
    const char *name;
    int source;
} other_names[] = {
    {"Enter", SDL_SCANCODE_RETURN},  {"Esc", SDL_SCANCODE_ESCAPE},   {"Comma", SDL_SCANCODE_COMMA},
    {"Period", SDL_SCANCODE_PERIOD}, {"Shift", SDL_SCANCODE_LSHIFT}, {"Ctrl", SDL_SCANCODE_LCTRL},
    {"Alt", SDL_SCANCODE_LALT},
};

const char *source_name(int source)
{
    return source_is_key(source) ? SDL_GetScancodeName((SDL_Scancode)source)
                                 : button_names[source - SOURCE_FIRST_BUTTON];
}

/* Ignores letter case and spacing. */
static bool is_named(bytes_t text, const char *name)
{
    for (bytes_t word; text_take_word(&text, &word);) {
        for (size_t i = 0; i < word.size; i++) {
            name += *name == ' ';
            if (!*name || SDL_tolower(word.data[i]) != SDL_tolower(*name++)) {
                return false;
            }
        }
    }
    return !*name;
}

static bytes_t without_comma(bytes_t text)
{
    text.size -= text.size > 1 && text.data[text.size - 1] == ',';
    return text;
}

static bool find(bytes_t text, int *source)
{
    for (*source = 0; *source < SOURCE_COUNT; ++*source) {
        if (is_named(text, source_name(*source))) {
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(other_names); i++) {
        *source = other_names[i].source;
        if (is_named(text, other_names[i].name)) {
            return true;
        }
    }
    return false;
}

static bool fail_to_find(bytes_t word, problem_t *problem)
{
    nearest_t nearest = {.typed = word};
    for (int source = 0; source < SOURCE_COUNT; source++) {
        nearest_offer(&nearest, bytes_of_text(source_name(source)));
    }
    if (nearest.best.size && nearest_is_close(&nearest)) {
        return FAIL(problem, STATUS_BAD_INPUT, "there is no key '%.*s'; did you mean '%.*s'?",
                    BYTES_ARGS(word), BYTES_ARGS(nearest.best));
    }
    return FAIL(problem, STATUS_BAD_INPUT, "there is no key '%.*s'", BYTES_ARGS(word));
}

bool source_take(bytes_t *names, int *source, problem_t *problem)
{
    bytes_t word = {0};
    bytes_t next;
    text_take_word(names, &word);
    if (text_is_word(word, "or") && names->size) { /* as the list of keys joins them */
        text_take_word(names, &word);
    }
    /* "Left Shift" is one key, but "F 1" is two. */
    bytes_t rest = *names;
    if (word.size > 2 && text_take_word(&rest, &next) &&
        find(without_comma((bytes_t){word.data, (size_t)(next.data + next.size - word.data)}),
             source)) {
        *names = rest;
        return true;
    }
    return find(without_comma(word), source) || fail_to_find(without_comma(word), problem);
}

static const uint8_t codes_by_position[SDL_NUM_SCANCODES] = {
    [SDL_SCANCODE_BACKSPACE] = KEY_BACKSPACE,
    [SDL_SCANCODE_TAB] = KEY_TAB,
    [SDL_SCANCODE_CLEAR] = KEY_CLEAR,
    [SDL_SCANCODE_KP_CLEAR] = KEY_CLEAR,
    [SDL_SCANCODE_RETURN] = KEY_ENTER,
    [SDL_SCANCODE_KP_ENTER] = KEY_ENTER,
    [SDL_SCANCODE_ESCAPE] = KEY_ESCAPE,
    [SDL_SCANCODE_SPACE] = KEY_SPACE,
    [SDL_SCANCODE_PAGEUP] = KEY_PAGE_UP,
    [SDL_SCANCODE_PAGEDOWN] = KEY_PAGE_DOWN,
    [SDL_SCANCODE_END] = KEY_END,
    [SDL_SCANCODE_HOME] = KEY_HOME,
    [SDL_SCANCODE_LEFT] = KEY_LEFT,
    [SDL_SCANCODE_UP] = KEY_UP,
    [SDL_SCANCODE_RIGHT] = KEY_RIGHT,
    [SDL_SCANCODE_DOWN] = KEY_DOWN,
    [SDL_SCANCODE_INSERT] = KEY_INSERT,
    [SDL_SCANCODE_DELETE] = KEY_DELETE,
    [SDL_SCANCODE_0] = '0',
    [SDL_SCANCODE_KP_0] = KEY_NUMPAD_0,
    [SDL_SCANCODE_KP_MULTIPLY] = KEY_MULTIPLY,
    [SDL_SCANCODE_KP_PLUS] = KEY_ADD,
    [SDL_SCANCODE_KP_MINUS] = KEY_SUBTRACT,
    [SDL_SCANCODE_KP_PERIOD] = KEY_DECIMAL,
    [SDL_SCANCODE_KP_DIVIDE] = KEY_DIVIDE,
    [SDL_SCANCODE_SEMICOLON] = KEY_SEMICOLON,
    [SDL_SCANCODE_EQUALS] = KEY_EQUAL,
    [SDL_SCANCODE_COMMA] = KEY_COMMA,
    [SDL_SCANCODE_MINUS] = KEY_MINUS,
    [SDL_SCANCODE_PERIOD] = KEY_PERIOD,
    [SDL_SCANCODE_SLASH] = KEY_SLASH,
    [SDL_SCANCODE_GRAVE] = KEY_BACKQUOTE,
    [SDL_SCANCODE_LEFTBRACKET] = KEY_BRACKET_LEFT,
    [SDL_SCANCODE_BACKSLASH] = KEY_BACKSLASH,
    [SDL_SCANCODE_RIGHTBRACKET] = KEY_BRACKET_RIGHT,
    [SDL_SCANCODE_APOSTROPHE] = KEY_QUOTE,
};

static const struct {
    SDL_Scancode first;
    SDL_Scancode last;
    uint8_t code;
} code_runs[] = {
    {SDL_SCANCODE_1, SDL_SCANCODE_9, '1'},
    {SDL_SCANCODE_KP_1, SDL_SCANCODE_KP_9, KEY_NUMPAD_0 + 1},
    {SDL_SCANCODE_F1, SDL_SCANCODE_F12, KEY_F0 + 1},
};

uint8_t source_typed_key(SDL_Keysym key)
{
    if (key.sym >= SDLK_a && key.sym <= SDLK_z) {
        return (uint8_t)('A' + key.sym - SDLK_a);
    }
    if (key.sym == SDLK_PERIOD || key.sym == SDLK_SLASH) {
        return key.sym == SDLK_PERIOD ? KEY_PERIOD : KEY_SLASH;
    }
    /* A layout with another alphabet types the Latin letter of that position. */
    if (key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z) {
        return key.sym > SDLK_DELETE ? (uint8_t)('A' + key.scancode - SDL_SCANCODE_A) : 0;
    }
    for (size_t i = 0; i < COUNT_OF(code_runs); i++) {
        if (key.scancode >= code_runs[i].first && key.scancode <= code_runs[i].last) {
            return (uint8_t)(code_runs[i].code + key.scancode - code_runs[i].first);
        }
    }
    return codes_by_position[key.scancode];
}
