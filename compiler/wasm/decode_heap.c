/* Structs, arrays, i31s and casts. */
#include "wasm/decoder.h"

static type_t field_at(types_t fields, uint32_t index)
{
    return index < fields.count ? types_at(fields, index) : type_of_letter('i');
}

static void require_defaults(decoder_t *decoder)
{
    cursor_t *in = decoder->in;
    cursor_require(in,
                   in->fault || module_type(decoder->module, decoder->current.index)->has_defaults,
                   "type mismatch: a field has no default value");
}

static void require_mutable(decoder_t *decoder, type_t field)
{
    cursor_require(decoder->in, field.is_mutable, "an immutable field or array is set");
}

static void require_packing(decoder_t *decoder, type_t field, bool is_extended)
{
    cursor_require(decoder->in, (type_unpacked(field).letter != field.letter) == is_extended,
                   "type mismatch: a packed field, and no other, is read with a sign");
}

/* Pops the object that the instruction's type describes, which is its first operand. */
static void pop_object(decoder_t *decoder)
{
    decoder_pop(decoder, decoder_reference_to(decoder, decoder->current.index, true), 0);
}

static void push_object(decoder_t *decoder)
{
    decoder_push(decoder, decoder_reference_to(decoder, decoder->current.index, false));
}

/* Those that follow the object. A * stands for the field. */
static void pop_operands(decoder_t *decoder, const char *letters, type_t field)
{
    for (size_t i = strlen(letters); i-- > 0;) {
        decoder_pop(decoder, letters[i] == '*' ? type_unpacked(field) : type_of_letter(letters[i]),
                    i + 1);
    }
    pop_object(decoder);
}

static void decode_struct(decoder_t *decoder)
{
    instruction_t *current = &decoder->current;
    current->index = read_type_index(decoder->in, decoder->module, HEAP_STRUCT);
    types_t fields = decoder_parameters(decoder, current->index);
    if (current->op <= OP_STRUCT_NEW_DEFAULT) {
        if (current->op == OP_STRUCT_NEW) {
            decoder_pop_all(decoder, fields);
        } else {
            require_defaults(decoder);
        }
        push_object(decoder);
        return;
    }
    current->value = cursor_index(decoder->in, fields.count, "field");
    type_t field = field_at(fields, (uint32_t)current->value);
    if (current->op == OP_STRUCT_SET) {
        require_mutable(decoder, field);
        pop_operands(decoder, "*", field);
    } else {
        require_packing(decoder, field, current->op != OP_STRUCT_GET);
        pop_object(decoder);
        decoder_push(decoder, type_unpacked(field));
    }
}

static void read_segment(decoder_t *decoder, type_t element)
{
    uint16_t op = decoder->current.op;
    uint32_t segment;
    if (op == OP_ARRAY_NEW_DATA || op == OP_ARRAY_INIT_DATA) {
        segment = decoder_read_data_index(decoder);
        cursor_require(decoder->in, !element.heap, "type mismatch: data cannot hold references");
    } else {
        decoder_require_type(decoder, decoder_read_element_index(decoder, &segment), element);
    }
    decoder->current.value = segment;
}

static void decode_new_array(decoder_t *decoder, type_t element)
{
    instruction_t *current = &decoder->current;
    if (current->op == OP_ARRAY_NEW) {
        decoder_apply_letters(decoder, "*i", "", type_unpacked(element));
    } else if (current->op == OP_ARRAY_NEW_DEFAULT) {
        require_defaults(decoder);
        decoder_apply_letters(decoder, "i", "", element);
    } else if (current->op == OP_ARRAY_NEW_FIXED) {
        uint32_t count = cursor_u32(decoder->in);
        current->value = count;
        if (cursor_limit(decoder->in, count, FIELD_COUNT_LIMIT, "elements in an array.new_fixed")) {
            decoder_pop_all(decoder, (types_t){.one = element, .count = count});
        }
    } else {
        read_segment(decoder, element);
        decoder_apply_letters(decoder, "ii", "", element);
    }
    push_object(decoder);
}

