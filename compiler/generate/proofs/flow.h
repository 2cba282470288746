/* Where in a function a guarantee can be kept at no cost. No analysis here changes a result. */
#pragma once

#include "wasm/code.h"

/* What is sure of a float, from the least to the most. */
typedef enum {
    FLOAT_ANY_BITS,
    FLOAT_COMPUTED, /* if it is a NaN, it stands for the canonical one */
    FLOAT_FINITE,
} float_kind_t;

typedef struct {
    float_kind_t kind;
    int exponent; /* a finite one's magnitude is at most 2 to this power */
} float_range_t;

/* What the direct callers of a function may rely on. When zeroed, that is nothing. */
typedef struct {
    uint64_t hidden_parameters; /* the bits of a NaN there never show */
    uint64_t passed_parameters; /* they show only if those of the result do */
    float_range_t result;
    bool leaves_result; /* for the caller to make canonical */
} nan_contract_t;

typedef struct {
    const code_t *code;
    signature_t signature;
    const nan_contract_t *contracts; /* by the numbers of functions */
    const uint32_t *numbers;         /* by their indices in this one's module */
    uint32_t number;
} flow_function_t;

static inline const nan_contract_t *flow_callee(const flow_function_t *function,
                                                const instruction_t *call)
{
    return &function->contracts[function->numbers[call->index]];
}

/* The caller frees the arrays that these return, which are by instruction. */

/* What is sure of each one's result; for the last, of the function's. */
float_range_t *flow_find_float_ranges(const flow_function_t *function);

/* Whether its result has to be made canonical: it may be a computed NaN whose bits could be seen,
 * as when it is stored, rather than only used in more arithmetic. */
bool *flow_find_visible_nans(const flow_function_t *function);

/* Whether it is an access that always falls within that many bytes. Such a load cannot trap, and
 * so needs no pin. */
bool *flow_find_safe_accesses(const code_t *code, uint64_t memory_size);

/* Whether it is an access that cannot trap because an earlier one would have. */
bool *flow_find_covered_accesses(const code_t *code);

/* Whether it loads 64 bits of which half have just been stored. A processor waits a long time for
 * such a load, but not for the two halves. */
bool *flow_find_stalled_loads(const code_t *code);

/* `is_root` if anything but a direct call can reach it. */
nan_contract_t flow_find_contract(const flow_function_t *function, bool is_root);
