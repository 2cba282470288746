#include "game/constants.h"

typedef struct {
    program_t *program;
    const program_module_t *linked;
    constant_t *top; /* of the stack */
} evaluator_t;

static uint64_t calculate(unsigned op, uint64_t left, uint64_t right)
{
    unsigned which = op - (op >= OP_I64_ADD ? OP_I64_ADD : OP_I32_ADD);
    uint64_t result = which == 0 ? left + right : which == 1 ? left - right : left * right;
    return op >= OP_I64_ADD ? result : (uint32_t)result;
}

/* Zeroed. NULL once the objects are over their limit, for which the program is refused. */
static uint8_t *add_object(program_t *program, uint64_t size)
{
    program->has_too_many_objects |= program->objects.size + size > CONSTANT_OBJECTS_LIMIT;
    return program->has_too_many_objects ? NULL
                                         : memset(buffer_extend(&program->objects, size), 0, size);
}

static void store_field(program_t *program, uint8_t *place, type_t field, const constant_t *value)
{
    memcpy(place, value->bits, type_size(field));
    if (field.letter == 'r' && value->bits[0]) {
        program->functions.items[value->bits[0] - 1].is_in_object = true;
    }
}

static uint32_t make_object(evaluator_t *evaluator, const instruction_t *step)
{
    program_t *program = evaluator->program;
    const type_set_t *set = &program->defined_types;
    uint32_t number = heap_type_of(evaluator->linked->types[step->index]);
    const defined_type_t *type = type_set_at(set, number);
    bool is_array = type->kind == HEAP_ARRAY;
    uint64_t count = !is_array                        ? type->field_count
                     : step->op == OP_ARRAY_NEW_FIXED ? step->value
                                                      : (--evaluator->top)->bits[0];
    bool is_default = step->op == OP_STRUCT_NEW_DEFAULT || step->op == OP_ARRAY_NEW_DEFAULT;
    evaluator->top -= is_default ? 0 : step->op == OP_ARRAY_NEW ? 1 : count;
    uint64_t stride = is_array ? type_size(type_set_part(set, type, 0)) : 0;
    uint8_t *object = add_object(program, heap_padded(type->size + count * stride));
    if (!object) {
        return 0;
    }
    store_u32(object, number);
    if (is_array) {
        store_u32(object + HEAP_LENGTH_OFFSET, (uint32_t)count);
    }
    for (size_t i = 0; !is_default && i < count; i++) {
        size_t field = is_array ? 0 : i;
        store_field(program, object + type_set_offset(set, type, field) + i * stride,
                    type_set_part(set, type, field),
                    evaluator->top + (step->op == OP_ARRAY_NEW ? 0 : i));
    }
    return (uint32_t)(object - program->objects.data);
}

/* Pops its operands. */
static constant_t result_of(evaluator_t *evaluator, const instruction_t *step)
{
    uint32_t *const *numbers = evaluator->linked->numbers;
    switch (step->op) {
    case OP_I32_CONST ... OP_F64_CONST:
    case OP_REF_NULL:
        return (constant_t){{step->value}};
    case OP_V128_CONST:
        return (constant_t){{step->value, load_u64(step->encoding.data + step->encoding.size - 8)}};
    case OP_GLOBAL_GET: {
        const uint64_t *bits =
            evaluator->program->globals.items[numbers[ITEM_GLOBAL][step->index]].bits;
        return (constant_t){{bits[0], bits[1]}};
    }
    case OP_REF_FUNC:
        return (constant_t){{reference_to(numbers[ITEM_FUNCTION][step->index])}};
    case OP_STRUCT_NEW ... OP_ARRAY_NEW_FIXED:
        return (constant_t){{make_object(evaluator, step)}};
    case OP_REF_I31:
        return (constant_t){{(uint32_t)((--evaluator->top)->bits[0] << 1 | 1)}};
    case OP_ANY_CONVERT_EXTERN:
    case OP_EXTERN_CONVERT_ANY:
        return *--evaluator->top;
    default:
        evaluator->top -= 2;
        return (constant_t){
            {calculate(step->op, evaluator->top[0].bits[0], evaluator->top[1].bits[0])}};
    }
}

constant_t constant_evaluate(program_t *program, code_t *code, cursor_t *in, type_t type)
{
    const program_module_t *linked = &program->modules.items[program->modules.count - 1];
    code_decode_constant(code, linked->module, in, type);
    constant_t *stack = alloc_zeroed(code->instructions.count, sizeof *stack);
    evaluator_t evaluator = {program, linked, stack};
    for (const instruction_t *step = code->instructions.items; step->op != OP_END; step++) {
        constant_t result = result_of(&evaluator, step);
        *evaluator.top++ = result;
    }
    constant_t value = stack[0];
    free(stack);
    return value;
}
