#include "player/explore/inventor.h"

#include "base/json.h"
#include "base/text.h"
#include "consoles/cells.h"
#include "consoles/commands.h"
#include "consoles/exploring.h"
#include "consoles/keys.h"

enum { MOST_WORDS = 4096, WORDS_LAST = 32, LONGEST_LIST = 6, LEGS_TO_A_RESTART = 2048 };

static uint32_t below(inventor_t *inventor, uint64_t count)
{
    return pcg32_below(inventor->random, count);
}

#define ANY_OF(inventor, array) ((array)[below(inventor, COUNT_OF(array))])

static void measure_screen(inventor_t *inventor, const game_t *game)
{
    if (game->console->cells) {
        cell_screen_t screen = game->console->cells->screen(game->state);
        inventor->width = screen.width;
        inventor->height = screen.height;
    } else if (!inventor->width) {
        const canvas_t *canvas = game->console->draw(game->state, 0);
        inventor->width = canvas->width;
        inventor->height = canvas->height;
    }
}

/* A device that the cart does not read does no harm, so each is in use most of the time. */
void inventor_choose_style(inventor_t *inventor, const game_t *game)
{
    static const uint32_t holds[] = {2, 4, 8, 16, 32, 64};
    const console_t *console = game->console;
    inventor->longest_hold = console->pad_count                         ? ANY_OF(inventor, holds)
                             : console->pack_input || console->commands ? 1
                                                                        : 64;
    inventor->uses_mouse = console->reads_mouse && below(inventor, console->reads_keys ? 2 : 4);
    inventor->pad_count = console->pad_count && below(inventor, 2) ? 1 : console->pad_count;
    inventor->rests_pads = inventor->uses_mouse && !below(inventor, 6);
    inventor->is_wild = !below(inventor, 4);
    inventor->heading = (uint8_t)(below(inventor, 2) ? 0 : PAD_UP << below(inventor, 4));
    inventor->held = (controls_t){0};
    if (inventor->uses_mouse) {
        measure_screen(inventor, game);
    }
}

static uint8_t any_button(inventor_t *inventor, uint8_t buttons)
{
    uint8_t one;
    do {
        one = (uint8_t)(1 << below(inventor, 8)) & buttons;
    } while (!one);
    return one;
}

static uint8_t some_buttons(inventor_t *inventor)
{
    uint32_t bits = pcg32_next(inventor->random);
    return (uint8_t)(bits & (bits >> 8 | bits >> 16));
}

static uint8_t invent_pad(inventor_t *inventor, uint8_t held, uint8_t buttons)
{
    static const uint8_t across[] = {0, PAD_LEFT, PAD_RIGHT};
    static const uint8_t along[] = {0, 0, PAD_UP, PAD_DOWN};
    if (inventor->is_wild) {
        return some_buttons(inventor) & buttons;
    }
    uint8_t one = any_button(inventor, buttons);
    switch (below(inventor, 8)) {
    case 0:
        return 0;
    case 1:
    case 2:
    case 3:
        return one;
    case 4:
        return held ^ one;
    default:
        one = below(inventor, 2) ? 0 : (uint8_t)below(inventor, PAD_START);
        one |= ANY_OF(inventor, across);
        return (one | ANY_OF(inventor, along)) & buttons;
    }
}

static int16_t invent_position(inventor_t *inventor, uint32_t size, bool may_leave)
{
    return (int16_t)(may_leave ? below(inventor, 2 * (uint64_t)size) - size / 2
                               : below(inventor, size));
}

static void invent_mouse(inventor_t *inventor, controls_t *held)
{
    static const uint8_t buttons[] = {0,          0,          0,           MOUSE_LEFT,
                                      MOUSE_LEFT, MOUSE_LEFT, MOUSE_RIGHT, MOUSE_MIDDLE};
    if (!held->has_mouse || below(inventor, 4)) {
        bool may_leave = !below(inventor, inventor->is_wild ? 4 : 16);
        held->mouse_x = invent_position(inventor, inventor->width, may_leave);
        held->mouse_y = invent_position(inventor, inventor->height, may_leave);
    }
    held->has_mouse = true;
    held->mouse_buttons = inventor->is_wild
                              ? some_buttons(inventor) & (MOUSE_LEFT | MOUSE_RIGHT | MOUSE_MIDDLE)
                              : ANY_OF(inventor, buttons);
}

