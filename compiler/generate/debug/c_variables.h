/* A module's variables as C types, so that a debugger can print `cart->score`. */
#pragma once

#include "game/program.h"
#include "wasm/debug/variables.h"

/* Defines `cart`, or `cart_MODULE` for any but the last module: a pointer to a struct of the named
 * globals and the static variables. That C must come before any header, whose macros would take the
 * members' names. `setting` gets a statement that aims the pointer, given `base`. */
void c_add_variables(buffer_t *c, buffer_t *setting, const program_t *program, uint32_t module,
                     const variables_t *variables);
