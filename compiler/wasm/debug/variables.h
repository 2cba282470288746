/* A module's static variables and their types, from its DWARF. */
#pragma once

#include "consoles/variables.h"
#include "wasm/module.h"

/* A static variable, or a member of a record. */
typedef struct {
    bytes_t name;   /* may be empty, or the same as another's */
    uint32_t place; /* its address, or its offset */
    uint32_t type;
} variable_t;

typedef ARRAY_OF(variable_t) variable_list_t;

typedef struct {
    variable_kind_t kind;
    uint32_t size;           /* never 0; a number's is 1, 2, 4 or 8 */
    uint32_t element;        /* the type of an array's */
    variable_list_t members; /* by rising place, and all within its size */
} variable_type_t;

typedef struct {
    ARRAY_OF(variable_type_t) types; /* each after those that it is made of */
    variable_list_t statics;         /* by rising place */
} variables_t;

/* Empty without DWARF. What has a type that cannot be described is left out. */
variables_t variables_read(const module_t *module);
void variables_free(variables_t *variables);
