/* Lowers objects, casts and simplified exceptions into the macros of machine/heap/instructions.h.
 */
#include "generate/c_text.h"
#include "generate/features/c_heap.h"
#include "generate/lowering.h"
#include "machine/abi.h"

/* The type of a struct, an array or an exception. */
typedef struct {
    const type_set_t *set;
    uint32_t number;
    const defined_type_t *type;
} shape_t;

typedef struct {
    char letters[2]; /* on the stack */
    const char *c_type;
    uint32_t offset;
} field_t;

static shape_t shape_of(const lowering_t *lowering, const instruction_t *step)
{
    const type_set_t *set = &lowering->plan->program->defined_types;
    uint32_t number = step->op >= OP_RAISE ? lowering->linked->numbers[ITEM_TAG][step->index]
                                           : heap_type_of(lowering->linked->types[step->index]);
    return (shape_t){set, number, type_set_at(set, number)};
}

static field_t field_of(shape_t shape, size_t index, bool is_signed)
{
    type_t type = type_set_part(shape.set, shape.type, index);
    const char *c_type = type.letter == TYPE_I8    ? is_signed ? "s8" : "u8"
                         : type.letter == TYPE_I16 ? is_signed ? "s16" : "u16"
                                                   : value_type(type.letter)->c_name;
    return (field_t){
        {type_unpacked(type).letter}, c_type, type_set_offset(shape.set, shape.type, index)};
}

static void begin_object(lowering_t *lowering, uint32_t size)
{
    lower_name(lowering);
    lower_charge(lowering, size / GUEST_BYTES_PER_FUEL);
    lower_to(lowering, "", "", "BEGIN_OBJECT(%u", size);
}

/* The offset is an operand, so that a long array needs only one intrinsic. */
static void initialise(lowering_t *lowering, field_t field)
{
    lower_to_i32(lowering, field.offset);
    lower_to(lowering, (char[]){field.letters[0], 'i', 0}, "", "INITIALISE(%s", field.c_type);
}

static void lower_new_struct(lowering_t *lowering, shape_t shape, bool has_values)
{
    begin_object(lowering, shape.type->size);
    for (size_t i = has_values ? shape.type->field_count : 0; i-- > 0;) {
        initialise(lowering, field_of(shape, i, false));
    }
    lower_to(lowering, "", "e", "FINISH_OBJECT(%u, %u", shape.number, shape.type->size);
}

static void lower_field(lowering_t *lowering, const instruction_t *step)
{
    field_t field = field_of(shape_of(lowering, step), step->value, step->op == OP_STRUCT_GET_S);
    const char *check = step->may_be_null ? "REQUIRE_PRESENT" : "KNOWN_PRESENT";
    if (step->may_be_null) {
        lower_name(lowering);
    }
    if (step->op == OP_STRUCT_SET) {
        lower_to(lowering, (char[]){'e', field.letters[0], 0}, "", "SET_FIELD(%s, %s, %u", check,
                 field.c_type, field.offset);
    } else {
        lower_to(lowering, "e", field.letters, "GET_FIELD(%s, %s, %u", check, field.c_type,
                 field.offset);
    }
}

/* Copies in the constant operands of a long array.new_fixed all at once, since C compilers take
 * minutes over thousands of stores. Returns which they are; the caller frees that. */
static bool *initialise_constants(lowering_t *lowering, uint32_t length, uint32_t stride)
{
    enum { SHORTEST = 16, SEARCHED_PER_ELEMENT = 16 };
    bool *is_constant = alloc_zeroed(length, sizeof *is_constant);
    if (length < SHORTEST) {
        return is_constant;
    }
    uint8_t *bytes = alloc_zeroed(length, stride);
    size_t position = lowering->position;
    for (size_t back = 1; back <= position && back <= (size_t)length * SEARCHED_PER_ELEMENT;
         back++) {
        const instruction_t *maker = &lowering->code.instructions.items[position - back];
        if (maker->user == position && maker->op >= OP_I32_CONST && maker->op <= OP_F64_CONST) {
            is_constant[maker->place] = true;
            memcpy(bytes + (size_t)maker->place * stride, &maker->value, stride);
        }
    }
    buffer_t text = {0};
    c_add_string(&text, (bytes_t){bytes, (size_t)length * stride});
    lower_to(lowering, "", "", "INITIALISE_ELEMENTS(%s", buffer_text(&text));
    buffer_free(&text);
    free(bytes);
    return is_constant;
}

