/* Goes through a body's instructions. Those for plain values are decoded here. */
#include "wasm/decoder.h"

static type_t known_or(type_t type, type_t otherwise)
{
    return type.letter == ANY_TYPE ? otherwise : type;
}

static void decode_select(decoder_t *decoder)
{
    bool is_typed = decoder->current.op == OP_SELECT_TYPED;
    type_t declared = type_of_letter(ANY_TYPE);
    if (is_typed) {
        cursor_require(decoder->in, cursor_u32(decoder->in) == 1, "select needs exactly one type");
        declared = read_value_type(decoder->in, decoder->module);
    }
    decoder_pop(decoder, type_of_letter('i'), 2);
    type_t second = decoder_pop(decoder, declared, 1);
    type_t found = known_or(decoder_pop(decoder, known_or(declared, second), 0), second);
    cursor_require(decoder->in, is_typed || (!found.heap && found.letter != ANY_REFERENCE),
                   "type mismatch: selecting a reference needs its type");
    decoder_push(decoder, known_or(declared, found));
}

static type_t type_of_local(const decoder_t *decoder, uint32_t local)
{
    char letter = (char)decoder->code->locals.data[local];
    const local_run_t *run = decoder->stacks->local_runs.items;
    for (size_t count = decoder->stacks->local_runs.count; is_reference(letter) && count > 1;
         count -= count / 2) {
        run += run[count / 2].first <= local ? count / 2 : 0;
    }
    return is_reference(letter) ? run->type : type_of_letter(letter);
}

static type_t read_local(decoder_t *decoder)
{
    struct decoder_stacks *stacks = decoder->stacks;
    uint32_t local = cursor_index(decoder->in, decoder->code->locals.size, "local");
    decoder->current.index = local;
    type_t type = decoder->in->fault ? type_of_letter('i') : type_of_local(decoder, local);
    if (type_has_default(type) || local < decoder->parameter_count) {
        return type;
    }
    if (!stacks->is_set) {
        stacks->is_set = alloc_zeroed(FUNCTION_LOCAL_LIMIT, sizeof(bool));
    }
    if (!stacks->is_set[local]) {
        cursor_require(decoder->in, decoder->current.op != OP_LOCAL_GET,
                       "a local that cannot be null is read before it is set");
        stacks->is_set[local] = true;
        ARRAY_PUSH(&stacks->set_locals, local);
    }
    return type;
}

static type_t read_global(decoder_t *decoder)
{
    type_t type = decoder_read_item(decoder, ITEM_GLOBAL, &decoder->current.index)->type;
    cursor_require(decoder->in, !decoder->is_constant || !type.is_mutable,
                   "a constant expression may read only an immutable global");
    cursor_require(decoder->in, decoder->current.op == OP_GLOBAL_GET || type.is_mutable,
                   "an immutable global is set");
    return type;
}

static void decode_variable(decoder_t *decoder)
{
    uint16_t op = decoder->current.op;
    type_t type = op <= OP_LOCAL_TEE ? read_local(decoder) : read_global(decoder);
    if (op != OP_LOCAL_GET && op != OP_GLOBAL_GET) {
        decoder_pop(decoder, type, 0);
    }
    if (op != OP_LOCAL_SET && op != OP_GLOBAL_SET) {
        decoder_push(decoder, type);
    }
}

static void decode_bits(decoder_t *decoder, size_t size, char letter)
{
    bytes_t bits = cursor_bytes(decoder->in, size);
    memcpy(&decoder->current.value, bits.data, bits.size < 8 ? bits.size : 8);
    decoder_push(decoder, type_of_letter(letter));
}

static void decode_function_reference(decoder_t *decoder)
{
    const item_t *function = decoder_read_item(decoder, ITEM_FUNCTION, &decoder->current.index);
    cursor_require(decoder->in, function->is_declared || decoder->is_constant,
                   "ref.func names a function that no segment or export declares");
    decoder_push(decoder, decoder_reference_to(decoder, function->signature, false));
}

static bool decode_value(decoder_t *decoder)
{
    instruction_t *current = &decoder->current;
    cursor_t *in = decoder->in;
    switch (current->op) {
    case OP_DROP:
        decoder_pop(decoder, type_of_letter(ANY_TYPE), 0);
        break;
    case OP_SELECT:
    case OP_SELECT_TYPED:
        decode_select(decoder);
        break;
    case OP_LOCAL_GET ... OP_GLOBAL_SET:
        decode_variable(decoder);
        break;
    case OP_I32_CONST:
        current->value = (uint32_t)cursor_signed(in, 32);
        decoder_push(decoder, type_of_letter('i'));
        break;
    case OP_I64_CONST:
        current->value = (uint64_t)cursor_signed(in, 64);
        decoder_push(decoder, type_of_letter('I'));
        break;
    case OP_F32_CONST:
        decode_bits(decoder, 4, 'f');
        break;
    case OP_F64_CONST:
        decode_bits(decoder, 8, 'F');
        break;
    case OP_V128_CONST:
        decode_bits(decoder, 16, 'v');
        break;
    case OP_SHUFFLE:
        for (int lane = 0; lane < 16; lane++) {
            cursor_require(in, cursor_byte(in) < 32, "there is no such lane");
        }
        decoder_apply_letters(decoder, "vv", "v", (type_t){0});
        break;
    case OP_REF_NULL:
        decoder_push(decoder,
                     decoder_reference(decoder, read_heap_type(in, decoder->module), true));
        break;
    case OP_REF_IS_NULL:
        decoder_pop_reference(decoder, 0);
        decoder_push(decoder, type_of_letter('i'));
        break;
    case OP_REF_FUNC:
        decode_function_reference(decoder);
        break;
    default:
        return false;
    }
    return true;
}

