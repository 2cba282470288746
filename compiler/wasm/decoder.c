#include "wasm/decoder.h"

static const char *describe(const decoder_t *decoder, type_t type, type_name_t *name)
{
    *name = type_name(&decoder->module->types, type);
    return type.letter == ANY_TYPE        ? "a value"
           : type.letter == ANY_REFERENCE ? "a reference"
                                          : name->text;
}

void decoder_require_type(decoder_t *decoder, type_t found, type_t expected)
{
    bool is_any_reference = found.letter == ANY_REFERENCE || expected.letter == ANY_REFERENCE;
    bool suits = expected.letter == ANY_TYPE ? found.letter
                 : is_any_reference ? found.letter == expected.letter || found.heap || expected.heap
                                    : type_set_matches(&decoder->module->types, found, expected);
    if (!suits && found.letter != ANY_TYPE && !decoder->is_simplified) {
        type_name_t names[2];
        cursor_fail(decoder->in, FAULT_INVALID, "type mismatch: expected %s but found %s",
                    describe(decoder, expected, &names[0]), describe(decoder, found, &names[1]));
    }
}

static operand_t peek(const decoder_t *decoder, size_t depth)
{
    const block_t *block = decoder_block(decoder, 0);
    size_t count = decoder->stacks->operands.count;
    if (depth >= count - block->height) {
        return (operand_t){{.letter = block->has_branched ? ANY_TYPE : 0}, NO_INDEX};
    }
    return decoder->stacks->operands.items[count - 1 - depth];
}

type_t decoder_pop(decoder_t *decoder, type_t expected, size_t position)
{
    operand_t operand = peek(decoder, 0);
    decoder_require_type(decoder, operand.type, expected);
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
    if (!position) {
        decoder->current.may_be_null = operand.type.is_nullable;
    }
    return operand.type;
}

type_t decoder_pop_reference(decoder_t *decoder, size_t position)
{
    type_t found = decoder_pop(decoder, type_of_letter(ANY_REFERENCE), position);
    return found.heap ? found : type_of_letter(ANY_REFERENCE);
}

void decoder_pop_all(decoder_t *decoder, types_t types)
{
    for (size_t i = types.count; i-- > 0;) {
        decoder_pop(decoder, type_unpacked(types_at(types, i)), i);
    }
}

void decoder_peek_all(decoder_t *decoder, types_t types)
{
    for (size_t i = 0; i < types.count; i++) {
        decoder_require_type(decoder, peek(decoder, types.count - 1 - i).type, types_at(types, i));
    }
}

/* Simplifying adds a few values and blocks to code that was within the limits. */
static void keep_within(decoder_t *decoder, uint64_t count, uint64_t most, const char *things)
{
    if (count > most && !decoder->is_simplified) {
        cursor_limit(decoder->in, count, most, things);
    }
}

static void push(decoder_t *decoder, type_t type, uint32_t maker)
{
    ARRAY_PUSH(&decoder->stacks->operands, (operand_t){type, maker});
    size_t height = decoder->stacks->operands.count;
    keep_within(decoder, height, FUNCTION_OPERAND_LIMIT, "values on a function's stack");
    if (height > decoder->deepest_stack) {
        decoder->deepest_stack = (uint32_t)height;
    }
    decoder->code->uses_simd |= type.letter == 'v';
}

void decoder_push(decoder_t *decoder, type_t type)
{
    decoder->current.type = type.letter;
    push(decoder, type,
         decoder->is_reachable ? (uint32_t)decoder->code->instructions.count : NO_INDEX);
}

void decoder_push_all(decoder_t *decoder, types_t types)
{
    for (size_t i = 0; i < types.count; i++) {
        push(decoder, types_at(types, i), NO_INDEX);
    }
}

void decoder_apply(decoder_t *decoder, types_t takes, types_t gives)
{
    decoder_pop_all(decoder, takes);
    if (gives.count == 1) {
        decoder_push(decoder, types_at(gives, 0));
    } else {
        decoder_push_all(decoder, gives);
    }
}

