/* The values that an author has named with --track and --maximise. */
#pragma once

#include "base/alloc.h"
#include "timeline/values.h"

/* Empty when zeroed. */
typedef struct {
    ARRAY_OF(value_t) tracked;
    struct place_slot *slots;
    uint32_t place_count; /* the combinations of those values that have been seen */

    bool maximises;
    value_t maximised;
    reading_t best; /* absent until it has been a number */
    reading_t reading;
} hints_t;

/* The spellings must outlive the hints. `maximised` may be NULL. */
MUST_USE bool hints_bind(hints_t *hints, const cart_t *cart, const strings_t *tracked,
                         const char *maximised, problem_t *problem);
/* Counted from 1, so a new one's is the new `place_count`. 0 with no values, or too many places. */
uint32_t hints_find_place(hints_t *hints, game_t *game);
/* Whether the value to maximise is higher than it has ever been. */
bool hints_beat_best(hints_t *hints, game_t *game);
void hints_free(hints_t *hints);
