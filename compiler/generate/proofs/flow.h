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

/* Whether it may give a computed NaN whose bits could be seen, as when it is stored, rather than
 * only used in more arithmetic. Such a result has to be made canonical. */
typedef enum { NAN_HIDDEN, NAN_SHOWN, NAN_ONLY_STORED } nan_fate_t;
nan_fate_t *flow_find_nan_fates(const flow_function_t *function);

/* `is_root` if anything but a direct call can reach it. */
nan_contract_t flow_find_contract(const flow_function_t *function, bool is_root);

/* Whether a select gives its first float just when that is the lesser of its two, or the greater.
 */
typedef enum { CLAMP_NONE, CLAMP_TO_LESSER, CLAMP_TO_GREATER } clamp_t;
clamp_t flow_find_clamp(const code_t *code, size_t select);

/* An i32 as a constant added to a *root*, a value that is not known. A root is named by the
 * position that made it, or else by a number past those. */
typedef struct {
    uint32_t root; /* NO_INDEX if it is only the constant */
    uint32_t constant;
} place_t;

enum { FURTHEST_SHIFT = 1 << 30, MOST_HELD_STORES = 4 };

typedef struct {
    place_t address;
    uint32_t shift;  /* this much may be moved from its address to its offset */
    bool is_inside;  /* it cannot trap, and so a load needs no pin */
    bool is_covered; /* nor can this, because an earlier access would have */
    /* It loads 64 bits of which half have just been stored. A processor waits a long time for such
     * a load, but not for the two halves. */
    bool is_stalled;
    enum { HELD_NOT, HELD_FOR_LATER, HELD_LAST } held; /* a store, among some made together */
} access_t;

typedef struct {
    const code_t *code;
    access_t *items; /* by instruction */
} flow_accesses_t;

/* Each of these fills in some fields of the accesses, and may need those of the ones before. */
void flow_find_addresses(const flow_accesses_t *accesses);
void flow_find_safe_accesses(const flow_accesses_t *accesses, uint64_t memory_size);
/* The values of these stores become hidden, since they will be made canonical together. */
void flow_find_held_stores(const flow_accesses_t *accesses, nan_fate_t *fates);
/* `may_shift` only if memory will always end FURTHEST_SHIFT or more below 4 GiB. */
void flow_find_covered_accesses(const flow_accesses_t *accesses, bool may_shift);
void flow_find_stalled_loads(const flow_accesses_t *accesses);

/* From the root of its address. */
static inline uint32_t first_byte(const flow_accesses_t *accesses, uint32_t position)
{
    return accesses->items[position].address.constant +
           (uint32_t)accesses->code->instructions.items[position].value;
}

/* It is no branch or call, and cannot trap except by an access. */
static inline bool only_accesses_trap(const instruction_t *step)
{
    const opcode_t *row = opcode(step->op);
    return row->access_size || (row->takes && !row->may_trap) ||
           (step->op >= OP_DROP && step->op <= OP_GLOBAL_SET) ||
           (step->op >= OP_I32_CONST && step->op <= OP_F64_CONST) || step->op == OP_V128_CONST ||
           step->op == OP_SHUFFLE;
}
