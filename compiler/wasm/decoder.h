/* The type checker behind code.h: the specification's stacks of operands and blocks. */
#pragma once

#include "wasm/code.h"

enum { ANY_TYPE = '?' };

typedef struct {
    char type;
    uint32_t maker;
} operand_t;

typedef struct {
    uint16_t op;
    signature_t signature;
    size_t height;
    uint32_t indent;   /* the loops and ifs that are open, this one included */
    bool has_branched; /* so the rest of it cannot be reached */
    bool is_dead;      /* none of it can be reached */
} block_t;

struct decoder_stacks {
    ARRAY_OF(operand_t) operands;
    ARRAY_OF(block_t) blocks;
};

typedef struct {
    code_t *code;
    const module_t *module;
    cursor_t *in;
    struct decoder_stacks *stacks;
    bool is_constant;
    bool is_reachable; /* the instruction being decoded, which is `current` */
    instruction_t current;
} decoder_t;

/* The list that holds just that type. */
const char *decoder_single_type(char type);

/* `position` counts the instruction's operands from its first. Returns the type that was there. */
char decoder_pop(decoder_t *decoder, char expected, size_t position);
void decoder_pop_all(decoder_t *decoder, const char *types);
void decoder_push(decoder_t *decoder, char type);
void decoder_push_all(decoder_t *decoder, const char *types);
/* Checks the top of the stack, and leaves it. */
void decoder_peek_all(decoder_t *decoder, const char *types);

static inline block_t *decoder_block(const decoder_t *decoder, size_t depth)
{
    return &decoder->stacks->blocks.items[decoder->stacks->blocks.count - 1 - depth];
}

void decoder_open_block(decoder_t *decoder, uint16_t op, signature_t signature);
block_t decoder_close_block(decoder_t *decoder);
void decoder_end_flow(decoder_t *decoder);
