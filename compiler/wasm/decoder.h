/* The type checker behind code.h. Each file that takes part calls only those declared before it. */
#pragma once

#include "wasm/code.h"
#include "wasm/read_types.h"

/* The letters of what code that cannot be reached finds on the stack. */
enum { ANY_TYPE = '?', ANY_REFERENCE = '&' };

/* Those of a set's parts, or else just `one`. */
typedef struct {
    const type_t *many;
    type_t one;
    uint32_t count;
} types_t;

static inline type_t types_at(types_t types, size_t position)
{
    return types.many ? types.many[position] : types.one;
}

static inline types_t single_type(type_t type)
{
    return (types_t){.one = type, .count = 1};
}

typedef struct {
    type_t type;
    uint32_t maker;
} operand_t;

typedef struct {
    uint16_t op;
    types_t parameters;
    types_t results;
    size_t height;
    size_t set_count;  /* of the stacks' `set_locals`, when it began */
    uint32_t nesting;  /* the blocks that are open, this one included */
    uint32_t indent;   /* the loops and ifs among those */
    bool has_branched; /* so the rest of it cannot be reached */
    bool is_dead;      /* none of it can be reached */
} block_t;

/* Locals of one type. */
typedef struct {
    uint32_t first;
    type_t type;
} local_run_t;

struct decoder_stacks {
    ARRAY_OF(operand_t) operands;
    ARRAY_OF(block_t) blocks;
    ARRAY_OF(local_run_t) local_runs;
    /* A local that cannot be null must be set before it is read. */
    ARRAY_OF(uint32_t) set_locals;
    bool *is_set; /* NULL until there is such a local */
};

typedef struct {
    code_t *code;
    const module_t *module;
    cursor_t *in;
    struct decoder_stacks *stacks;
    const uint8_t *start;
    uint32_t parameter_count;
    uint32_t deepest_stack;
    bool is_constant;
    bool is_simplified;
    bool is_reachable; /* the instruction being decoded, which is `current` */
    instruction_t current;
} decoder_t;

/* decoder.c: the specification's stacks of operands and blocks. */

/* `position` counts the instruction's operands from its first. Returns the type that was there. */
type_t decoder_pop(decoder_t *decoder, type_t expected, size_t position);
type_t decoder_pop_reference(decoder_t *decoder, size_t position);
void decoder_pop_all(decoder_t *decoder, types_t types);
void decoder_push(decoder_t *decoder, type_t type);
void decoder_push_all(decoder_t *decoder, types_t types);
/* Checks the top of the stack, and leaves it. */
void decoder_peek_all(decoder_t *decoder, types_t types);
/* Pops and pushes. The second takes letters, in which a * stands for `other`. */
void decoder_apply(decoder_t *decoder, types_t takes, types_t gives);
void decoder_apply_letters(decoder_t *decoder, const char *takes, const char *gives, type_t other);
/* Checks that a value of the first type will do for the second. */
void decoder_require_type(decoder_t *decoder, type_t found, type_t expected);

static inline block_t *decoder_block(const decoder_t *decoder, size_t depth)
{
    return &decoder->stacks->blocks.items[decoder->stacks->blocks.count - 1 - depth];
}

void decoder_open_block(decoder_t *decoder, uint16_t op, types_t parameters, types_t results);
block_t decoder_close_block(decoder_t *decoder);
void decoder_end_flow(decoder_t *decoder);

/* After a fault, each of these gives a stand-in. */
const item_t *decoder_read_item(decoder_t *decoder, item_kind_t kind, uint32_t *index);
uint32_t decoder_read_data_index(decoder_t *decoder);
/* Returns the type of its elements. */
type_t decoder_read_element_index(decoder_t *decoder, uint32_t *index);
/* Of the type of that index. A struct's fields count as parameters. */
types_t decoder_parameters(const decoder_t *decoder, uint32_t type);
types_t decoder_results(const decoder_t *decoder, uint32_t type);
type_t decoder_reference_to(const decoder_t *decoder, uint32_t type, bool is_nullable);

static inline type_t decoder_reference(const decoder_t *decoder, uint32_t heap, bool is_nullable)
{
    return type_set_reference(&decoder->module->types, heap, is_nullable);
}

/* Each instruction's immediates and typing rule, in decode_KIND.c. Each of these returns false if
 * the instruction is not of its kind. */
bool decode_control(decoder_t *decoder);
bool decode_heap(decoder_t *decoder);
bool decode_storage(decoder_t *decoder);
/* The immediates of a load or a store. */
void decode_access(decoder_t *decoder, const opcode_t *row);
