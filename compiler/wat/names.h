/* A table from names to numbers. */
#pragma once

#include "wasm/name_set.h"

/* Empty when zeroed. */
typedef struct {
    name_set_t set;
    ARRAY_OF(int64_t) values;
} wat_names_t;

/* Replaces any earlier value. */
void wat_names_set(wat_names_t *names, bytes_t name, int64_t value);
/* `value` may be NULL. */
bool wat_names_find(const wat_names_t *names, bytes_t name, int64_t *value);
/* wat_names_find, or else a problem that says what `kind` of name it is and suggests another. */
MUST_USE bool wat_names_require(const wat_names_t *names, const char *kind, bytes_t name,
                                int64_t *value, problem_t *problem);
void wat_names_clear(wat_names_t *names);
