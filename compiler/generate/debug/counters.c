#include "generate/debug/counters.h"

#include "generate/features/simplify.h"

counted_t *counters_assign(const code_t *code, uint32_t *next)
{
    counted_t *counted = alloc_zeroed(code->instructions.count, sizeof *counted);
    uint32_t block = (*next)++;
    for (size_t i = 0; i < code->instructions.count; i++) {
        const instruction_t *step = &code->instructions.items[i];
        counted[i].block = NO_INDEX;
        if (is_jumped_to(step) || (step->is_added && step->op == OP_BR_IF)) {
            block = NO_INDEX;
        } else if (step->op != OP_BLOCK && step->op != OP_NOP && !step->is_added) {
            counted[i].begins_block = block == NO_INDEX;
            counted[i].block = block = block == NO_INDEX ? (*next)++ : block;
        }
        if (!step->is_added &&
            (step->op == OP_IF || step->op == OP_BR_IF || step->op == OP_BR_TABLE)) {
            counted[i].way_count = step->op == OP_BR_TABLE ? (uint32_t)step->value : 2;
            counted[i].first_way = *next;
            *next += counted[i].way_count;
            block = NO_INDEX;
        }
    }
    return counted;
}

uint32_t *counters_lay_out(const program_t *program)
{
    uint32_t *firsts = alloc_zeroed(program->functions.count + 1, sizeof *firsts);
    code_t code = {0};
    for (size_t i = 0; i < program->functions.count; i++) {
        const program_function_t *function = &program->functions.items[i];
        firsts[i + 1] = firsts[i];
        if (!function->host.member) {
            decode_simplified(&code, program, (uint32_t)i);
            free(counters_assign(&code, &firsts[i + 1]));
        }
    }
    code_free(&code);
    return firsts;
}
