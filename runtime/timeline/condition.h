/* A condition on values, such as `level == 2 and hero.gold + 1 > best`. */
#pragma once

#include "base/alloc.h"
#include "timeline/values.h"

typedef struct {
    int operation;
    bytes_t spelling; /* of a value */
    value_t value;
    reading_t reading; /* a constant; or what a value or an operation gave last */
    size_t operands[2];
} condition_term_t;

/* Each term follows its operands. Empty when zeroed. */
typedef ARRAY_OF(condition_term_t) condition_t;

/* Takes a condition, up to any comment. The text must outlive it. Free it even after a failure. */
MUST_USE bool condition_parse(condition_t *condition, bytes_t *text, problem_t *problem);
/* Finds its values in this build of the cart. */
MUST_USE bool condition_bind(condition_t *condition, const cart_t *cart, problem_t *problem);
void condition_free(condition_t *condition);

/* What it comes to, which may be any number or text. That lasts until it is next tried. */
const reading_t *condition_evaluate(condition_t *condition, game_t *game);
/* False too if it needs a value that is missing, or compares a number with text. */
bool condition_holds(condition_t *condition, game_t *game);
/* Appends what its values were when it was last tried, as in "level is 1, best is 7". */
void condition_describe_values(const condition_t *condition, buffer_t *text);
