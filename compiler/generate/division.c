#include "generate/division.h"

/* In bytes of WebAssembly. */
enum {
    OPTIMISED_UNIT_SIZE = 32 << 10,
    QUICK_UNIT_SIZE = 24 << 10,
    LARGEST_COPY = 160,
    COPIES_PER_UNIT = 4 << 10,
};

static size_t needed_size(const plan_t *plan, uint32_t number)
{
    const program_function_t *function = &plan->program->functions.items[number];
    const module_t *module = plan->program->modules.items[function->module].module;
    return plan_defines(plan, number)
               ? module->items[ITEM_FUNCTION].items[function->index].code.size
               : 0;
}

static void fill_units(plan_t *plan, size_t unit_size)
{
    uint32_t count = (uint32_t)plan->program->functions.count;
    size_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += needed_size(plan, i);
    }
    size_t share = total / (total / unit_size + 1) + 1;
    size_t filled = share;
    for (uint32_t i = 0; i < count; i++) {
        size_t size = needed_size(plan, i);
        if (size && filled + size / 2 >= share) {
            ARRAY_PUSH(&plan->units, (unit_plan_t){0});
            filled = 0;
        }
        if (size) {
            unit_plan_t *unit = &plan->units.items[plan->units.count - 1];
            ARRAY_PUSH(&unit->functions, i);
            unit->own_count++;
            filled += size;
        }
    }
}

/* The C compiler inlines only within a unit, so a unit takes copies of the small functions that it
 * calls in others. `holders` has, for each function, the last unit that was seen to hold it. */
static void reach_callees(plan_t *plan, const graph_t *calls, unit_plan_t *unit,
                          const unit_plan_t **holders)
{
    for (size_t i = 0; i < unit->functions.count; i++) {
        holders[unit->functions.items[i]] = unit;
    }
    size_t room = plan->is_optimised && !plan_source_terms(plan) ? COPIES_PER_UNIT : 0;
    for (size_t i = 0; i < unit->functions.count; i++) {
        const graph_node_t *caller = &calls->nodes[unit->functions.items[i]];
        for (size_t j = 0; j < caller->targets.count; j++) {
            uint32_t callee = caller->targets.items[j];
            if (callee >= plan->program->functions.count || holders[callee] == unit) {
                continue;
            }
            size_t size = needed_size(plan, callee);
            if (size && size <= LARGEST_COPY && size <= room &&
                !plan->functions[callee].makes_tail_calls) {
                ARRAY_PUSH(&unit->functions, callee);
                holders[callee] = unit;
                room -= size;
            } else {
                plan->functions[callee].is_shared = true;
            }
        }
    }
}

void divide_into_units(plan_t *plan, const graph_t *calls)
{
    fill_units(plan, plan->is_optimised ? OPTIMISED_UNIT_SIZE : QUICK_UNIT_SIZE);
    const unit_plan_t **holders =
        alloc_zeroed(plan->program->functions.count, sizeof(unit_plan_t *));
    for (size_t i = 0; i < plan->units.count; i++) {
        reach_callees(plan, calls, &plan->units.items[i], holders);
    }
    free(holders);
}
