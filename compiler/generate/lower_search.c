/* Adds what the search build of `cartc explore` has; see machine/search_instructions.h. */
#include "generate/lowering.h"

/* As compilers write such a function: it ends in `unreachable`, and has no other way out. */
static bool never_returns(const code_t *code)
{
    const instruction_t *steps = code->instructions.items;
    size_t count = code->instructions.count;
    bool may_return = count < 2 || steps[count - 2].op != OP_UNREACHABLE;
    uint32_t depth = 0;
    for (size_t i = 0; i < count && !may_return; i++) {
        uint16_t op = steps[i].op;
        depth += op == OP_BLOCK || op == OP_LOOP || op == OP_IF;
        depth -= op == OP_END;
        may_return = op == OP_RETURN || op == OP_RETURN_CALL || op == OP_RETURN_CALL_INDIRECT ||
                     ((op == OP_BR || op == OP_BR_IF) && steps[i].index == depth);
        for (uint64_t way = 0; op == OP_BR_TABLE && way < steps[i].value; way++) {
            may_return |= code->labels.items[steps[i].index + way] == depth;
        }
    }
    return !may_return;
}

void lower_search_entry(lowering_t *lowering)
{
    lowering->is_panic =
        never_returns(&lowering->code) && !lowering->plan->functions[lowering->function].is_root;
    lower_to(lowering, "", "", "SEARCH_ENTER(%d", lowering->is_panic);
}

static bool compares(const lowering_t *lowering, uint32_t position)
{
    const instruction_t *steps = lowering->code.instructions.items;
    return position != NO_INDEX && steps[position].op >= OP_I32_EQZ &&
           steps[position].op <= OP_F64_GE;
}

static void measure_gap(lowering_t *lowering, const instruction_t *step)
{
    const char *takes = opcode(step->op)->takes;
    const char type[] = {takes[0], '\0'};
    const char *c_type = value_type(takes[0])->c_name;
    if (takes[1]) {
        lower_to(lowering, type, "", "PUT_ASIDE(%s", c_type);
        lower_to(lowering, type, type, "MEASURE_GAP(%s, aside_%s", c_type, c_type);
        lower_to(lowering, "", type, "TAKE_BACK(%s", c_type);
    } else if (!compares(lowering, step->operands[0])) {
        lower_to(lowering, type, type, "MEASURE_GAP(%s, 0", c_type);
    }
}

static bool decides_a_branch(const lowering_t *lowering, const instruction_t *step)
{
    const instruction_t *steps = lowering->code.instructions.items;
    while (step->user != NO_INDEX && steps[step->user].op == OP_I32_EQZ) {
        step = &steps[step->user];
    }
    return step->user != NO_INDEX && lowering->counted[step->user].way_count;
}

void lower_search_choice(lowering_t *lowering, const counted_t *counted)
{
    const instruction_t *step = &lowering->code.instructions.items[lowering->position];
    if (compares(lowering, (uint32_t)lowering->position) && decides_a_branch(lowering, step)) {
        measure_gap(lowering, step);
    } else if (counted->way_count && step->op != OP_BR_TABLE) {
        if (!compares(lowering, (uint32_t)lowering->position - 1)) {
            lower_to(lowering, "i", "i", "MEASURE_GAP(u32, 0");
        }
        lower_to(lowering, "i", "i", "NOTE_CHOICE(%u, @", counted->first_way);
    }
}