static void invent_key(inventor_t *inventor, controls_t *held)
{
    static const uint8_t ranges[][2] = {
        {KEY_LEFT, KEY_DOWN},
        {KEY_LEFT, KEY_DOWN},
        {'A', 'Z'},
        {'A', 'Z'},
        {'0', '9'},
        {KEY_ENTER, KEY_ENTER},
        {KEY_ESCAPE, KEY_ESCAPE},
        {KEY_SPACE, KEY_HOME},
        {KEY_SEMICOLON, KEY_BACKQUOTE},
        {KEY_NUMPAD_0, KEY_NUMPAD_0 + 9},
        {0, UINT8_MAX},
    };
    /* The same key again is how one walks down a corridor. */
    if (held->key && !below(inventor, 3)) {
        return;
    }
    const uint8_t *range = ANY_OF(inventor, ranges);
    held->key = (uint8_t)(range[0] + below(inventor, range[1] - range[0] + 1u));
    held->modifiers = below(inventor, 6)   ? 0
                      : below(inventor, 4) ? MODIFIER_SHIFT
                                           : (uint8_t)below(inventor, 8);
}

static void invent_controls(inventor_t *inventor, const console_t *console)
{
    controls_t *held = &inventor->held;
    for (uint32_t i = 0; i < inventor->pad_count && !inventor->rests_pads; i++) {
        held->pads[i] = invent_pad(inventor, held->pads[i], console->pad_buttons);
    }
    if (inventor->heading && !inventor->rests_pads && below(inventor, 8)) {
        held->pads[0] = (held->pads[0] & (PAD_UP - 1)) | inventor->heading;
    }
    if (inventor->uses_mouse) {
        invent_mouse(inventor, held);
    }
    if (console->reads_keys) {
        invent_key(inventor, held);
    }
    console->pack_input(held, &inventor->input);
}

static void add_word(json_t *words, json_t *word)
{
    if (json_array_size(words) < MOST_WORDS) {
        json_array_append(words, word);
    }
    json_decref(word);
}

static void add_data(json_t *words, json_t *data)
{
    const char *key;
    json_t *value;
    json_object_foreach(data, key, value)
    {
        add_word(words, json_string(key));
        add_data(words, value);
    }
    for (size_t i = 0; i < json_array_size(data); i++) {
        add_data(words, json_array_get(data, i));
    }
    if (json_is_string(data) || json_is_number(data)) {
        add_word(words, json_incref(data));
    }
}

static void add_text(json_t *words, bytes_t text)
{
    for (bytes_t word; text_take_word(&text, &word);) {
        while (word.size > 1 && strchr(".,:;!?", word.data[word.size - 1])) {
            word.size--;
        }
        add_word(words, json_from_text(word));
    }
}

static void learn_words(inventor_t *inventor, const game_t *game)
{
    const console_t *console = game->console;
    json_decref(inventor->commands);
    json_decref(inventor->words);
    inventor->commands = json_array();
    inventor->words = json_pack("[s]", "");
    inventor->words_age = 0;
    console->exploring->list_commands(game->state, inventor->commands);
    json_t *data = json_object();
    console->describe(game->state, data);
    add_data(inventor->words, data);
    json_decref(data);
    add_text(inventor->words, console->commands->said(game->state));
    if (!below(inventor, 4)) {
        buffer_t text = {0};
        console->commands->help(game->state, (bytes_t){0}, &text);
        console->draw_as_text(game->state, 0, &text);
        add_text(inventor->words, buffer_bytes(&text));
        buffer_free(&text);
    }
}

static json_t *any_item(inventor_t *inventor, const json_t *array)
{
    return json_array_get(array, below(inventor, json_array_size(array)));
}

