/* Rewrites the control flow of exceptions and of references as plain blocks and branches. So the
 * proofs, the counters and the lowering see every way through a function, and know only those.
 *
 * A throw *raises* an exception, by storing it. It then branches to the nearest handler, and so
 * does each call after which one is found raised. A function's last handler returns zeros. */
#pragma once

#include "game/program.h"
#include "wasm/code.h"

/* One of the program's own functions. Each instruction of its body becomes one that has its site
 * and its fuel, and perhaps some added ones. */
void decode_simplified(code_t *code, const program_t *program, uint32_t function);
