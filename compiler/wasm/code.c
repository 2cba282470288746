/* Each instruction's immediates and typing rule. The stacks that it works on are in decoder.c. */
#include "wasm/decoder.h"

static void apply(decoder_t *decoder, const char *takes, const char *gives)
{
    decoder_pop_all(decoder, takes);
    if (gives[0] && !gives[1]) {
        decoder_push(decoder, gives[0]);
    } else {
        decoder_push_all(decoder, gives);
    }
}

/* After a fault, a stand-in. */
static const item_t *item_at(decoder_t *decoder, item_kind_t kind, uint32_t *index)
{
    static const item_t stand_in = {.type = 'i'};
    const items_t *items = &decoder->module->items[kind];
    *index = cursor_index(decoder->in, items->count, item_kind_name(kind));
    return decoder->in->fault ? &stand_in : &items->items[*index];
}

static signature_t signature_at(const decoder_t *decoder, uint32_t index)
{
    return decoder->in->fault ? (signature_t){"", ""} : decoder->module->signatures.items[index];
}

static void open_block(decoder_t *decoder)
{
    enum { NO_RESULT = 0x40, CONTINUES = 0x80 };
    cursor_t *in = decoder->in;
    signature_t signature = {"", ""};
    uint8_t first = cursor_left(in) ? *in->at : NO_RESULT;
    decoder->current.index = NO_INDEX;
    if (first == NO_RESULT) {
        cursor_byte(in);
    } else if (first > NO_RESULT && first < CONTINUES) {
        decoder->current.type = cursor_value_type(in);
        signature.results = decoder_single_type(decoder->current.type);
    } else {
        uint64_t index = (uint64_t)cursor_signed(in, 33);
        cursor_require(in, index < decoder->module->signatures.count, "unknown block type");
        decoder->current.index = (uint32_t)index;
        signature = signature_at(decoder, (uint32_t)index);
    }
    if (decoder->current.op == OP_IF) {
        decoder_pop(decoder, 'i', 0);
    }
    decoder_pop_all(decoder, signature.parameters);
    decoder_open_block(decoder, decoder->current.op, signature);
}

static void close_block(decoder_t *decoder)
{
    block_t block = decoder_close_block(decoder);
    if (decoder->current.op == OP_ELSE) {
        cursor_require(decoder->in, block.op == OP_IF, "else without if");
        decoder_open_block(decoder, OP_ELSE, block.signature);
        return;
    }
    cursor_require(decoder->in,
                   block.op != OP_IF ||
                       !strcmp(block.signature.parameters, block.signature.results),
                   "type mismatch: an if with a result has no else");
    apply(decoder, "", block.signature.results);
}

static const char *read_label(decoder_t *decoder, uint32_t *depth)
{
    *depth = cursor_index(decoder->in, decoder->stacks->blocks.count, "label");
    const block_t *block = decoder_block(decoder, *depth);
    return block->op == OP_LOOP ? block->signature.parameters : block->signature.results;
}

static void decode_branch_table(decoder_t *decoder)
{
    uint32_t count = cursor_count(decoder->in, FUNCTION_SIZE_LIMIT, "labels") + 1;
    decoder->current.index = (uint32_t)decoder->code->labels.count;
    decoder->current.value = count;
    decoder_pop(decoder, 'i', 0);
    const char *previous = NULL;
    for (uint32_t i = 0; i < count && !decoder->in->fault; i++) {
        uint32_t depth;
        const char *types = read_label(decoder, &depth);
        ARRAY_PUSH(&decoder->code->labels, depth);
        if (types != previous) {
            cursor_require(decoder->in, !previous || strlen(previous) == strlen(types),
                           "type mismatch: the labels of a br_table differ");
            decoder_peek_all(decoder, types);
        }
        previous = types;
    }
    decoder_end_flow(decoder);
}

static const char *function_results(const decoder_t *decoder)
{
    return decoder->stacks->blocks.items[0].signature.results;
}

static void decode_call(decoder_t *decoder)
{
    instruction_t *call = &decoder->current;
    signature_t callee;
    if (call->op == OP_CALL || call->op == OP_RETURN_CALL) {
        callee = signature_at(decoder, item_at(decoder, ITEM_FUNCTION, &call->index)->signature);
    } else {
        call->index = cursor_index(decoder->in, decoder->module->signatures.count, "type");
        uint32_t table;
        cursor_require(decoder->in, item_at(decoder, ITEM_TABLE, &table)->type == 'r',
                       "type mismatch: the table does not hold functions");
        call->value = table;
        callee = signature_at(decoder, call->index);
        decoder_pop(decoder, 'i', NO_INDEX);
    }
    if (call->op == OP_CALL || call->op == OP_CALL_INDIRECT) {
        apply(decoder, callee.parameters, callee.results);
        return;
    }
    cursor_require(decoder->in, !strcmp(callee.results, function_results(decoder)),
                   "type mismatch: a tail call has other results than its caller");
    decoder_pop_all(decoder, callee.parameters);
    decoder_end_flow(decoder);
}

