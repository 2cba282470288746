/* Where in a function a guarantee can be kept at no cost. Neither analysis changes a result. */
#pragma once

#include "wasm/code.h"

/* For each instruction, whether the bits of a NaN that it gives could ever be seen, as when it is
 * stored or passed on, rather than only used in more arithmetic. The caller frees the array. */
bool *flow_find_visible_nans(const code_t *code);

/* For each instruction that gives an i32, a number that the result never exceeds. */
uint32_t *flow_find_upper_bounds(const code_t *code);
