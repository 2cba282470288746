/* A function's body, or a constant expression, decoded and validated.
 *
 * *Simplified* code is what generate/features/simplify.h makes of a body. It may have cartc's own
 * instructions, and its types are right only as far as their letters go. */
#pragma once

#include "wasm/cursor.h"
#include "wasm/module.h"
#include "wasm/opcodes.h"

typedef struct {
    uint16_t op;
    uint8_t lane;
    char type;      /* of the one value that it gives, or 0 */
    uint32_t index; /* the first index; a block's signature or NO_INDEX; a br_table's first label */
    /* A constant's bits, an offset, a second index, a br_table's label count, the heap type of a
     * cast, or a try_table's first catch. For br_on_cast, the bytes that its last heap type takes.
     */
    uint64_t value;
    bytes_t encoding;
    /* Instructions, by position. NO_INDEX is a value that passes by some other way, such as a
     * br_table. The single result of a block is made by its end. */
    uint32_t operands[2];  /* those that made its first two operands */
    uint32_t user;         /* the one that takes its result */
    uint32_t place;        /* among that one's operands */
    uint32_t site;         /* its offset in the function's original body */
    uint32_t stack_height; /* the values of its own block that it finds there */
    bool is_added;         /* by simplifying, so it costs no fuel and is not counted */
    bool may_be_null;      /* its first operand; or for br_on_cast, the type that it casts to */
    uint16_t memory_op;    /* what an OP_OTHER_MEMORY does */
    uint8_t memories[2];   /* the one that it names, and the source of a copy */
} instruction_t;

/* A clause of a try_table. */
typedef struct {
    uint32_t tag; /* NO_INDEX if it catches all */
    uint32_t label;
    bool gives_reference;
    bool ends_list; /* and is no clause itself */
} catch_t;

static inline bool names_local(const instruction_t *step)
{
    return step->op >= OP_LOCAL_GET && step->op <= OP_LOCAL_TEE;
}

static inline bool sets_local(const instruction_t *step)
{
    return step->op == OP_LOCAL_SET || step->op == OP_LOCAL_TEE;
}

static inline bool opens_block(const instruction_t *step)
{
    return step->op >= OP_BLOCK && step->op <= OP_IF;
}

/* Of a plain branch; 0 for anything else. */
static inline size_t label_count(const instruction_t *step)
{
    return step->op == OP_BR_TABLE ? step->value : step->op == OP_BR || step->op == OP_BR_IF;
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
    ARRAY_OF(catch_t) catches;
    buffer_t locals; /* the types of the parameters, then of the locals */
    /* Its parameters and locals, and the most values on its stack, before any simplifying. */
    uint32_t value_count;
    bool uses_simd;
    bool needs_heap;
    buffer_t simplified; /* the body, if it is not the module's own */
    struct decoder_stacks *stacks;
} code_t;

static inline uint32_t label_at(const code_t *code, const instruction_t *step, size_t index)
{
    return step->op == OP_BR_TABLE ? code->labels.items[step->index + index] : step->index;
}

/* The cursor covers exactly the body, and receives any fault. */
void code_decode(code_t *code, const module_t *module, uint32_t function, cursor_t *in);
/* Decodes `code->simplified`. */
void code_decode_simplified(code_t *code, const module_t *module, uint32_t function);
void code_decode_constant(code_t *code, const module_t *module, cursor_t *in, type_t type);
void code_free(code_t *code);

/* For a module that has been read, and so is valid. */
static inline void code_decode_valid(code_t *code, const module_t *module, uint32_t function)
{
    cursor_t in = cursor_over(module->items[ITEM_FUNCTION].items[function].code);
    code_decode(code, module, function, &in);
}