static void decode_array_copy(decoder_t *decoder, type_t element)
{
    uint32_t source = read_type_index(decoder->in, decoder->module, HEAP_ARRAY);
    type_t copied = field_at(decoder_parameters(decoder, source), 0);
    cursor_require(decoder->in, type_set_matches(&decoder->module->types, copied, element),
                   "type mismatch: the arrays of a copy do not match");
    pop_operands(decoder, "i*ii", decoder_reference_to(decoder, source, true));
}

static void decode_array(decoder_t *decoder)
{
    instruction_t *current = &decoder->current;
    current->index = read_type_index(decoder->in, decoder->module, HEAP_ARRAY);
    type_t element = field_at(decoder_parameters(decoder, current->index), 0);
    if (current->op >= OP_ARRAY_SET) {
        require_mutable(decoder, element);
    }
    switch (current->op) {
    case OP_ARRAY_NEW ... OP_ARRAY_NEW_ELEM:
        decode_new_array(decoder, element);
        break;
    case OP_ARRAY_GET ... OP_ARRAY_GET_U:
        require_packing(decoder, element, current->op != OP_ARRAY_GET);
        pop_operands(decoder, "i", element);
        decoder_push(decoder, type_unpacked(element));
        break;
    case OP_ARRAY_SET:
    case OP_ARRAY_FILL:
        pop_operands(decoder, current->op == OP_ARRAY_SET ? "i*" : "i*i", element);
        break;
    case OP_ARRAY_COPY:
        decode_array_copy(decoder, element);
        break;
    default:
        read_segment(decoder, element);
        pop_operands(decoder, "iii", element);
    }
}

static void decode_cast(decoder_t *decoder)
{
    instruction_t *current = &decoder->current;
    uint32_t heap = read_heap_type(decoder->in, decoder->module);
    uint32_t top = type_set_top(&decoder->module->types, heap);
    current->value = heap;
    decoder_pop(decoder, decoder_reference(decoder, top, true), 0);
    decoder_push(decoder, current->op <= OP_REF_TEST_NULL
                              ? type_of_letter('i')
                              : decoder_reference(decoder, heap, current->op == OP_REF_CAST_NULL));
}

static void convert(decoder_t *decoder, uint32_t from, uint32_t to)
{
    type_t found = decoder_pop(decoder, decoder_reference(decoder, from, true), 0);
    decoder_push(decoder, decoder_reference(decoder, to, found.is_nullable));
}

bool decode_heap(decoder_t *decoder)
{
    switch (decoder->current.op) {
    case OP_STRUCT_NEW ... OP_STRUCT_SET:
        decode_struct(decoder);
        break;
    case OP_ARRAY_NEW ... OP_ARRAY_SET:
    case OP_ARRAY_FILL ... OP_ARRAY_INIT_ELEM:
        decode_array(decoder);
        break;
    case OP_ARRAY_LEN:
        decoder_apply_letters(decoder, "*", "i", decoder_reference(decoder, HEAP_ARRAY, true));
        break;
    case OP_REF_TEST ... OP_REF_CAST_NULL:
        decode_cast(decoder);
        break;
    case OP_ANY_CONVERT_EXTERN:
        convert(decoder, HEAP_EXTERN, HEAP_ANY);
        break;
    case OP_EXTERN_CONVERT_ANY:
        convert(decoder, HEAP_ANY, HEAP_EXTERN);
        break;
    case OP_REF_I31:
        decoder_apply_letters(decoder, "i", "*", decoder_reference(decoder, HEAP_I31, false));
        break;
    case OP_I31_GET_S:
    case OP_I31_GET_U:
        decoder_apply_letters(decoder, "*", "i", decoder_reference(decoder, HEAP_I31, true));
        break;
    case OP_REF_EQ:
        decoder_apply_letters(decoder, "**", "i", decoder_reference(decoder, HEAP_EQ, true));
        break;
    case OP_REF_AS_NON_NULL: {
        type_t found = decoder_pop_reference(decoder, 0);
        found.is_nullable = false;
        decoder_push(decoder, found);
        break;
    }
    default:
        return false;
    }
    return true;
}