static void lower_fixed_array(lowering_t *lowering, shape_t shape, uint32_t length)
{
    field_t element = field_of(shape, 0, false);
    uint32_t stride = type_size(type_set_part(shape.set, shape.type, 0));
    uint32_t size = (uint32_t)heap_padded(HEAP_ARRAY_HEADER + length * stride);
    begin_object(lowering, size);
    bool *is_constant = initialise_constants(lowering, length, stride);
    for (uint32_t i = length; i-- > 0;) {
        element.offset = HEAP_ARRAY_HEADER + i * stride;
        if (is_constant[i]) {
            buffer_add_byte(&lowering->routine.out, OP_DROP);
        } else {
            initialise(lowering, element);
        }
    }
    free(is_constant);
    lower_to_i32(lowering, length);
    initialise(lowering, (field_t){"i", "u32", HEAP_LENGTH_OFFSET});
    lower_to(lowering, "", "e", "FINISH_OBJECT(%u, %u", shape.number, size);
}

static void lower_element(lowering_t *lowering, const instruction_t *step)
{
    field_t element = field_of(shape_of(lowering, step), 0, step->op == OP_ARRAY_GET_S);
    lower_name(lowering);
    if (step->op == OP_ARRAY_SET) {
        lower_to(lowering, (char[]){'e', 'i', element.letters[0], 0}, "", "SET_ELEMENT(%s",
                 element.c_type);
    } else {
        lower_to(lowering, "ei", element.letters, "GET_ELEMENT(%s", element.c_type);
    }
}

/* Those that the machine carries out, and charges for. */
static void lower_whole_array(lowering_t *lowering, const instruction_t *step)
{
    shape_t shape = shape_of(lowering, step);
    field_t element = field_of(shape, 0, false);
    bool is_data = step->op == OP_ARRAY_NEW_DATA || step->op == OP_ARRAY_INIT_DATA;
    uint32_t segment = (uint32_t)step->value + (is_data ? lowering->linked->first_data_segment
                                                        : lowering->linked->first_element_segment);
    lower_name(lowering);
    lower_save_fuel(lowering);
    switch (step->op) {
    case OP_ARRAY_NEW:
        lower_to(lowering, (char[]){element.letters[0], 'i', 0}, "e", "NEW_ARRAY(%s, %u",
                 element.c_type, shape.number);
        break;
    case OP_ARRAY_NEW_DEFAULT:
        lower_to(lowering, "i", "e", "guest_heap_array_new(%u", shape.number);
        break;
    case OP_ARRAY_NEW_DATA:
    case OP_ARRAY_NEW_ELEM:
        lower_to(lowering, "ii", "e", "guest_heap_array_from_segment(%u, %u", shape.number,
                 segment);
        break;
    case OP_ARRAY_FILL:
        lower_to(lowering, (char[]){'e', 'i', element.letters[0], 'i', 0}, "", "FILL_ARRAY(%s",
                 element.c_type);
        break;
    case OP_ARRAY_COPY:
        lower_to(lowering, "eieii", "", "guest_heap_array_copy(");
        break;
    default:
        lower_to(lowering, "eiii", "", "guest_heap_array_init(%u", segment);
    }
    lower_reload_fuel(lowering);
}

