/* Blocks, branches, calls and exceptions. */
#include "wasm/decoder.h"

static const types_t no_types = {0};

static void require_types(decoder_t *decoder, types_t found, types_t expected, const char *reason)
{
    cursor_require(decoder->in, found.count == expected.count, reason);
    for (size_t i = 0; i < found.count && !decoder->in->fault; i++) {
        decoder_require_type(decoder, types_at(found, i), types_at(expected, i));
    }
}

static types_t read_label(decoder_t *decoder, uint32_t *depth)
{
    *depth = cursor_index(decoder->in, decoder->stacks->blocks.count, "label");
    const block_t *block = decoder_block(decoder, *depth);
    return block->op == OP_LOOP ? block->parameters : block->results;
}

/* For a label that is given a reference after any other values. Returns those others. */
static types_t require_last(decoder_t *decoder, types_t label, type_t reference)
{
    if (cursor_require(decoder->in, label.count, "type mismatch: a label takes no reference")) {
        decoder_require_type(decoder, reference, types_at(label, --label.count));
    }
    return label;
}

static types_t read_tag(decoder_t *decoder, uint32_t *index)
{
    return decoder_parameters(decoder, decoder_read_item(decoder, ITEM_TAG, index)->signature);
}

static void read_catches(decoder_t *decoder)
{
    enum { GIVES_REFERENCE = 1, CATCHES_ALL = 2 };
    cursor_t *in = decoder->in;
    decoder->current.value = decoder->code->catches.count;
    for (uint32_t left = cursor_count(in, FIELD_COUNT_LIMIT, "catches"); left && !in->fault;
         left--) {
        uint8_t kind = cursor_byte(in);
        cursor_require(in, kind <= (GIVES_REFERENCE | CATCHES_ALL), "unknown kind of catch");
        catch_t clause = {NO_INDEX, .gives_reference = kind & GIVES_REFERENCE};
        types_t values = kind & CATCHES_ALL ? no_types : read_tag(decoder, &clause.tag);
        types_t label = read_label(decoder, &clause.label);
        if (clause.gives_reference) {
            label = require_last(decoder, label, decoder_reference(decoder, HEAP_EXN, false));
        }
        require_types(decoder, values, label, "type mismatch: a catch does not suit its label");
        ARRAY_PUSH(&decoder->code->catches, clause);
    }
    ARRAY_PUSH(&decoder->code->catches, (catch_t){.ends_list = true});
}

static void open_block(decoder_t *decoder)
{
    enum { NO_RESULT = 0x40, CONTINUES = 0x80 };
    cursor_t *in = decoder->in;
    types_t parameters = no_types;
    types_t results = no_types;
    uint8_t first = cursor_left(in) ? *in->at : NO_RESULT;
    decoder->current.index = NO_INDEX;
    if (first == NO_RESULT) {
        cursor_byte(in);
    } else if (first > NO_RESULT && first < CONTINUES) {
        results = single_type(read_value_type(in, decoder->module));
        decoder->current.type = results.one.letter;
    } else {
        uint64_t index = (uint64_t)cursor_signed(in, 33);
        cursor_require(in,
                       index < decoder->module->signatures.count &&
                           module_type(decoder->module, (uint32_t)index)->kind == HEAP_FUNC,
                       "unknown block type");
        decoder->current.index = (uint32_t)index;
        parameters = decoder_parameters(decoder, (uint32_t)index);
        results = decoder_results(decoder, (uint32_t)index);
    }
    if (decoder->current.op == OP_IF) {
        decoder_pop(decoder, type_of_letter('i'), 0);
    } else if (decoder->current.op == OP_TRY_TABLE) {
        read_catches(decoder);
    }
    decoder_pop_all(decoder, parameters);
    decoder_open_block(decoder, decoder->current.op, parameters, results);
}

