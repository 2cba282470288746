/* A forward analysis. Memory never shrinks, so once an access through a local has succeeded, any
 * other through the same value that reaches no further will too. */
#include "generate/proofs/flow.h"

typedef struct {
    uint64_t reach;   /* its offset and size */
    uint32_t version; /* of the local */
    uint32_t position;
} proof_t;

typedef struct {
    proof_t proof;
    uint32_t version; /* how often it has been set so far */
    uint32_t last_set;
} local_t;

typedef struct {
    uint32_t local;
    proof_t proof;
} replaced_t;

typedef struct {
    size_t replaced_count;
    uint32_t loop; /* the position of the innermost one, or 0 */
} scope_t;

typedef struct {
    local_t *locals;
    ARRAY_OF(scope_t) scopes;
    ARRAY_OF(replaced_t) replaced;
} coverage_t;

static scope_t *innermost(const coverage_t *coverage)
{
    return &coverage->scopes.items[coverage->scopes.count - 1];
}

/* A branch may skip any part of a block, so what was proved in it ends with it. */
static void follow_blocks(coverage_t *coverage, unsigned op, uint32_t position)
{
    if (op >= OP_BLOCK && op <= OP_IF) {
        scope_t scope = {coverage->replaced.count,
                         op == OP_LOOP ? position : innermost(coverage)->loop};
        ARRAY_PUSH(&coverage->scopes, scope);
    } else if (op == OP_ELSE || op == OP_END) {
        while (coverage->replaced.count > innermost(coverage)->replaced_count) {
            replaced_t earlier = coverage->replaced.items[--coverage->replaced.count];
            coverage->locals[earlier.local].proof = earlier.proof;
        }
        coverage->scopes.count -= op == OP_END;
    }
}

/* If it is not covered, it covers those that follow. */
static bool is_covered(coverage_t *coverage, uint32_t number, proof_t access)
{
    local_t *local = &coverage->locals[number];
    bool may_change_by_next_trip = innermost(coverage)->loop > local->proof.position &&
                                   local->last_set > local->proof.position;
    if (access.version == local->proof.version && access.reach <= local->proof.reach &&
        !may_change_by_next_trip) {
        return true;
    }
    ARRAY_PUSH(&coverage->replaced, (replaced_t){number, local->proof});
    local->proof = access;
    return false;
}

bool *flow_find_covered_accesses(const code_t *code)
{
    const instruction_t *steps = code->instructions.items;
    size_t count = code->instructions.count;
    coverage_t coverage = {.locals = alloc_zeroed(code->locals.size, sizeof(local_t))};
    for (uint32_t at = 0; at < count; at++) {
        if (sets_local(&steps[at])) {
            coverage.locals[steps[at].index].last_set = at;
        }
    }
    bool *covered = alloc_zeroed(count, sizeof *covered);
    uint32_t *versions = alloc_zeroed(count, sizeof *versions);
    ARRAY_PUSH(&coverage.scopes, (scope_t){0});
    for (uint32_t at = 0; at < count; at++) {
        const instruction_t *step = &steps[at];
        uint32_t address = step->operands[0];
        uint8_t size = opcode(step->op)->access_size;
        follow_blocks(&coverage, step->op, at);
        if (names_local(step)) {
            versions[at] = coverage.locals[step->index].version += sets_local(step);
        } else if (size && address != NO_INDEX && names_local(&steps[address])) {
            covered[at] = is_covered(&coverage, steps[address].index,
                                     (proof_t){step->value + size, versions[address], at});
        }
    }
    free(versions);
    free(coverage.locals);
    free(coverage.scopes.items);
    free(coverage.replaced.items);
    return covered;
}