void decoder_apply_letters(decoder_t *decoder, const char *takes, const char *gives, type_t other)
{
    for (size_t i = strlen(takes); i-- > 0;) {
        decoder_pop(decoder, takes[i] == '*' ? other : type_of_letter(takes[i]), i);
    }
    if (gives[0]) {
        decoder_push(decoder, gives[0] == '*' ? other : type_of_letter(gives[0]));
    }
}

void decoder_open_block(decoder_t *decoder, uint16_t op, types_t parameters, types_t results)
{
    struct decoder_stacks *stacks = decoder->stacks;
    block_t block = {op,
                     parameters,
                     results,
                     stacks->operands.count,
                     stacks->set_locals.count,
                     .is_dead = !decoder->is_reachable};
    if (stacks->blocks.count) {
        bool is_indented = op == OP_LOOP || op == OP_IF || op == OP_ELSE;
        bool is_try = !is_indented && op != OP_BLOCK; /* which is simplified into two */
        block.nesting = decoder_block(decoder, 0)->nesting + 1 + is_try;
        block.indent = decoder_block(decoder, 0)->indent + is_indented;
    }
    ARRAY_PUSH(&stacks->blocks, block);
    keep_within(decoder, block.nesting, FUNCTION_NESTING_LIMIT, "nested blocks");
    keep_within(decoder, block.indent, FUNCTION_INDENT_LIMIT, "nested loops and ifs");
    decoder_push_all(decoder, parameters);
}

block_t decoder_close_block(decoder_t *decoder)
{
    struct decoder_stacks *stacks = decoder->stacks;
    block_t block = *decoder_block(decoder, 0);
    decoder->is_reachable = !block.is_dead;
    decoder_pop_all(decoder, block.results);
    cursor_require(decoder->in, stacks->operands.count == block.height,
                   "type mismatch: values are left at the end of a block");
    while (stacks->set_locals.count > block.set_count) {
        stacks->is_set[stacks->set_locals.items[--stacks->set_locals.count]] = false;
    }
    stacks->blocks.count--;
    return block;
}

void decoder_end_flow(decoder_t *decoder)
{
    block_t *block = decoder_block(decoder, 0);
    decoder->stacks->operands.count = block->height;
    block->has_branched = true;
}

const item_t *decoder_read_item(decoder_t *decoder, item_kind_t kind, uint32_t *index)
{
    static const item_t stand_in = {.type.letter = 'i'};
    const items_t *items = &decoder->module->items[kind];
    *index = cursor_index(decoder->in, items->count, item_kind_name(kind));
    return decoder->in->fault ? &stand_in : &items->items[*index];
}

uint32_t decoder_read_data_index(decoder_t *decoder)
{
    uint32_t count = decoder->module->data_count;
    cursor_require(decoder->in, count != NO_INDEX, "the data count section is missing");
    return cursor_index(decoder->in, count, "data segment");
}

type_t decoder_read_element_index(decoder_t *decoder, uint32_t *index)
{
    const segments_t *elements = &decoder->module->elements;
    *index = cursor_index(decoder->in, elements->count, "element segment");
    return decoder->in->fault ? type_of_letter('r') : elements->items[*index].type;
}

static types_t parts_of(const decoder_t *decoder, uint32_t index, bool wants_results)
{
    if (decoder->in->fault) {
        return (types_t){0};
    }
    const defined_type_t *type = module_type(decoder->module, index);
    uint32_t first = type->first_part + (wants_results ? type->field_count : 0);
    uint32_t count = wants_results ? type->result_count : type->field_count;
    return (types_t){count ? decoder->module->types.parts.items + first : NULL, .count = count};
}

types_t decoder_parameters(const decoder_t *decoder, uint32_t type)
{
    return parts_of(decoder, type, false);
}

types_t decoder_results(const decoder_t *decoder, uint32_t type)
{
    return parts_of(decoder, type, true);
}

type_t decoder_reference_to(const decoder_t *decoder, uint32_t type, bool is_nullable)
{
    uint32_t heap = decoder->in->fault ? HEAP_NONE : decoder->module->type_numbers.items[type];
    return decoder_reference(decoder, heap, is_nullable);
}