static void lower_cast(lowering_t *lowering, const instruction_t *step)
{
    bool is_cast = step->op >= OP_REF_CAST;
    if (is_cast) {
        lower_name(lowering);
    }
    uint32_t type = program_heap_type(lowering->linked, (uint32_t)step->value);
    lower_to(lowering, "e", "i", "%s(%s, %d", is_cast ? "CAST" : "TEST",
             c_type_test(lowering->plan->program, type).text,
             step->op == OP_REF_TEST_NULL || step->op == OP_REF_CAST_NULL);
}

static void require_present(lowering_t *lowering, const instruction_t *step)
{
    if (step->may_be_null) {
        lower_name(lowering);
        lower_to(lowering, "e", "e", "AS_PRESENT(");
    }
}

static void lower_raised_values(lowering_t *lowering, shape_t shape)
{
    for (size_t i = 0; i < shape.type->field_count; i++) {
        field_t field = field_of(shape, i, false);
        lower_to(lowering, "", field.letters, "RAISED_FIELD(%s, %u", field.c_type, field.offset);
    }
}

static bool lower_exception(lowering_t *lowering, const instruction_t *step)
{
    switch (step->op) {
    case OP_RAISE:
    case OP_RAISE_REF:
        if (step->op == OP_RAISE) {
            lower_new_struct(lowering, shape_of(lowering, step), true);
        } else {
            lower_name(lowering);
            require_present(lowering, step);
        }
        lower_to(lowering, "e", "", "RAISE(");
        break;
    case OP_IS_RAISED:
        lower_to(lowering, "", "i", "IS_RAISED(");
        break;
    case OP_RAISED_IS_OTHER:
        lower_to(lowering, "", "i", "RAISED_IS_OTHER(%u", shape_of(lowering, step).number);
        break;
    case OP_RAISED_VALUES:
        lower_raised_values(lowering, shape_of(lowering, step));
        break;
    case OP_TAKE_RAISED:
        lower_to(lowering, "", "e", "TAKE_RAISED(@");
        break;
    default:
        return false;
    }
    return true;
}

bool lower_heap(lowering_t *lowering, const instruction_t *step)
{
    enum { OP_I32_EQ = OP_I32_EQZ + 1 };
    switch (step->op) {
    case OP_STRUCT_NEW:
    case OP_STRUCT_NEW_DEFAULT:
        lower_new_struct(lowering, shape_of(lowering, step), step->op == OP_STRUCT_NEW);
        break;
    case OP_STRUCT_GET ... OP_STRUCT_SET:
        lower_field(lowering, step);
        break;
    case OP_ARRAY_NEW_FIXED:
        lower_fixed_array(lowering, shape_of(lowering, step), (uint32_t)step->value);
        break;
    case OP_ARRAY_GET ... OP_ARRAY_SET:
        lower_element(lowering, step);
        break;
    case OP_ARRAY_NEW ... OP_ARRAY_NEW_DEFAULT:
    case OP_ARRAY_NEW_DATA ... OP_ARRAY_NEW_ELEM:
    case OP_ARRAY_FILL ... OP_ARRAY_INIT_ELEM:
        lower_whole_array(lowering, step);
        break;
    case OP_ARRAY_LEN:
        require_present(lowering, step);
        lower_to(lowering, "e", "i", "LENGTH(");
        break;
    case OP_REF_TEST ... OP_REF_CAST_NULL:
        lower_cast(lowering, step);
        break;
    case OP_REF_AS_NON_NULL:
        require_present(lowering, step);
        break;
    case OP_REF_EQ:
        buffer_add_byte(&lowering->routine.out, OP_I32_EQ);
        break;
    case OP_REF_I31:
        lower_to(lowering, "i", "e", "NEW_I31(");
        break;
    case OP_I31_GET_S:
    case OP_I31_GET_U:
        require_present(lowering, step);
        lower_to(lowering, "e", "i", "GET_I31(%s", step->op == OP_I31_GET_S ? "s32" : "u32");
        break;
    case OP_ANY_CONVERT_EXTERN:
    case OP_EXTERN_CONVERT_ANY:
        break;
    default:
        return lower_exception(lowering, step);
    }
    return true;
}