static bool decode_control(decoder_t *decoder)
{
    instruction_t *current = &decoder->current;
    switch (current->op) {
    case OP_BLOCK:
    case OP_LOOP:
    case OP_IF:
        open_block(decoder);
        return true;
    case OP_ELSE:
    case OP_END:
        close_block(decoder);
        return true;
    case OP_BR_IF: {
        const char *types = read_label(decoder, &current->index);
        decoder_pop(decoder, 'i', strlen(types));
        decoder_pop_all(decoder, types);
        decoder_push_all(decoder, types);
        return true;
    }
    case OP_BR_TABLE:
        decode_branch_table(decoder);
        return true;
    case OP_CALL ... OP_RETURN_CALL_INDIRECT:
        decode_call(decoder);
        return true;
    case OP_BR:
        decoder_pop_all(decoder, read_label(decoder, &current->index));
        break;
    case OP_RETURN:
        decoder_pop_all(decoder, function_results(decoder));
        break;
    case OP_UNREACHABLE:
        break;
    default:
        return false;
    }
    decoder_end_flow(decoder);
    return true;
}

static char known_or(char type, char otherwise)
{
    return (char)(type == ANY_TYPE ? otherwise : type);
}

static void decode_select(decoder_t *decoder)
{
    char declared = ANY_TYPE;
    if (decoder->current.op == OP_SELECT_TYPED) {
        cursor_require(decoder->in, cursor_u32(decoder->in) == 1, "select needs exactly one type");
        declared = cursor_value_type(decoder->in);
    }
    decoder_pop(decoder, 'i', 2);
    char second = decoder_pop(decoder, declared, 1);
    char first = decoder_pop(decoder, known_or(second, declared), 0);
    char found = known_or(first, second);
    cursor_require(decoder->in, declared != ANY_TYPE || !is_reference(found),
                   "type mismatch: selecting a reference needs its type");
    decoder_push(decoder, known_or(declared, found));
}

static void decode_variable(decoder_t *decoder)
{
    instruction_t *current = &decoder->current;
    const buffer_t *locals = &decoder->code->locals;
    char type;
    if (current->op <= OP_LOCAL_TEE) {
        current->index = cursor_index(decoder->in, locals->size, "local");
        type = (char)(decoder->in->fault ? 'i' : locals->data[current->index]);
    } else {
        const item_t *global = item_at(decoder, ITEM_GLOBAL, &current->index);
        bool is_fixed =
            !global->is_mutable && current->index < decoder->module->import_counts[ITEM_GLOBAL];
        cursor_require(decoder->in, !decoder->is_constant || is_fixed,
                       "a constant expression may read only an imported, immutable global");
        cursor_require(decoder->in, current->op == OP_GLOBAL_GET || global->is_mutable,
                       "an immutable global is set");
        type = global->type;
    }
    if (current->op != OP_LOCAL_GET && current->op != OP_GLOBAL_GET) {
        decoder_pop(decoder, type, 0);
    }
    if (current->op != OP_LOCAL_SET && current->op != OP_GLOBAL_SET) {
        decoder_push(decoder, type);
    }
}

static void decode_bits(decoder_t *decoder, size_t size, char type)
{
    bytes_t bits = cursor_bytes(decoder->in, size);
    memcpy(&decoder->current.value, bits.data, bits.size < 8 ? bits.size : 8);
    decoder_push(decoder, type);
}

static bool decode_value(decoder_t *decoder)
{
    instruction_t *current = &decoder->current;
    cursor_t *in = decoder->in;
    switch (current->op) {
    case OP_DROP:
        decoder_pop(decoder, ANY_TYPE, 0);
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
        decoder_push(decoder, 'i');
        break;
    case OP_I64_CONST:
        current->value = (uint64_t)cursor_signed(in, 64);
        decoder_push(decoder, 'I');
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
        apply(decoder, "vv", "v");
        break;
    case OP_REF_NULL:
        decoder_push(decoder, cursor_reference_type(in));
        break;
    case OP_REF_IS_NULL: {
        char type = decoder_pop(decoder, ANY_TYPE, 0);
        cursor_require(in, type == ANY_TYPE || is_reference(type),
                       "type mismatch: a reference was expected");
        decoder_push(decoder, 'i');
        break;
    }
    case OP_REF_FUNC:
        cursor_require(in,
                       item_at(decoder, ITEM_FUNCTION, &current->index)->is_declared ||
                           decoder->is_constant,
                       "ref.func names a function that no segment or export declares");
        decoder_push(decoder, 'r');
        break;
    default:
        return false;
    }
    return true;
}

