/* Evaluates constant expressions. Every global that one can read is itself constant, so all their
 * values are known before the game runs, and so are the objects that they make. */
#pragma once

#include "game/program.h"
#include "wasm/code.h"

typedef struct {
    uint64_t bits[2];
} constant_t;

/* Of the module that has been begun. `code` is scratch space. Objects go to `program->objects`. */
constant_t constant_evaluate(program_t *program, code_t *code, cursor_t *in, type_t type);
