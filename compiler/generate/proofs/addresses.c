/* A forward analysis. It follows a local from where it is set for as long as no other setting of
 * it can have come between. */
#include "generate/proofs/flow.h"

typedef struct {
    place_t place;
    uint32_t depth; /* of the arm that set it, and where that began */
    uint32_t arm;
    uint32_t loop_count; /* of those that were open then */
} local_t;

typedef struct {
    const instruction_t *steps;
    place_t *places;
    /* By instruction: the end of a loop, or where a local that is read will next be set. */
    uint32_t *aheads;
    local_t *locals;
    ARRAY_OF(uint32_t) arms;
    ARRAY_OF(uint32_t) loop_ends;
} follower_t;

static uint32_t *look_ahead(const code_t *code)
{
    uint32_t *aheads = alloc_zeroed(code->instructions.count, sizeof *aheads);
    uint32_t *next_sets = alloc_zeroed(code->locals.size, sizeof *next_sets);
    ARRAY_OF(uint32_t) ends = {0};
    for (uint32_t at = (uint32_t)code->instructions.count; at-- > 0;) {
        const instruction_t *step = &code->instructions.items[at];
        if (step->op == OP_END) {
            ARRAY_PUSH(&ends, at);
        } else if (opens_block(step) && ends.count) {
            aheads[at] = ends.items[--ends.count];
        } else if (sets_local(step)) {
            next_sets[step->index] = at;
        } else if (step->op == OP_LOCAL_GET) {
            aheads[at] = next_sets[step->index] ? next_sets[step->index] : NO_INDEX;
        }
    }
    free(ends.items);
    free(next_sets);
    return aheads;
}

static void follow_blocks(follower_t *follower, uint32_t at)
{
    unsigned op = follower->steps[at].op;
    follower->arms.count -= op == OP_ELSE || op == OP_END;
    if (op >= OP_BLOCK && op <= OP_ELSE) {
        ARRAY_PUSH(&follower->arms, at);
    }
    size_t loop_count = follower->loop_ends.count;
    if (op == OP_LOOP) {
        ARRAY_PUSH(&follower->loop_ends, follower->aheads[at]);
    } else if (loop_count && follower->loop_ends.items[loop_count - 1] == at) {
        follower->loop_ends.count--;
    }
}

/* A branch may have skipped the setting if its arm is over, and a loop may bring a later one. */
static bool still_holds(const follower_t *follower, const local_t *local, uint32_t at)
{
    return local->depth < follower->arms.count &&
           follower->arms.items[local->depth] == local->arm &&
           (local->loop_count >= follower->loop_ends.count ||
            follower->aheads[at] > follower->loop_ends.items[local->loop_count]);
}

static place_t operand(const follower_t *follower, uint32_t at, size_t which)
{
    uint32_t maker = follower->steps[at].operands[which];
    return maker == NO_INDEX ? (place_t){at, 0} : follower->places[maker];
}

static place_t follow_local(follower_t *follower, uint32_t at)
{
    local_t *local = &follower->locals[follower->steps[at].index];
    if (sets_local(&follower->steps[at]) || !still_holds(follower, local, at)) {
        uint32_t depth = (uint32_t)follower->arms.count - 1;
        *local = (local_t){operand(follower, at, 0), depth, follower->arms.items[depth],
                           (uint32_t)follower->loop_ends.count};
    }
    return local->place;
}

static place_t place_of(follower_t *follower, uint32_t at)
{
    const instruction_t *step = &follower->steps[at];
    if (step->op == OP_I32_CONST) {
        return (place_t){NO_INDEX, (uint32_t)step->value};
    }
    if (names_local(step)) {
        return follow_local(follower, at);
    }
    if ((step->op == OP_I32_ADD || step->op == OP_I32_SUB) && step->operands[0] != NO_INDEX &&
        step->operands[1] != NO_INDEX) {
        place_t left = operand(follower, at, 0);
        place_t right = operand(follower, at, 1);
        if (right.root == NO_INDEX) {
            left.constant += step->op == OP_I32_ADD ? right.constant : -right.constant;
            return left;
        }
        if (left.root == NO_INDEX && step->op == OP_I32_ADD) {
            return (place_t){right.root, left.constant + right.constant};
        }
    }
    return (place_t){at, 0};
}

void flow_find_addresses(const flow_accesses_t *accesses)
{
    const code_t *code = accesses->code;
    uint32_t count = (uint32_t)code->instructions.count;
    follower_t follower = {code->instructions.items, alloc_zeroed(count, sizeof(place_t)),
                           look_ahead(code),
                           .locals = alloc_zeroed(code->locals.size, sizeof(local_t))};
    ARRAY_PUSH(&follower.arms, NO_INDEX);
    for (uint32_t i = 0; i < code->locals.size; i++) {
        follower.locals[i] = (local_t){{count + i, 0}, .arm = NO_INDEX};
    }
    for (uint32_t at = 0; at < count; at++) {
        follow_blocks(&follower, at);
        follower.places[at] = place_of(&follower, at);
        /* A load's own position is the root of its result, so cannot be that of its address. */
        accesses->items[at].address = follower.steps[at].operands[0] == NO_INDEX
                                          ? (place_t){count + (uint32_t)code->locals.size + at, 0}
                                          : operand(&follower, at, 0);
    }
    free(follower.places);
    free(follower.aheads);
    free(follower.locals);
    free(follower.arms.items);
    free(follower.loop_ends.items);
}
