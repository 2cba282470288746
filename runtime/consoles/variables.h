/* A cart's variables by name, as a game with development tools carries them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    VARIABLE_SIGNED,
    VARIABLE_UNSIGNED, /* also a pointer */
    VARIABLE_FLOAT,
    VARIABLE_BOOLEAN,
    VARIABLE_ARRAY,
    VARIABLE_RECORD, /* its members may overlap */
} variable_kind_t;

typedef struct cart_variable cart_variable_t;

typedef struct cart_type {
    variable_kind_t kind;
    uint32_t size;
    const struct cart_type *element; /* of an array */
    const cart_variable_t *members;  /* of a record; ends with a NULL name */
} cart_type_t;

typedef enum {
    HOME_MEMORY, /* `place` is an address, or a member's offset */
    HOME_SLOT,   /* a mutable global: `place` is its slot */
    HOME_CODE,   /* a constant global: `place` is its bits */
} variable_home_t;

struct cart_variable {
    const char *name; /* empty for a member whose own members count as its record's */
    const cart_type_t *type;
    uint64_t place;
    variable_home_t home;
    uint32_t memory; /* of its module */
};
