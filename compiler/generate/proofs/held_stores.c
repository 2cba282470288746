/* A processor tests two floats for NaN as quickly as one. So a store whose value has to be made
 * canonical waits for the next few, as long as nothing could tell that it had not been made yet. */
#include "generate/proofs/flow.h"

typedef struct {
    const flow_accesses_t *accesses;
    nan_fate_t *fates;
    uint32_t stores[MOST_HELD_STORES];
    size_t count;
} group_t;

/* The instruction whose result the store alone lets be seen; or NO_INDEX. */
static uint32_t maker_of_value(const group_t *group, uint32_t store)
{
    const instruction_t *steps = group->accesses->code->instructions.items;
    uint32_t maker = steps[store].operands[1];
    while (maker != NO_INDEX && steps[maker].op == OP_LOCAL_TEE) {
        maker = steps[maker].operands[0];
    }
    return maker != NO_INDEX && group->fates[maker] == NAN_ONLY_STORED ? maker : NO_INDEX;
}

static void close_group(group_t *group)
{
    for (size_t i = 0; group->count > 1 && i < group->count; i++) {
        group->fates[maker_of_value(group, group->stores[i])] = NAN_HIDDEN;
        group->accesses->items[group->stores[i]].held =
            i + 1 < group->count ? HELD_FOR_LATER : HELD_LAST;
    }
    group->count = 0;
}

static bool may_overlap(const flow_accesses_t *accesses, uint32_t one, uint32_t other)
{
    const instruction_t *steps = accesses->code->instructions.items;
    uint32_t distance = first_byte(accesses, other) - first_byte(accesses, one);
    return accesses->items[one].address.root != accesses->items[other].address.root ||
           distance < opcode(steps[one].op)->access_size ||
           -distance < opcode(steps[other].op)->access_size;
}

static void follow_access(group_t *group, uint32_t at)
{
    const instruction_t *steps = group->accesses->code->instructions.items;
    if (maker_of_value(group, at) != NO_INDEX) {
        if (group->count == MOST_HELD_STORES ||
            (group->count && steps[group->stores[0]].op != steps[at].op)) {
            close_group(group);
        }
        group->stores[group->count++] = at;
        return;
    }
    for (size_t i = 0; i < group->count; i++) {
        if (may_overlap(group->accesses, group->stores[i], at)) {
            close_group(group);
        }
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the group writes to it */
void flow_find_held_stores(const flow_accesses_t *accesses, nan_fate_t *fates)
{
    group_t group = {accesses, .fates = fates};
    for (uint32_t at = 0; at < accesses->code->instructions.count; at++) {
        const instruction_t *step = &accesses->code->instructions.items[at];
        if (!only_accesses_trap(step)) {
            close_group(&group);
        } else if (opcode(step->op)->access_size) {
            follow_access(&group, at);
        }
    }
}