static json_t *invent_like(inventor_t *inventor, const json_t *example)
{
    static const json_int_t edges[] = {-1,        255,       256,       65536,
                                       INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN};
    if (json_is_array(example)) {
        json_t *list = json_array();
        for (uint32_t left = below(inventor, LONGEST_LIST + 1); left; left--) {
            json_array_append_new(list, invent_like(inventor, json_array_get(example, 0)));
        }
        return list;
    }
    for (int tries = json_is_string(example) ? 16 : (int)below(inventor, 2); tries; tries--) {
        json_t *word = any_item(inventor, inventor->words);
        if (json_typeof(word) == json_typeof(example)) {
            return json_incref(word);
        }
    }
    json_int_t number = below(inventor, 16) ? random_scale(inventor->random, 7) - below(inventor, 2)
                                            : ANY_OF(inventor, edges);
    return json_is_string(example)    ? json_string("")
           : json_is_integer(example) ? json_integer(number)
                                      : json_real((double)number / (1 << below(inventor, 4)));
}

static void invent_command(inventor_t *inventor, const game_t *game)
{
    if (!inventor->words || ++inventor->words_age > WORDS_LAST) {
        learn_words(inventor, game);
    }
    json_t *command = any_item(inventor, inventor->commands);
    json_t *arguments = json_object();
    const char *name;
    json_t *example;
    json_object_foreach(json_array_get(command, 1), name, example)
    {
        if (below(inventor, 16)) { /* a cart must cope with a missing one */
            json_object_set_new(arguments, name, invent_like(inventor, example));
        }
    }
    problem_t ignored;
    if (command &&
        !game->console->commands->pack(game->state, json_to_text(json_array_get(command, 0)),
                                       arguments, &inventor->input, &ignored)) {
        buffer_truncate(&inventor->input, 0);
    }
    json_decref(arguments);
}

uint32_t inventor_next(inventor_t *inventor, const game_t *game, frame_t *frame)
{
    const console_t *console = game->console;
    buffer_truncate(&inventor->input, 0);
    /* Only a saved game outlasts a restart. */
    bool is_restart = game->saved_game.size && !below(inventor, LEGS_TO_A_RESTART);
    if (!is_restart && console->commands) {
        invent_command(inventor, game);
    } else if (!is_restart && console->pack_input) {
        invent_controls(inventor, console);
    }
    *frame = (frame_t){.is_restart = is_restart, .input = buffer_bytes(&inventor->input)};
    return 1 + below(inventor, inventor->longest_hold);
}

void inventor_follow(inventor_t *inventor, const console_t *console, const frame_t *frame)
{
    inventor->held = (controls_t){0};
    if (console->unpack_input && !frame->is_restart) {
        console->unpack_input(frame->input, &inventor->held);
    }
    uint8_t direction = inventor->held.pads[0] & (uint8_t) ~(PAD_UP - 1);
    inventor->heading = inventor->heading && below(inventor, 4) ? direction : inventor->heading;
}

void inventor_vary(inventor_t *inventor, const game_t *game, frame_t *frame)
{
    const console_t *console = game->console;
    if (!console->pad_count) {
        inventor_next(inventor, game, frame);
        return;
    }
    uint8_t actions = console->pad_buttons & (PAD_A | PAD_B);
    inventor->held.pads[0] ^=
        any_button(inventor, below(inventor, 2) ? actions : console->pad_buttons);
    buffer_truncate(&inventor->input, 0);
    console->pack_input(&inventor->held, &inventor->input);
    *frame = (frame_t){.input = buffer_bytes(&inventor->input)};
}

frame_t inventor_idle(inventor_t *inventor, const console_t *console)
{
    buffer_truncate(&inventor->input, 0);
    if (console->pack_input) {
        console->pack_input(&(controls_t){0}, &inventor->input);
    }
    return (frame_t){.input = buffer_bytes(&inventor->input)};
}

void inventor_free(inventor_t *inventor)
{
    json_decref(inventor->commands);
    json_decref(inventor->words);
    buffer_free(&inventor->input);
}
