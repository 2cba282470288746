/* Adds what the builds of debug/debugging.h have, beyond the sites that lowering.c records. */
#include "generate/c_calls.h"
#include "generate/lowering.h"

static uint32_t module_of(const lowering_t *lowering)
{
    return lowering->plan->program->functions.items[lowering->function].module;
}

static const memory_layout_t *layout_of(const lowering_t *lowering)
{
    return &lowering->plan->debugging.layouts[module_of(lowering)];
}

void lower_debug_entry(lowering_t *lowering)
{
    const debugging_t *debugging = &lowering->plan->debugging;
    if (lowering->plan->first_counters) {
        uint32_t next = lowering->plan->first_counters[lowering->function];
        lower_count(lowering, next);
        lowering->counted = counters_assign(&lowering->code, &next);
    }
    if (lowering->plan->is_for_search) {
        lower_search_entry(lowering);
    }
    if (debugging->level >= DEBUG_TRACED) {
        lower_to(lowering, "", "", "TRACE_ENTER(%u, %u", lowering->function,
                 program_memory_of(lowering->plan->program, module_of(lowering)));
    }
    if (debugging->level == DEBUG_IN_SOURCE_TERMS) {
        lower_to(lowering, "", "", "KEEP_LOCAL(\"%s\"",
                 debugging->terms.functions[lowering->function].symbol);
    }
    if (debugging->level >= DEBUG_CHECKED) {
        lower_to(lowering, "", "", "CHECK_ENTRY(%u", layout_of(lowering)->first_used_address);
        lowering->moves_stack =
            memory_layout_find_stack_moves(layout_of(lowering), &lowering->code);
    }
}

static void begin_line(lowering_t *lowering, const source_line_t *line)
{
    buffer_t directive = {0};
    source_line_add_directive(line, &directive);
    if (line->inlined == NO_INDEX) {
        lower_to(lowering, "", "", "%sNEW_LINE(", buffer_text(&directive));
    } else {
        c_file_need_inlined(&lowering->unit->file, line->inlined);
        lower_to(lowering, "", "", "%sinlined_%u(", buffer_text(&directive), line->inlined);
    }
    buffer_free(&directive);
}

static void count(lowering_t *lowering, const counted_t *counted)
{
    if (counted->begins_block) {
        lower_count(lowering, counted->block);
    }
    if (lowering->plan->is_for_search) {
        lower_search_choice(lowering, counted);
    } else if (lowering->code.instructions.items[lowering->position].op == OP_BR_TABLE) {
        lower_to(lowering, "i", "i", "COUNT_CASE(%u, %u, @", counted->first_way,
                 counted->way_count - 1);
    } else if (counted->way_count) {
        lower_to(lowering, "i", "i", "COUNT_CHOICE(%u, @", counted->first_way);
    }
}

void lower_debug_before(lowering_t *lowering)
{
    if (lowering->counted) {
        count(lowering, &lowering->counted[lowering->position]);
    }
    const source_terms_t *terms = plan_source_terms(lowering->plan);
    const source_function_t *function = terms ? &terms->functions[lowering->function] : NULL;
    while (function && lowering->next_line < function->lines.count &&
           function->lines.items[lowering->next_line].site <= lowering_site(lowering)) {
        begin_line(lowering, &function->lines.items[lowering->next_line++]);
    }
    const opcode_t *row = opcode(lowering->code.instructions.items[lowering->position].op);
    if (lowering->moves_stack && row->access_size && !row->gives[0]) {
        lower_site(lowering); /* even a store that cannot trap may get a warning */
    }
}

void lower_debug_after(lowering_t *lowering)
{
    if (lowering->moves_stack && lowering->moves_stack[lowering->position]) {
        lower_site(lowering);
        lower_to(lowering, "i", "i", "CHECK_STACK(%u", layout_of(lowering)->stack_end);
    }
}