static void close_block(decoder_t *decoder)
{
    instruction_t *current = &decoder->current;
    block_t block = decoder_close_block(decoder);
    if (current->op == OP_ELSE) {
        cursor_require(decoder->in, block.op == OP_IF, "else without if");
        decoder_open_block(decoder, OP_ELSE, block.parameters, block.results);
    } else if (current->op == OP_CATCH || current->op == OP_CATCH_ALL) {
        cursor_require(decoder->in, block.op == OP_TRY || block.op == OP_CATCH,
                       "catch without try");
        types_t values = current->op == OP_CATCH ? read_tag(decoder, &current->index) : no_types;
        decoder_open_block(decoder, current->op, values, block.results);
    } else {
        if (current->op == OP_DELEGATE &&
            cursor_require(decoder->in, block.op == OP_TRY, "delegate without try")) {
            read_label(decoder, &current->index);
        }
        if (block.op == OP_IF) {
            require_types(decoder, block.parameters, block.results,
                          "type mismatch: an if with a result has no else");
        }
        decoder_apply(decoder, no_types, block.results);
    }
}

static void decode_branch_table(decoder_t *decoder)
{
    uint32_t count = cursor_count(decoder->in, FUNCTION_SIZE_LIMIT, "labels") + 1;
    decoder->current.index = (uint32_t)decoder->code->labels.count;
    decoder->current.value = count;
    decoder_pop(decoder, type_of_letter('i'), 0);
    types_t previous = no_types;
    for (uint32_t i = 0; i < count && !decoder->in->fault; i++) {
        uint32_t depth;
        types_t types = read_label(decoder, &depth);
        ARRAY_PUSH(&decoder->code->labels, depth);
        cursor_require(decoder->in, !i || previous.count == types.count,
                       "type mismatch: the labels of a br_table differ");
        if (!types.many || types.many != previous.many) {
            decoder_peek_all(decoder, types);
        }
        previous = types;
    }
    decoder_end_flow(decoder);
}

/* The values that stay on the stack if a branch is not taken. */
static void pass_through(decoder_t *decoder, types_t types)
{
    decoder_pop_all(decoder, types);
    decoder_push_all(decoder, types);
}

static void decode_branch_on_null(decoder_t *decoder)
{
    types_t label = read_label(decoder, &decoder->current.index);
    type_t reference = decoder_pop_reference(decoder, NO_INDEX);
    reference.is_nullable = false;
    if (decoder->current.op == OP_BR_ON_NULL) {
        pass_through(decoder, label);
        decoder_push(decoder, reference);
    } else {
        pass_through(decoder, require_last(decoder, label, reference));
    }
}

static void decode_branch_on_cast(decoder_t *decoder)
{
    enum { FROM_NULLABLE = 1, TO_NULLABLE = 2 };
    cursor_t *in = decoder->in;
    uint8_t flags = cursor_byte(in);
    cursor_require(in, flags <= (FROM_NULLABLE | TO_NULLABLE), "unknown kind of cast");
    types_t label = read_label(decoder, &decoder->current.index);
    type_t from =
        decoder_reference(decoder, read_heap_type(in, decoder->module), flags & FROM_NULLABLE);
    const uint8_t *target = in->at;
    type_t to =
        decoder_reference(decoder, read_heap_type(in, decoder->module), flags & TO_NULLABLE);
    decoder_require_type(decoder, to, from);
    decoder_pop(decoder, from, NO_INDEX);
    from.is_nullable &= !to.is_nullable;
    bool on_success = decoder->current.op == OP_BR_ON_CAST;
    pass_through(decoder, require_last(decoder, label, on_success ? to : from));
    decoder_push(decoder, on_success ? from : to);
    decoder->current.value = (uint64_t)(in->at - target);
    decoder->current.may_be_null = to.is_nullable;
}

static types_t function_results(const decoder_t *decoder)
{
    return decoder->stacks->blocks.items[0].results;
}

