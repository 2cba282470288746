/* Where a module's stack ends and its memory begins to be used, as far as can be told. Compilers
 * keep a *shadow stack* in memory, for variables that have addresses. It grows downwards. */
#pragma once

#include "game/program.h"
#include "wasm/code.h"
#include "wasm/debug/variables.h"

typedef struct {
    uint32_t stack_pointer; /* a global, by the module's own index; or NO_INDEX */
    uint32_t stack_end;
    uint32_t first_used_address; /* a store below it is probably through a null pointer */
} memory_layout_t;

/* `console` has the registers, if any, that it keeps in the guest's memory. */
memory_layout_t memory_layout_find(const program_t *program, uint32_t module,
                                   const api_class_t *console, const variables_t *variables);

/* By instruction: whether its result is the stack pointer, moved. The caller frees it. */
bool *memory_layout_find_stack_moves(const memory_layout_t *layout, const code_t *code);