static void require_memory(decoder_t *decoder, bool is_first)
{
    if (!is_first) {
        cursor_fail(decoder->in, FAULT_UNSUPPORTED, "several memories in one module");
    }
    cursor_require(decoder->in, decoder->module->items[ITEM_MEMORY].count, "unknown memory 0");
}

static void read_memory_index(decoder_t *decoder)
{
    require_memory(decoder, !cursor_byte(decoder->in));
}

static void read_data_index(decoder_t *decoder)
{
    uint32_t count = decoder->module->data_count;
    cursor_require(decoder->in, count != NO_INDEX, "the data count section is missing");
    decoder->current.index = cursor_index(decoder->in, count, "data segment");
}

static char read_element_index(decoder_t *decoder)
{
    const segments_t *elements = &decoder->module->elements;
    decoder->current.index = cursor_index(decoder->in, elements->count, "element segment");
    return (char)(decoder->in->fault ? 'r' : elements->items[decoder->current.index].type);
}

static char read_table_index(decoder_t *decoder)
{
    return item_at(decoder, ITEM_TABLE, &decoder->current.index)->type;
}

static void decode_table_transfer(decoder_t *decoder, char first_type)
{
    uint32_t table;
    cursor_require(decoder->in, item_at(decoder, ITEM_TABLE, &table)->type == first_type,
                   "type mismatch: the elements do not suit the table");
    decoder->current.value = table;
    apply(decoder, "iii", "");
}

static bool decode_storage(decoder_t *decoder)
{
    switch (decoder->current.op) {
    case OP_MEMORY_SIZE:
    case OP_MEMORY_GROW:
        read_memory_index(decoder);
        apply(decoder, decoder->current.op == OP_MEMORY_GROW ? "i" : "", "i");
        break;
    case OP_MEMORY_INIT:
    case OP_MEMORY_COPY:
    case OP_MEMORY_FILL:
        if (decoder->current.op == OP_MEMORY_INIT) {
            read_data_index(decoder);
        } else if (decoder->current.op == OP_MEMORY_COPY) {
            read_memory_index(decoder);
        }
        read_memory_index(decoder);
        apply(decoder, "iii", "");
        break;
    case OP_DATA_DROP:
        read_data_index(decoder);
        break;
    case OP_ELEM_DROP:
        read_element_index(decoder);
        break;
    case OP_TABLE_INIT:
        decode_table_transfer(decoder, read_element_index(decoder));
        break;
    case OP_TABLE_COPY:
        decode_table_transfer(decoder, read_table_index(decoder));
        break;
    case OP_TABLE_GET:
        apply(decoder, "i", (char[]){read_table_index(decoder), 0});
        break;
    case OP_TABLE_SET:
        apply(decoder, (char[]){'i', read_table_index(decoder), 0}, "");
        break;
    case OP_TABLE_GROW:
        apply(decoder, (char[]){read_table_index(decoder), 'i', 0}, "i");
        break;
    case OP_TABLE_SIZE:
        read_table_index(decoder);
        apply(decoder, "", "i");
        break;
    case OP_TABLE_FILL:
        apply(decoder, (char[]){'i', read_table_index(decoder), 'i', 0}, "");
        break;
    default:
        return false;
    }
    return true;
}

static void decode_fixed(decoder_t *decoder, const opcode_t *row)
{
    enum { NAMES_MEMORY = 0x40 };
    cursor_t *in = decoder->in;
    if (row->access_size) {
        uint32_t alignment = cursor_u32(in);
        require_memory(decoder, alignment / NAMES_MEMORY != 1);
        cursor_require(in, alignment < 8 && 1u << alignment <= row->access_size,
                       "an alignment is larger than its access");
        decoder->current.value = cursor_u32(in);
    }
    if (row->lane_count) {
        decoder->current.lane = cursor_byte(in);
        cursor_require(in, decoder->current.lane < row->lane_count, "there is no such lane");
    }
    apply(decoder, row->takes, row->gives);
}

static void refuse_opcode(cursor_t *in, unsigned op)
{
    if ((op >= 0x06 && op <= 0x0A) || op == 0x18 || op == 0x19 || op == 0x1F) {
        cursor_fail(in, FAULT_UNSUPPORTED, "exception handling");
    } else if (op == 0x14 || op == 0x15 || (op >= 0xD3 && op <= 0xD6) || op == 0xFB) {
        cursor_fail(in, FAULT_UNSUPPORTED, "garbage collection or typed references");
    } else if (op == 0xFE) {
        cursor_fail(in, FAULT_UNSUPPORTED, FEATURE_THREADS);
    }
    cursor_fail(in, FAULT_INVALID, "unknown instruction");
}