/* Pops whatever chooses the callee, and returns the index of its type. */
static uint32_t read_callee(decoder_t *decoder)
{
    instruction_t *call = &decoder->current;
    if (call->op == OP_CALL || call->op == OP_RETURN_CALL) {
        return decoder_read_item(decoder, ITEM_FUNCTION, &call->index)->signature;
    }
    call->index = read_type_index(decoder->in, decoder->module, HEAP_FUNC);
    if (call->op == OP_CALL_INDIRECT || call->op == OP_RETURN_CALL_INDIRECT) {
        uint32_t table;
        cursor_require(decoder->in,
                       decoder_read_item(decoder, ITEM_TABLE, &table)->type.letter == 'r',
                       "type mismatch: the table does not hold functions");
        call->value = table;
        decoder_pop(decoder, type_of_letter('i'), NO_INDEX);
    } else {
        decoder_pop(decoder, decoder_reference_to(decoder, call->index, true), NO_INDEX);
    }
    return call->index;
}

static void decode_call(decoder_t *decoder)
{
    uint16_t op = decoder->current.op;
    uint32_t type = read_callee(decoder);
    types_t parameters = decoder_parameters(decoder, type);
    types_t results = decoder_results(decoder, type);
    if (op != OP_RETURN_CALL && op != OP_RETURN_CALL_INDIRECT && op != OP_RETURN_CALL_REF) {
        decoder_apply(decoder, parameters, results);
        return;
    }
    require_types(decoder, results, function_results(decoder),
                  "type mismatch: a tail call has other results than its caller");
    decoder_pop_all(decoder, parameters);
    decoder_end_flow(decoder);
}

static bool decode_exception(decoder_t *decoder)
{
    instruction_t *current = &decoder->current;
    type_t exception = decoder_reference(decoder, HEAP_EXN, true);
    switch (current->op) {
    case OP_THROW:
    case OP_RAISE:
        decoder_pop_all(decoder, read_tag(decoder, &current->index));
        break;
    case OP_THROW_REF:
    case OP_RAISE_REF:
        decoder_pop(decoder, exception, 0);
        break;
    case OP_RETHROW: {
        read_label(decoder, &current->index);
        uint16_t op = decoder_block(decoder, current->index)->op;
        cursor_require(decoder->in, op == OP_CATCH || op == OP_CATCH_ALL,
                       "the label of a rethrow is not of a catch");
        break;
    }
    case OP_RAISED_IS_OTHER:
        read_tag(decoder, &current->index);
        /* fall through */
    case OP_IS_RAISED:
        decoder_push(decoder, type_of_letter('i'));
        break;
    case OP_RAISED_VALUES:
        decoder_apply(decoder, no_types, read_tag(decoder, &current->index));
        break;
    case OP_TAKE_RAISED:
        decoder_push(decoder, exception);
        break;
    default:
        return false;
    }
    if (current->op < OP_OWN) {
        decoder_end_flow(decoder);
    }
    return true;
}

bool decode_control(decoder_t *decoder)
{
    instruction_t *current = &decoder->current;
    switch (current->op) {
    case OP_BLOCK ... OP_IF:
    case OP_TRY:
    case OP_TRY_TABLE:
        open_block(decoder);
        return true;
    case OP_ELSE:
    case OP_CATCH:
    case OP_CATCH_ALL:
    case OP_DELEGATE:
    case OP_END:
        close_block(decoder);
        return true;
    case OP_BR_IF: {
        types_t types = read_label(decoder, &current->index);
        decoder_pop(decoder, type_of_letter('i'), types.count);
        pass_through(decoder, types);
        return true;
    }
    case OP_BR_TABLE:
        decode_branch_table(decoder);
        return true;
    case OP_BR_ON_NULL:
    case OP_BR_ON_NON_NULL:
        decode_branch_on_null(decoder);
        return true;
    case OP_BR_ON_CAST:
    case OP_BR_ON_CAST_FAIL:
        decode_branch_on_cast(decoder);
        return true;
    case OP_CALL ... OP_RETURN_CALL_REF:
    case OP_LEAVE_CALL_REF:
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
        return decode_exception(decoder);
    }
    decoder_end_flow(decoder);
    return true;
}