static void decode_fixed(decoder_t *decoder, const opcode_t *row)
{
    if (row->access_size) {
        decode_access(decoder, row);
    }
    if (row->lane_count) {
        decoder->current.lane = cursor_byte(decoder->in);
        cursor_require(decoder->in, decoder->current.lane < row->lane_count,
                       "there is no such lane");
    }
    decoder_apply_letters(decoder, row->takes, row->gives, (type_t){0});
}

/* The instructions of proposals that cartc lacks. A prefix of 0 is none. */
static const struct {
    uint8_t prefix;
    uint32_t first;
    uint32_t last;
    const char *feature;
} proposals[] = {
    {0, 0xFE, 0xFE, FEATURE_THREADS},
    {0, 0xE0, 0xE6, FEATURE_STACK_SWITCHING},
    {PREFIX_HEAP, 0x1F, 0x1F, FEATURE_THREADS},
    {PREFIX_HEAP, 0x20, 0x26, FEATURE_DESCRIPTORS},
    {PREFIX_HEAP, 0x80, 0xB7, FEATURE_STRINGS},
    {PREFIX_MISC, 0x13, 0x16, "wide arithmetic"},
    {PREFIX_MISC, 0x30, 0x31, "half-precision floats"},
    {PREFIX_SIMD, 0x100, 0x113, "relaxed SIMD, which is not deterministic"},
    {PREFIX_SIMD, 0x120, 0x14F, "half-precision floats"},
};

static void refuse_opcode(cursor_t *in, uint8_t prefix, uint32_t number)
{
    for (size_t i = 0; i < COUNT_OF(proposals); i++) {
        if (proposals[i].prefix == prefix && number >= proposals[i].first &&
            number <= proposals[i].last) {
            cursor_fail(in, FAULT_UNSUPPORTED, "%s", proposals[i].feature);
        }
    }
    cursor_fail(in, FAULT_INVALID, "unknown instruction");
}

static uint16_t read_after_prefix(cursor_t *in, uint8_t prefix, unsigned first, unsigned last)
{
    uint32_t number = cursor_u32(in);
    if (number > last - first) {
        refuse_opcode(in, prefix, number);
    }
    return (uint16_t)(in->fault ? OP_NOP : first + number);
}

static uint16_t read_opcode(decoder_t *decoder)
{
    cursor_t *in = decoder->in;
    uint8_t first = cursor_byte(in);
    switch (first) {
    case PREFIX_HEAP:
        return read_after_prefix(in, first, OP_HEAP, OP_I31_GET_U);
    case PREFIX_MISC:
        return read_after_prefix(in, first, OP_MISC, OP_TABLE_FILL);
    case PREFIX_SIMD:
        return read_after_prefix(in, first, OP_SIMD, OP_COUNT - 1);
    case PREFIX_OWN:
        return decoder->is_simplified ? (uint16_t)(OP_OWN + cursor_byte(in)) : first;
    default:
        return first;
    }
}

static bool is_constant(unsigned op)
{
    switch (op) {
    case OP_END:
    case OP_GLOBAL_GET:
    case OP_I32_CONST ... OP_F64_CONST:
    case OP_I32_ADD ... OP_I32_MUL:
    case OP_I64_ADD ... OP_I64_MUL:
    case OP_REF_NULL:
    case OP_REF_FUNC:
    case OP_STRUCT_NEW ... OP_STRUCT_NEW_DEFAULT:
    case OP_ARRAY_NEW ... OP_ARRAY_NEW_FIXED:
    case OP_ANY_CONVERT_EXTERN ... OP_REF_I31:
    case OP_V128_CONST:
        return true;
    default:
        return false;
    }
}

static bool is_for_heap(unsigned op)
{
    return (op >= OP_TRY && op <= OP_THROW_REF) || op == OP_TRY_TABLE || op == OP_CALL_REF ||
           op == OP_RETURN_CALL_REF || (op >= OP_REF_EQ && op <= OP_BR_ON_NON_NULL) ||
           (op >= OP_HEAP && op < OP_OWN);
}

