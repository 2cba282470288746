#include "generate/division.h"

/* In bytes of WebAssembly. */
enum {
    OPTIMISED_UNIT_SIZE = 32 << 10,
    SMALLEST_QUICK_LIMIT = 4 << 10, /* below this, starting the C compiler is most of the work */
    LARGEST_QUICK_LIMIT = 32 << 10,
    QUICK_LIMITS_PER_PROGRAM = 7,
    LEAST_WORTH_SETTING_APART = 16 << 10, /* of cold code */
    LARGEST_COPY = 160,
    COPIES_PER_UNIT = 4 << 10,
    MOST_INLINED = 16 << 10, /* of one copy, over all its calls */
};

static size_t needed_size(const plan_t *plan, uint32_t number)
{
    const program_function_t *function = &plan->program->functions.items[number];
    const module_t *module = plan->program->modules.items[function->module].module;
    return plan_defines(plan, number)
               ? module->items[ITEM_FUNCTION].items[function->index].code.size
               : 0;
}

static size_t range_size(const plan_t *plan, size_t first, size_t count)
{
    size_t size = 0;
    for (size_t i = first; i < first + count && i < plan->program->functions.count; i++) {
        size += needed_size(plan, (uint32_t)i);
    }
    return size;
}

static void add_to_last_unit(plan_t *plan, uint32_t function)
{
    unit_plan_t *unit = &plan->units.items[plan->units.count - 1];
    ARRAY_PUSH(&unit->functions, function);
    unit->own_count++;
}

typedef enum { COLD = 1, HOT, ALL } kinds_t;

static size_t size_among(const plan_t *plan, uint32_t function, kinds_t kinds)
{
    return kinds & (plan->functions[function].is_hot ? HOT : COLD) ? needed_size(plan, function)
                                                                   : 0;
}

static size_t total_size(const plan_t *plan, kinds_t kinds)
{
    size_t total = 0;
    for (uint32_t i = 0; i < plan->program->functions.count; i++) {
        total += size_among(plan, i, kinds);
    }
    return total;
}

static void divide_evenly(plan_t *plan, kinds_t kinds)
{
    size_t total = total_size(plan, kinds);
    size_t share = total / (total / OPTIMISED_UNIT_SIZE + 1) + 1;
    size_t filled = share;
    for (uint32_t i = 0; i < plan->program->functions.count; i++) {
        size_t size = size_among(plan, i, kinds);
        if (size && filled + size / 2 >= share) {
            ARRAY_PUSH(&plan->units, (unit_plan_t){.is_optimised = kinds != COLD});
            filled = 0;
        }
        if (size) {
            add_to_last_unit(plan, i);
            filled += size;
        }
    }
}

static void divide_for_speed(plan_t *plan)
{
    bool sets_cold_apart = total_size(plan, COLD) >= LEAST_WORTH_SETTING_APART;
    divide_evenly(plan, sets_cold_apart ? HOT : ALL);
    if (sets_cold_apart) {
        divide_evenly(plan, COLD);
    }
}

/* `count` is a power of two. */
static void halve_until_small(plan_t *plan, size_t first, size_t count, size_t limit)
{
    size_t size = range_size(plan, first, count);
    if (size > limit && count > 1) {
        halve_until_small(plan, first, count / 2, limit);
        halve_until_small(plan, first + count / 2, count / 2, limit);
    } else if (size) {
        ARRAY_PUSH(&plan->units, (unit_plan_t){0});
        for (size_t i = first; i < first + count && i < plan->program->functions.count; i++) {
            if (needed_size(plan, (uint32_t)i)) {
                add_to_last_unit(plan, (uint32_t)i);
            }
        }
    }
}

/* Units are small, and end only at round function numbers. So a function that grows or shrinks
 * leaves the other units as they were, and the cache has those. */
static void divide_for_editing(plan_t *plan)
{
    size_t count = 1;
    while (count < plan->program->functions.count) {
        count *= 2;
    }
    size_t total = range_size(plan, 0, count);
    size_t limit = SMALLEST_QUICK_LIMIT;
    while (limit < LARGEST_QUICK_LIMIT && limit * QUICK_LIMITS_PER_PROGRAM < total) {
        limit *= 2;
    }
    halve_until_small(plan, 0, count, limit);
}

/* Of a function, as of the latest unit that has looked. */
typedef struct {
    const unit_plan_t *holder;
    const unit_plan_t *caller;
    size_t call_count; /* from that unit's own functions */
} usage_t;

static void count_calls(const graph_t *calls, const unit_plan_t *unit, usage_t *usages)
{
    for (size_t i = 0; i < unit->functions.count; i++) {
        usages[unit->functions.items[i]].holder = unit;
        const graph_node_t *caller = &calls->nodes[unit->functions.items[i]];
        for (size_t j = 0; j < caller->targets.count; j++) {
            usage_t *callee = &usages[caller->targets.items[j]];
            callee->call_count = callee->caller == unit ? callee->call_count + 1 : 1;
            callee->caller = unit;
        }
    }
}

/* The C compiler inlines only within a unit, so a unit takes copies of the small functions that it
 * calls in others. */
static void reach_callees(plan_t *plan, const graph_t *calls, unit_plan_t *unit, usage_t *usages)
{
    count_calls(calls, unit, usages);
    size_t room = unit->is_optimised && !plan_source_terms(plan) ? COPIES_PER_UNIT : 0;
    for (size_t i = 0; i < unit->functions.count; i++) {
        const graph_node_t *caller = &calls->nodes[unit->functions.items[i]];
        for (size_t j = 0; j < caller->targets.count; j++) {
            uint32_t callee = caller->targets.items[j];
            if (callee >= plan->program->functions.count || usages[callee].holder == unit) {
                continue;
            }
            size_t size = needed_size(plan, callee);
            if (size && size <= LARGEST_COPY && size <= room &&
                (usages[callee].caller != unit ||
                 size * usages[callee].call_count <= MOST_INLINED) &&
                !plan->functions[callee].makes_tail_calls) {
                ARRAY_PUSH(&unit->functions, callee);
                usages[callee].holder = unit;
                room -= size;
            } else {
                plan->functions[callee].is_shared = true;
            }
        }
    }
}

void divide_into_units(plan_t *plan, const graph_t *calls)
{
    (plan->is_optimised ? divide_for_speed : divide_for_editing)(plan);
    usage_t *usages = alloc_zeroed(calls->count, sizeof *usages);
    for (size_t i = 0; i < plan->units.count; i++) {
        reach_callees(plan, calls, &plan->units.items[i], usages);
    }
    free(usages);
}
