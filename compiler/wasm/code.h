/* A function's body, or a constant expression, decoded and validated. */
#pragma once

#include "wasm/cursor.h"
#include "wasm/module.h"
#include "wasm/opcodes.h"

typedef struct {
    uint16_t op;
    uint8_t lane;
    char type;      /* of the one value that it gives, or 0 */
    uint32_t index; /* the first index; a block's signature or NO_INDEX; a br_table's first label */
    uint64_t value; /* a constant's bits, an offset, a second index, or a br_table's label count */
    bytes_t encoding;
    /* Instructions, by position. NO_INDEX is a value that passes by some other way, such as a
     * br_table. The single result of a block is made by its end. */
    uint32_t operands[2]; /* those that made its first two operands */
    uint32_t user;        /* the one that takes its result */
    uint32_t place;       /* among that one's operands */
} instruction_t;

static inline bool names_local(const instruction_t *step)
{
    return step->op >= OP_LOCAL_GET && step->op <= OP_LOCAL_TEE;
}

static inline bool sets_local(const instruction_t *step)
{
    return step->op == OP_LOCAL_SET || step->op == OP_LOCAL_TEE;
}

/* Whether the code that follows it can be entered from elsewhere. */
static inline bool is_jumped_to(const instruction_t *step)
{
    return step->op == OP_LOOP || step->op == OP_ELSE || step->op == OP_END;
}

/* Empty when zeroed, and reusable. Instructions that cannot be reached are left out. */
typedef struct {
    ARRAY_OF(instruction_t) instructions;
    ARRAY_OF(uint32_t) labels;
    buffer_t locals; /* the types of the parameters, then of the locals */
    uint32_t deepest_stack;
    bool uses_simd;
    struct decoder_stacks *stacks;
} code_t;

/* The cursor covers exactly the body, and receives any fault. */
void code_decode(code_t *code, const module_t *module, uint32_t function, cursor_t *in);
void code_decode_constant(code_t *code, const module_t *module, cursor_t *in, char type);
void code_free(code_t *code);

/* For a module that has been read, and so is valid. */
static inline void code_decode_valid(code_t *code, const module_t *module, uint32_t function)
{
    cursor_t in = cursor_over(module->items[ITEM_FUNCTION].items[function].code);
    code_decode(code, module, function, &in);
}
