/* The counters of a build that measures coverage. They are numbered on the original module, so they
 * are the same under every compiler.
 *
 * A *block* is a run of instructions that is entered only at its start. Each has a counter, and so
 * does each way out of a branch. */
#pragma once

#include "game/program.h"
#include "wasm/code.h"

typedef struct {
    uint32_t block; /* the counter of the one that it is in; NO_INDEX if it only gives structure */
    bool begins_block;  /* false for the first, which begins with the function */
    uint32_t way_count; /* of a branch, whose counters follow on from `first_way`; otherwise 0 */
    uint32_t first_way;
} counted_t;

/* By instruction. The function's first counter, which is of its entry, is `*next`; that is moved
 * on past its last. The caller frees the result. */
counted_t *counters_assign(const code_t *code, uint32_t *next);

/* The first counter of each function, by its number, and then how many there are in all. */
uint32_t *counters_lay_out(const program_t *program);
