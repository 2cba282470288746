/* A select between the two floats that were just compared is one instruction on x86. The C compiler
 * cannot find it, because one of them is disguised in the comparison. */
#include "generate/proofs/flow.h"

enum { FURTHEST_APART = 100 };

static bool is_same_value(const instruction_t *steps, uint32_t earlier, uint32_t later)
{
    if (earlier == NO_INDEX || later == NO_INDEX || later - earlier > FURTHEST_APART) {
        return false;
    }
    if (steps[later].op == OP_F32_CONST || steps[later].op == OP_F64_CONST) {
        return steps[earlier].op == steps[later].op && steps[earlier].value == steps[later].value;
    }
    bool is_same = names_local(&steps[earlier]) && steps[later].op == OP_LOCAL_GET &&
                   steps[earlier].index == steps[later].index;
    for (const instruction_t *step = &steps[earlier + 1]; is_same && step < &steps[later]; step++) {
        is_same = !is_jumped_to(step) && !(sets_local(step) && step->index == steps[later].index);
    }
    return is_same;
}

clamp_t flow_find_clamp(const code_t *code, size_t select)
{
    const instruction_t *steps = code->instructions.items;
    const instruction_t *test = &steps[select - 1];
    bool is_less = test->op == OP_F32_LT || test->op == OP_F64_LT;
    if (!is_less && test->op != OP_F32_GT && test->op != OP_F64_GT) {
        return CLAMP_NONE;
    }
    for (size_t first = 0; first < 2; first++) {
        if (is_same_value(steps, steps[select].operands[0], test->operands[first]) &&
            is_same_value(steps, steps[select].operands[1], test->operands[1 - first])) {
            return is_less == !first ? CLAMP_TO_LESSER : CLAMP_TO_GREATER;
        }
    }
    return CLAMP_NONE;
}
