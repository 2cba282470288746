/* What JavaScript's operators make of the values of an expression. */
#pragma once

#include "wat/literals.h"

typedef enum {
    OPERATOR_EITHER,
    OPERATOR_BOTH,
    OPERATOR_SAME,
    OPERATOR_NOT_SAME,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_LESS,
    OPERATOR_AT_MOST,
    OPERATOR_GREATER,
    OPERATOR_AT_LEAST,
    OPERATOR_POWER,
    OPERATOR_MINIMUM,
    OPERATOR_MAXIMUM,
    OPERATOR_SHIFT_UNSIGNED,
    /* The rest have a meaning for 64-bit integers too. */
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_OR,
    OPERATOR_XOR,
    OPERATOR_AND,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
} wat_operator_t;

typedef enum { JS_NUMBER, JS_BOOLEAN, JS_STRING } js_type_t;

typedef struct {
    js_type_t type;
    double number; /* NaN for a string */
    size_t start;  /* of its place on the stack */
    wat_characters_t characters;
} js_value_t;

/* Empty when zeroed. */
typedef struct {
    /* The bytes of the strings that are in hand, in order. Those of the latest value come last, so
     * joining two strings moves nothing. */
    buffer_t stack;
    bool has_misused_string; /* in a way that JavaScript allows but nobody means */
    bool has_lost_bits;      /* to an operator that has only 32 */
} js_t;

js_value_t js_number(const js_t *js, double number);
bool js_is_true(js_value_t value);

/* These take the latest values, and leave the result in the first. */
void js_apply(js_t *js, wat_operator_t which, js_value_t *left, js_value_t right);
void js_choose(js_t *js, bool wants_right, js_value_t *left, js_value_t right);
void js_make_number(js_t *js, js_value_t *value);
void js_make_boolean(js_t *js, js_value_t *value, bool truth);

/* With as few digits as read back the same. */
void js_add_number(buffer_t *out, double number);
