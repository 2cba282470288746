/* The numbers and quoted text of expressions. Each function takes one from the start of the text.
 */
#pragma once

#include "base/bytes.h"

typedef struct {
    bool is_float;
    uint64_t integer;
    double number; /* the nearest, whichever kind it is */
} wat_numeral_t;

/* `digits` receives it as it is written, less any underscores. */
MUST_USE bool wat_take_numeral(bytes_t *text, wat_numeral_t *numeral, buffer_t *digits,
                               problem_t *problem);

typedef struct {
    size_t length; /* in characters */
    uint32_t last; /* the code of the last one */
} wat_characters_t;

/* Appends its bytes. */
MUST_USE bool wat_take_literal(bytes_t *text, wat_characters_t *characters, buffer_t *bytes,
                               problem_t *problem);
