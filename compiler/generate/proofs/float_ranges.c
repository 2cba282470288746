/* A forward analysis: which floats are finite, and which hold no NaN but a computed one. */
#include <float.h>

#include "generate/proofs/flow.h"

static const float_range_t anything = {FLOAT_ANY_BITS, 0};
static const float_range_t computed = {FLOAT_COMPUTED, 0};
static const float_range_t zero = {FLOAT_FINITE, 0};

typedef struct {
    float_range_t range;
    uint32_t stretch; /* it holds only within that stretch of code, unless it is set only once */
    uint32_t set_count;
} local_range_t;

static float_range_t either(float_range_t one, float_range_t other)
{
    return (float_range_t){one.kind < other.kind ? one.kind : other.kind,
                           one.exponent > other.exponent ? one.exponent : other.exponent};
}

/* Rounding never carries a value past a power of two. */
static float_range_t within(int exponent, char type)
{
    return exponent < (type == 'f' ? FLT_MAX_EXP : DBL_MAX_EXP)
               ? (float_range_t){FLOAT_FINITE, exponent > 0 ? exponent : 0}
               : computed;
}

typedef struct {
    bool is_normal;
    bool is_nan;
    int exponent; /* a normal number's magnitude is at least 2 to this power, and below twice it */
} constant_t;

static constant_t take_apart(const instruction_t *step)
{
    if (step->op != OP_F32_CONST && step->op != OP_F64_CONST) {
        return (constant_t){0};
    }
    int fraction_bits = (step->type == 'f' ? FLT_MANT_DIG : DBL_MANT_DIG) - 1;
    int bias = (step->type == 'f' ? FLT_MAX_EXP : DBL_MAX_EXP) - 1;
    int exponent = (int)(step->value >> fraction_bits & (2 * (unsigned)bias + 1)) - bias;
    return (constant_t){exponent > -bias && exponent <= bias,
                        exponent > bias && step->value << (64 - fraction_bits), exponent};
}

/* Of an operator of f32 or f64 that has finite operands. */
static float_range_t range_of_finite(const instruction_t *steps, const instruction_t *step,
                                     unsigned op, int left, int right)
{
    int larger = left > right ? left : right;
    switch (op) {
    case OP_F32_ADD:
    case OP_F32_SUB:
        return within(larger + 1, step->type);
    case OP_F32_MUL:
        return within(left + right, step->type);
    case OP_F32_DIV: {
        constant_t divisor = take_apart(&steps[step->operands[1]]);
        return divisor.is_normal ? within(left - divisor.exponent, step->type) : computed;
    }
    case OP_F32_CEIL ... OP_F32_NEAREST:
    case OP_F32_MIN:
    case OP_F32_MAX:
    case OP_F32_DEMOTE:
    case OP_F64_PROMOTE:
        return within(larger, step->type);
    default:
        return computed;
    }
}

static float_range_t operand(const float_range_t *ranges, const instruction_t *step, size_t which)
{
    return step->operands[which] == NO_INDEX ? anything : ranges[step->operands[which]];
}

static float_range_t range_of(const flow_function_t *function, const float_range_t *ranges,
                              const instruction_t *step)
{
    unsigned op = step->op >= OP_F64_ABS && step->op <= OP_F64_COPYSIGN
                      ? step->op - (OP_F64_ABS - OP_F32_ABS)
                      : step->op;
    float_range_t left = operand(ranges, step, 0);
    switch (op) {
    case OP_F32_CONST:
    case OP_F64_CONST:
        return take_apart(step).is_nan ? anything
                                       : within(take_apart(step).exponent + 1, step->type);
    case OP_F32_CONVERT_I32_S ... OP_F32_CONVERT_I64_U:
    case OP_F64_CONVERT_I32_S ... OP_F64_CONVERT_I64_U:
        return within(opcode(op)->takes[0] == 'i' ? 32 : 64, step->type);
    case OP_F32_ABS:
    case OP_LOCAL_TEE:
        return left;
    case OP_F32_NEG:
        return left.kind == FLOAT_FINITE ? left : anything;
    case OP_SELECT:
    case OP_SELECT_TYPED:
        return either(left, operand(ranges, step, 1));
    case OP_CALL:
        return flow_callee(function, step)->result;
    default:
        break;
    }
    if (opcode(op)->nan != NAN_MADE) {
        return anything;
    }
    float_range_t right = opcode(op)->takes[1] ? operand(ranges, step, 1) : zero;
    return either(left, right).kind == FLOAT_FINITE
               ? range_of_finite(function->code->instructions.items, step, op, left.exponent,
                                 right.exponent)
               : computed;
}