static void decode_instruction(decoder_t *decoder)
{
    cursor_t *in = decoder->in;
    instruction_t *current = &decoder->current;
    const uint8_t *start = in->at;
    const block_t *block = decoder_block(decoder, 0);
    decoder->is_reachable = !block->is_dead && !block->has_branched;
    uint16_t op = read_opcode(decoder);
    *current = (instruction_t){op, .operands = {NO_INDEX, NO_INDEX}, .user = NO_INDEX,
                               .site = (uint32_t)(start - decoder->start),
                               .stack_height =
                                   (uint32_t)(decoder->stacks->operands.count - block->height)};
    decoder->code->uses_simd |= op >= OP_SIMD;
    decoder->code->needs_heap |= is_for_heap(op);
    if (!cursor_require(in, !decoder->is_constant || is_constant(op),
                        "a constant expression was expected")) {
        return;
    }
    if (opcode(op)->takes) {
        decode_fixed(decoder, opcode(op));
    } else if (!decode_value(decoder) && !decode_control(decoder) && !decode_storage(decoder) &&
               !decode_heap(decoder)) {
        refuse_opcode(in, 0, op);
    }
    if (current->memories[0] || current->memories[1]) {
        current->memory_op = op;
        current->op = OP_OTHER_MEMORY;
    }
    if (decoder->is_reachable) {
        current->encoding = (bytes_t){start, (size_t)(in->at - start)};
        ARRAY_PUSH(&decoder->code->instructions, *current);
    }
}

static decoder_t begin(code_t *code, const module_t *module, cursor_t *in)
{
    if (!code->stacks) {
        code->stacks = alloc_zeroed(1, sizeof *code->stacks);
    }
    code->instructions.count = code->labels.count = code->catches.count = 0;
    code->stacks->operands.count = code->stacks->blocks.count = code->stacks->local_runs.count = 0;
    code->uses_simd = code->needs_heap = false;
    buffer_truncate(&code->locals, 0);
    return (decoder_t){code, module, in, code->stacks, in->at, .is_reachable = true};
}

static void decode_to_end(decoder_t *decoder, types_t results)
{
    decoder_open_block(decoder, OP_BLOCK, (types_t){0}, results);
    while (decoder->stacks->blocks.count && !decoder->in->fault) {
        decode_instruction(decoder);
    }
}

static void add_locals(decoder_t *decoder, type_t type, uint32_t count)
{
    code_t *code = decoder->code;
    code->uses_simd |= type.letter == 'v';
    if (decoder->is_simplified ||
        cursor_limit(decoder->in, code->locals.size + count, FUNCTION_LOCAL_LIMIT, "locals")) {
        if (count && type.heap) {
            ARRAY_PUSH(&decoder->stacks->local_runs,
                       (local_run_t){(uint32_t)code->locals.size, type});
        }
        memset(buffer_extend(&code->locals, count), type.letter, count);
    }
}

static void decode_body(decoder_t *decoder, uint32_t function)
{
    cursor_t *in = decoder->in;
    uint32_t type = decoder->module->items[ITEM_FUNCTION].items[function].signature;
    types_t parameters = decoder_parameters(decoder, type);
    types_t results = decoder_results(decoder, type);
    decoder->parameter_count = parameters.count;
    for (uint32_t i = 0; i < parameters.count; i++) {
        add_locals(decoder, types_at(parameters, i), 1);
    }
    for (uint32_t left = cursor_u32(in); left && !in->fault; left--) {
        uint32_t count = cursor_u32(in);
        add_locals(decoder, read_value_type(in, decoder->module), count);
    }
    decode_to_end(decoder, results);
    cursor_require(in, in->at == in->end, "a function goes on after its end");
}

void code_decode(code_t *code, const module_t *module, uint32_t function, cursor_t *in)
{
    decoder_t decoder = begin(code, module, in);
    decode_body(&decoder, function);
    code->value_count = (uint32_t)code->locals.size + decoder.deepest_stack;
}

void code_decode_simplified(code_t *code, const module_t *module, uint32_t function)
{
    cursor_t in = cursor_over(buffer_bytes(&code->simplified));
    decoder_t decoder = begin(code, module, &in);
    decoder.is_simplified = true;
    decode_body(&decoder, function);
}

void code_decode_constant(code_t *code, const module_t *module, cursor_t *in, type_t type)
{
    decoder_t decoder = begin(code, module, in);
    decoder.is_constant = true;
    decode_to_end(&decoder, single_type(type));
}

void code_free(code_t *code)
{
    if (code->stacks) {
        free(code->stacks->operands.items);
        free(code->stacks->blocks.items);
        free(code->stacks->local_runs.items);
        free(code->stacks->set_locals.items);
        free(code->stacks->is_set);
    }
    free(code->stacks);
    free(code->instructions.items);
    free(code->labels.items);
    free(code->catches.items);
    buffer_free(&code->locals);
    buffer_free(&code->simplified);
    *code = (code_t){0};
}
