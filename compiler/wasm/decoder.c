#include "wasm/decoder.h"

const char *decoder_single_type(char type)
{
    static const char lists[] = "i\0I\0f\0F\0v\0r\0e";
    return memchr(lists, type, sizeof lists);
}

static void require_type(decoder_t *decoder, char found, char expected)
{
    if (found != expected && found != ANY_TYPE && (expected != ANY_TYPE || !found)) {
        cursor_fail(decoder->in, FAULT_INVALID, "type mismatch: expected %s but found %s",
                    expected == ANY_TYPE ? "a value" : value_type(expected)->name,
                    value_type(found)->name);
    }
}

static operand_t peek(const decoder_t *decoder, size_t depth)
{
    const block_t *block = decoder_block(decoder, 0);
    size_t count = decoder->stacks->operands.count;
    if (depth >= count - block->height) {
        return (operand_t){block->has_branched ? ANY_TYPE : 0, NO_INDEX};
    }
    return decoder->stacks->operands.items[count - 1 - depth];
}

char decoder_pop(decoder_t *decoder, char expected, size_t position)
{
    operand_t operand = peek(decoder, 0);
    require_type(decoder, operand.type, expected);
    if (decoder->stacks->operands.count > decoder_block(decoder, 0)->height) {
        decoder->stacks->operands.count--;
    }
    if (decoder->is_reachable && operand.maker != NO_INDEX) {
        instruction_t *maker = &decoder->code->instructions.items[operand.maker];
        maker->user = (uint32_t)decoder->code->instructions.count;
        maker->place = (uint32_t)position;
        if (position < COUNT_OF(decoder->current.operands)) {
            decoder->current.operands[position] = operand.maker;
        }
    }
    return operand.type;
}

void decoder_pop_all(decoder_t *decoder, const char *types)
{
    for (size_t i = strlen(types); i-- > 0;) {
        decoder_pop(decoder, types[i], i);
    }
}

void decoder_peek_all(decoder_t *decoder, const char *types)
{
    size_t count = strlen(types);
    for (size_t i = 0; i < count; i++) {
        require_type(decoder, peek(decoder, count - 1 - i).type, types[i]);
    }
}

static void push(decoder_t *decoder, char type, uint32_t maker)
{
    ARRAY_PUSH(&decoder->stacks->operands, (operand_t){type, maker});
    size_t height = decoder->stacks->operands.count;
    cursor_limit(decoder->in, height, FUNCTION_OPERAND_LIMIT, "values on a function's stack");
    if (height > decoder->code->deepest_stack) {
        decoder->code->deepest_stack = (uint32_t)height;
    }
    decoder->code->uses_simd |= type == 'v';
}

void decoder_push(decoder_t *decoder, char type)
{
    decoder->current.type = type;
    push(decoder, type,
         decoder->is_reachable ? (uint32_t)decoder->code->instructions.count : NO_INDEX);
}

void decoder_push_all(decoder_t *decoder, const char *types)
{
    for (; *types; types++) {
        push(decoder, *types, NO_INDEX);
    }
}

void decoder_open_block(decoder_t *decoder, uint16_t op, signature_t signature)
{
    uint32_t outer_indent = decoder->stacks->blocks.count ? decoder_block(decoder, 0)->indent : 0;
    block_t block = {op, signature, decoder->stacks->operands.count,
                     outer_indent + (op != OP_BLOCK), .is_dead = !decoder->is_reachable};
    ARRAY_PUSH(&decoder->stacks->blocks, block);
    cursor_limit(decoder->in, decoder->stacks->blocks.count - 1, FUNCTION_NESTING_LIMIT,
                 "nested blocks");
    cursor_limit(decoder->in, block.indent, FUNCTION_INDENT_LIMIT, "nested loops and ifs");
    decoder_push_all(decoder, signature.parameters);
}

block_t decoder_close_block(decoder_t *decoder)
{
    block_t block = *decoder_block(decoder, 0);
    decoder->is_reachable = !block.is_dead;
    decoder_pop_all(decoder, block.signature.results);
    cursor_require(decoder->in, decoder->stacks->operands.count == block.height,
                   "type mismatch: values are left at the end of a block");
    decoder->stacks->blocks.count--;
    return block;
}

void decoder_end_flow(decoder_t *decoder)
{
    block_t *block = decoder_block(decoder, 0);
    decoder->stacks->operands.count = block->height;
    block->has_branched = true;
}