/* What each open block has been seen to give. The first is the function. */
typedef ARRAY_OF(float_range_t) results_t;

static void give(results_t *results, size_t depth, float_range_t range)
{
    float_range_t *result = &results->items[results->count - 1 - depth];
    *result = either(*result, range);
}

/* Nothing runs on from it into the next instruction. */
static bool ends_flow(const instruction_t *step)
{
    return step->op == OP_UNREACHABLE || step->op == OP_BR || step->op == OP_BR_TABLE ||
           step->op == OP_RETURN;
}

static void follow_results(const code_t *code, size_t at, float_range_t *ranges, results_t *results)
{
    const instruction_t *step = &code->instructions.items[at];
    switch (step->op) {
    case OP_BLOCK ... OP_IF:
        /* An if with no else gives its parameters. */
        ARRAY_PUSH(results, step->index == NO_INDEX ? zero : anything);
        break;
    case OP_ELSE:
    case OP_END:
        if (!at || !ends_flow(step - 1)) {
            give(results, 0, operand(ranges, step, 0));
        }
        if (step->op == OP_END) {
            ranges[at] = results->items[--results->count];
        }
        break;
    case OP_BR:
    case OP_BR_IF:
        give(results, step->index, operand(ranges, step, 0));
        break;
    case OP_BR_TABLE:
        for (size_t i = 0; i < step->value; i++) {
            give(results, code->labels.items[step->index + i], anything);
        }
        break;
    case OP_RETURN:
    case OP_RETURN_CALL:
    case OP_RETURN_CALL_INDIRECT:
        give(results, results->count - 1,
             step->op == OP_RETURN ? operand(ranges, step, 0) : anything);
        break;
    default:
        break;
    }
}

float_range_t *flow_find_float_ranges(const flow_function_t *function)
{
    const code_t *code = function->code;
    const instruction_t *steps = code->instructions.items;
    float_range_t *ranges = alloc_zeroed(code->instructions.count, sizeof *ranges);
    local_range_t *locals = alloc_zeroed(code->locals.size, sizeof *locals);
    for (size_t i = 0; function->signature.parameters[i]; i++) {
        locals[i].set_count = 1;
    }
    for (size_t at = 0; at < code->instructions.count; at++) {
        if (sets_local(&steps[at])) {
            locals[steps[at].index].set_count++;
        }
    }
    results_t results = {0};
    ARRAY_PUSH(&results, zero);
    uint32_t stretch = 1;
    for (size_t at = 0; at < code->instructions.count; at++) {
        const instruction_t *step = &steps[at];
        if (step->type == 'f' || step->type == 'F') {
            ranges[at] = range_of(function, ranges, step);
        }
        follow_results(code, at, ranges, &results);
        if (is_jumped_to(step)) {
            stretch++;
        } else if (sets_local(step)) {
            locals[step->index].range = operand(ranges, step, 0);
            locals[step->index].stretch = stretch;
        } else if (step->op == OP_LOCAL_GET &&
                   (locals[step->index].stretch == stretch || locals[step->index].set_count == 1)) {
            ranges[at] = locals[step->index].range;
        }
    }
    free(results.items);
    free(locals);
    return ranges;
}
