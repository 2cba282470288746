#include "player/window/sources.h"

#include "base/nearest.h"
#include "base/text.h"

/* By position, since makers disagree about which button is A. */
static const char *const button_names[SOURCE_COUNT - SOURCE_FIRST_BUTTON] = {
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
    [SDL_SCANCODE_BACKSPACE] = 8,
    [SDL_SCANCODE_TAB] = 9,
    [SDL_SCANCODE_CLEAR] = 12,
    [SDL_SCANCODE_KP_CLEAR] = 12,
    [SDL_SCANCODE_RETURN] = 13,
    [SDL_SCANCODE_KP_ENTER] = 13,
    [SDL_SCANCODE_ESCAPE] = 27,
    [SDL_SCANCODE_SPACE] = 32,
    [SDL_SCANCODE_PAGEUP] = 33,
    [SDL_SCANCODE_PAGEDOWN] = 34,
    [SDL_SCANCODE_END] = 35,
    [SDL_SCANCODE_HOME] = 36,
    [SDL_SCANCODE_LEFT] = 37,
    [SDL_SCANCODE_UP] = 38,
    [SDL_SCANCODE_RIGHT] = 39,
    [SDL_SCANCODE_DOWN] = 40,
    [SDL_SCANCODE_INSERT] = 45,
    [SDL_SCANCODE_DELETE] = 46,
    [SDL_SCANCODE_0] = 48,
    [SDL_SCANCODE_KP_0] = 96,
    [SDL_SCANCODE_KP_MULTIPLY] = 106,
    [SDL_SCANCODE_KP_PLUS] = 107,
    [SDL_SCANCODE_KP_MINUS] = 109,
    [SDL_SCANCODE_KP_PERIOD] = 110,
    [SDL_SCANCODE_KP_DIVIDE] = 111,
    [SDL_SCANCODE_SEMICOLON] = 186,
    [SDL_SCANCODE_EQUALS] = 187,
    [SDL_SCANCODE_COMMA] = 188,
    [SDL_SCANCODE_MINUS] = 189,
    [SDL_SCANCODE_PERIOD] = 190,
    [SDL_SCANCODE_SLASH] = 191,
    [SDL_SCANCODE_GRAVE] = 192,
    [SDL_SCANCODE_LEFTBRACKET] = 219,
    [SDL_SCANCODE_BACKSLASH] = 220,
    [SDL_SCANCODE_RIGHTBRACKET] = 221,
    [SDL_SCANCODE_APOSTROPHE] = 222,
};

static const struct {
    SDL_Scancode first;
    SDL_Scancode last;
    uint8_t code;
} code_runs[] = {
    {SDL_SCANCODE_1, SDL_SCANCODE_9, '1'},
    {SDL_SCANCODE_KP_1, SDL_SCANCODE_KP_9, 97},
    {SDL_SCANCODE_F1, SDL_SCANCODE_F12, 112},
};

uint8_t source_typed_key(SDL_Keysym key)
{
    if (key.sym >= SDLK_a && key.sym <= SDLK_z) {
        return (uint8_t)('A' + key.sym - SDLK_a);
    }
    if (key.sym == SDLK_PERIOD || key.sym == SDLK_SLASH) {
        return codes_by_position[key.sym == SDLK_PERIOD ? SDL_SCANCODE_PERIOD : SDL_SCANCODE_SLASH];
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
