/* The expressions in macro commands.
 *
 * A *plain* one has only integers, characters and C's arithmetic and bit operators, and is worked
 * out in 64 bits that wrap. Any other has the value that JavaScript gives it. */
#pragma once

#include "wat/names.h"

enum { WAT_NESTING_LIMIT = 64 };

typedef enum {
    WAT_INTEGER,
    WAT_CHARACTER, /* a string of one character, which may serve as an integer */
    WAT_STRING,
    WAT_FLOAT, /* it may be whole */
} wat_value_kind_t;

typedef struct {
    wat_value_kind_t kind;
    int64_t integer;    /* a character's code; a float's sign, 1 or -1 */
    double original;    /* what JavaScript makes of it; NaN if that is no number */
    bool has_lost_bits; /* to one of JavaScript's operators */
} wat_value_t;

/* `literal` receives the bytes of a string or character, or the digits of a float. With
 * `wants_text`, no expression is plain, so + joins characters. */
MUST_USE bool wat_evaluate(bytes_t expression, const wat_names_t *constants, bool wants_text,
                           wat_value_t *value, buffer_t *literal, problem_t *problem);
