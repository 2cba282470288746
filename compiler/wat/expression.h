/* The expressions in macro commands. Integers have 64 bits, and wrap. */
#pragma once

#include "wat/names.h"

enum { WAT_NESTING_LIMIT = 64 };

typedef enum {
    WAT_INTEGER,
    WAT_CHARACTER, /* a string of one character, which may serve as an integer */
    WAT_STRING,
    WAT_FLOAT,
} wat_value_kind_t;

typedef struct {
    wat_value_kind_t kind;
    int64_t integer; /* a character's code; a float's sign, 1 or -1 */
} wat_value_t;

/* `literal` receives the bytes of a string or character, or the digits of a float. */
MUST_USE bool wat_evaluate(bytes_t expression, const wat_names_t *constants, wat_value_t *value,
                           buffer_t *literal, problem_t *problem);
