#include "generate/cold_code.h"

#include "base/text.h"

/* Exports that run once, by the habit of toolchains and consoles. */
#define STARTING_EXPORTS "_initialize _start init initialise start"

bool code_repeats(const code_t *code)
{
    buffer_t is_loop = {0}; /* for each open block */
    buffer_add_byte(&is_loop, false);
    bool repeats = false;
    for (size_t at = 0; at < code->instructions.count && !repeats; at++) {
        const instruction_t *step = &code->instructions.items[at];
        if (opens_block(step)) {
            buffer_add_byte(&is_loop, step->op == OP_LOOP);
        }
        for (size_t i = 0; i < label_count(step); i++) {
            repeats |= is_loop.data[is_loop.size - 1 - label_at(code, step, i)];
        }
        is_loop.size -= step->op == OP_END;
    }
    buffer_free(&is_loop);
    return repeats;
}

void find_hot_functions(plan_t *plan, const graph_t *calls)
{
    const program_t *program = plan->program;
    ARRAY_OF(uint32_t) waiting = {0};
    for (size_t i = 0; i < program->exports.count; i++) {
        const program_export_t *export = &program->exports.items[i];
        if (export->kind == ITEM_FUNCTION && !text_lists_word(STARTING_EXPORTS, export->name)) {
            ARRAY_PUSH(&waiting, export->number);
        }
    }
    for (uint32_t i = 0; i < program->functions.count; i++) {
        const graph_node_t *node = &calls->nodes[i];
        if (node->is_reached && (plan->functions[i].repeats || node->is_in_cycle)) {
            ARRAY_PUSH(&waiting, i);
        }
    }
    bool *is_hot = alloc_zeroed(calls->count, sizeof *is_hot);
    while (waiting.count) {
        uint32_t number = waiting.items[--waiting.count];
        const graph_node_t *node = &calls->nodes[number];
        for (size_t i = 0; !is_hot[number] && i < node->targets.count; i++) {
            ARRAY_PUSH(&waiting, node->targets.items[i]);
        }
        is_hot[number] = true;
    }
    for (size_t i = 0; i < program->functions.count; i++) {
        plan->functions[i].is_hot = is_hot[i];
    }
    free(is_hot);
    free(waiting.items);
}
