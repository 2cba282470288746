/* A forward analysis of accesses whose addresses have one root. The lowest is their *anchor*.
 *
 * Memory never shrinks, so once one has succeeded, any other that reaches no further will too.
 *
 * And if memory cannot be near 4 GiB, adding a little to an address inside it cannot wrap round.
 * So the others can take the anchor's address and a larger offset, which shows the C compiler how
 * they lie. If the anchor is outside memory, they trap. That is right even for those that come
 * before it, provided that nothing else could happen in between. */
#include "generate/proofs/flow.h"

typedef struct {
    bool is_known;
    uint32_t constant;
    uint64_t reach; /* this many bytes from it are inside memory */
} anchor_t;

typedef struct {
    uint32_t root;
    anchor_t anchor;
} replaced_t;

typedef struct {
    const flow_accesses_t *accesses;
    uint32_t furthest_shift;
    anchor_t *anchors; /* by root */
    ARRAY_OF(replaced_t) replaced;
    ARRAY_OF(size_t) scopes; /* how many had been replaced when each arm began */
} coverage_t;

/* A branch may skip any part of a block, so what was proved in it ends with it. */
static void follow_blocks(coverage_t *coverage, unsigned op)
{
    if ((op == OP_ELSE || op == OP_END) && coverage->scopes.count) {
        size_t kept = coverage->scopes.items[--coverage->scopes.count];
        while (coverage->replaced.count > kept) {
            replaced_t earlier = coverage->replaced.items[--coverage->replaced.count];
            coverage->anchors[earlier.root] = earlier.anchor;
        }
    }
    if (op >= OP_BLOCK && op <= OP_ELSE) {
        ARRAY_PUSH(&coverage->scopes, coverage->replaced.count);
    }
}

static void set_anchor(coverage_t *coverage, place_t place, uint64_t reach)
{
    ARRAY_PUSH(&coverage->replaced, (replaced_t){place.root, coverage->anchors[place.root]});
    coverage->anchors[place.root] = (anchor_t){true, place.constant, reach};
}

static bool takes_part(const flow_accesses_t *accesses, size_t at)
{
    return opcode(accesses->code->instructions.items[at].op)->access_size &&
           !accesses->items[at].is_inside && accesses->items[at].address.root != NO_INDEX;
}

/* Returns where the straight run of code ends. */
static size_t lower_anchors_for_run(coverage_t *coverage, size_t at)
{
    const flow_accesses_t *accesses = coverage->accesses;
    for (; only_accesses_trap(&accesses->code->instructions.items[at]); at++) {
        place_t place = accesses->items[at].address;
        const anchor_t *anchor = takes_part(accesses, at) ? &coverage->anchors[place.root] : NULL;
        if (anchor && (!anchor->is_known ||
                       anchor->constant - place.constant - 1 < coverage->furthest_shift)) {
            set_anchor(coverage, place, 0);
        }
    }
    return at;
}

static void follow_access(coverage_t *coverage, const instruction_t *step, access_t *access)
{
    place_t place = access->address;
    const anchor_t *anchor = &coverage->anchors[place.root];
    uint32_t shift = place.constant - anchor->constant;
    if (shift && shift + step->value > coverage->furthest_shift) {
        set_anchor(coverage, place, 0);
        shift = 0;
    }
    uint64_t reach = shift + step->value + opcode(step->op)->access_size;
    access->shift = shift;
    access->is_covered = reach <= anchor->reach;
    if (!access->is_covered && access->held == HELD_NOT) {
        set_anchor(coverage, (place_t){place.root, anchor->constant}, reach);
    }
}

void flow_find_covered_accesses(const flow_accesses_t *accesses, bool may_shift)
{
    const code_t *code = accesses->code;
    size_t count = code->instructions.count;
    coverage_t coverage = {accesses, may_shift ? FURTHEST_SHIFT : 0,
                           .anchors =
                               alloc_zeroed(2 * count + code->locals.size, sizeof(anchor_t))};
    for (size_t at = 0; at < count; at++) {
        for (size_t end = lower_anchors_for_run(&coverage, at); at < end; at++) {
            if (takes_part(accesses, at)) {
                follow_access(&coverage, &code->instructions.items[at], &accesses->items[at]);
            }
        }
        follow_blocks(&coverage, code->instructions.items[at].op);
    }
    free(coverage.anchors);
    free(coverage.scopes.items);
    free(coverage.replaced.items);
}
