/* Where in a function a guarantee can be kept at no cost. Neither analysis changes a result. */
#pragma once

#include "wasm/code.h"

/* For each instruction, whether the bits of a NaN that it gives could ever be seen, as when it is
 * stored or passed on, rather than only used in more arithmetic. For a local.get, it is whether the
 * value has yet to be made canonical. The caller frees the array. */
bool *flow_find_visible_nans(const code_t *code, size_t parameter_count);

/* For each instruction, whether it is an access that always falls within that many bytes. Such a
 * load cannot trap, and so needs no pin. */
bool *flow_find_safe_accesses(const code_t *code, uint64_t memory_size);
