/* Values: names for things in a game, such as `hero.gold`, `u8@0x19a0` or `data.cities[3].name`.
 * docs/checks.md has the spellings. Reading one never calls the guest. */
#pragma once

#include "timeline/game.h"

/* What a value holds at one moment. Empty when zeroed; free `text`. */
typedef struct {
    enum { READING_ABSENT, READING_INTEGER, READING_FLOAT, READING_TEXT } kind;
    __int128 integer;
    double real;
    buffer_t text; /* for one that is absent, the reason */
} reading_t;

typedef struct {
    enum { VALUE_FRAME, VALUE_SAVES, VALUE_DATA, VALUE_GLOBAL, VALUE_MEMORY } source;
    bytes_t path;                  /* within the game's data */
    const cart_variable_t *global; /* that is the value, or that holds its address; or NULL */
    const cart_type_t *type;
    uint32_t memory;
    uint64_t address;
} value_t;

/* Takes what may be a value's spelling from the start of the text. It is empty if there is none. */
bytes_t value_take_spelling(bytes_t *text);

/* The spelling must outlive the value. An unknown or ambiguous one is status 2. */
MUST_USE bool value_find(const cart_t *cart, bytes_t spelling, value_t *value, problem_t *problem);
void value_read(const value_t *value, game_t *game, reading_t *reading);

/* Appends it, in a form that is safe for a terminal. */
void reading_describe(const reading_t *reading, buffer_t *text);