static uint16_t read_opcode(cursor_t *in)
{
    enum { LAST_RELAXED = 0x113 };
    uint8_t first = cursor_byte(in);
    if (first != PREFIX_MISC && first != PREFIX_SIMD) {
        return first;
    }
    uint32_t number = cursor_u32(in);
    if (first == PREFIX_SIMD && number > UINT8_MAX && number <= LAST_RELAXED) {
        cursor_fail(in, FAULT_UNSUPPORTED, "relaxed SIMD, which is not deterministic");
    }
    cursor_require(in, number <= UINT8_MAX, "unknown instruction");
    return (uint16_t)((first == PREFIX_MISC ? OP_MISC : OP_SIMD) + (uint8_t)number);
}

static bool is_constant(unsigned op)
{
    return op == OP_END || op == OP_GLOBAL_GET || (op >= OP_I32_CONST && op <= OP_F64_CONST) ||
           (op >= OP_I32_ADD && op <= OP_I32_MUL) || (op >= OP_I64_ADD && op <= OP_I64_MUL) ||
           op == OP_REF_NULL || op == OP_REF_FUNC || op == OP_V128_CONST;
}

static void decode_instruction(decoder_t *decoder)
{
    cursor_t *in = decoder->in;
    const uint8_t *start = in->at;
    const block_t *block = decoder_block(decoder, 0);
    decoder->is_reachable = !block->is_dead && !block->has_branched;
    uint16_t op = read_opcode(in);
    decoder->current = (instruction_t){op, .operands = {NO_INDEX, NO_INDEX}, .user = NO_INDEX};
    decoder->code->uses_simd |= op >= OP_SIMD;
    if (!cursor_require(in, !decoder->is_constant || is_constant(op),
                        "a constant expression was expected")) {
        return;
    }
    if (opcode(op)->takes) {
        decode_fixed(decoder, opcode(op));
    } else if (!decode_value(decoder) && !decode_control(decoder) && !decode_storage(decoder)) {
        refuse_opcode(in, op);
    }
    if (decoder->is_reachable) {
        decoder->current.encoding = (bytes_t){start, (size_t)(in->at - start)};
        ARRAY_PUSH(&decoder->code->instructions, decoder->current);
    }
}

static decoder_t begin(code_t *code, const module_t *module, cursor_t *in, const char *results)
{
    if (!code->stacks) {
        code->stacks = alloc_zeroed(1, sizeof *code->stacks);
    }
    code->instructions.count = code->labels.count = code->deepest_stack = 0;
    code->stacks->operands.count = code->stacks->blocks.count = 0;
    code->uses_simd = false;
    buffer_truncate(&code->locals, 0);
    decoder_t decoder = {code, module, in, code->stacks, .is_reachable = true};
    decoder_open_block(&decoder, OP_BLOCK, (signature_t){"", results});
    return decoder;
}

static void decode_to_end(decoder_t *decoder)
{
    while (decoder->stacks->blocks.count && !decoder->in->fault) {
        decode_instruction(decoder);
    }
}

void code_decode(code_t *code, const module_t *module, uint32_t function, cursor_t *in)
{
    signature_t signature = module_function_signature(module, function);
    decoder_t decoder = begin(code, module, in, signature.results);
    buffer_add_text(&code->locals, signature.parameters);
    for (uint32_t left = cursor_u32(in); left && !in->fault; left--) {
        uint32_t count = cursor_u32(in);
        char type = cursor_value_type(in);
        code->uses_simd |= type == 'v';
        if (cursor_limit(in, code->locals.size + count, FUNCTION_LOCAL_LIMIT, "locals")) {
            memset(buffer_extend(&code->locals, count), type, count);
        }
    }
    decode_to_end(&decoder);
    cursor_require(in, in->at == in->end, "a function goes on after its end");
}

void code_decode_constant(code_t *code, const module_t *module, cursor_t *in, char type)
{
    decoder_t decoder = begin(code, module, in, decoder_single_type(type));
    decoder.is_constant = true;
    decode_to_end(&decoder);
}

void code_free(code_t *code)
{
    if (code->stacks) {
        free(code->stacks->operands.items);
        free(code->stacks->blocks.items);
    }
    free(code->stacks);
    free(code->instructions.items);
    free(code->labels.items);
    buffer_free(&code->locals);
    *code = (code_t){0};
}
