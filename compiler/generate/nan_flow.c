/* A backward analysis, like liveness: which float locals hold a value whose bits may yet show. */
#include "generate/flow.h"

enum { TRACKED_LOCALS = 64, MOST_PASSES = 16 };

typedef uint64_t local_set_t;

typedef struct {
    uint32_t opener;
    bool has_else;
    local_set_t after_end;
    local_set_t after_else;
} open_block_t;

typedef struct {
    const code_t *code;
    bool *result_shows;
    bool *operands_show;
    uint32_t *openers;       /* by the position of an end */
    local_set_t *loop_heads; /* by the position of a loop */
    uint32_t tracked[TRACKED_LOCALS];
    size_t tracked_count;
    ARRAY_OF(open_block_t) blocks;
    local_set_t shown;
    local_set_t deferred; /* made canonical where they are read, not where they are computed */
} analysis_t;

/* Empty for a local that is not tracked, which always shows. */
static local_set_t set_of(analysis_t *analysis, uint32_t local)
{
    uint8_t type = analysis->code->locals.data[local];
    if (type != 'f' && type != 'F') {
        return 0;
    }
    size_t bit = 0;
    while (bit < analysis->tracked_count && analysis->tracked[bit] != local) {
        bit++;
    }
    if (bit == TRACKED_LOCALS) {
        return 0;
    }
    analysis->tracked[bit] = local;
    analysis->tracked_count += bit == analysis->tracked_count;
    return (local_set_t)1 << bit;
}

static void match_blocks(analysis_t *analysis)
{
    ARRAY_OF(uint32_t) open = {0};
    for (uint32_t i = 0; i < analysis->code->instructions.count; i++) {
        unsigned op = analysis->code->instructions.items[i].op;
        if (op >= OP_BLOCK && op <= OP_IF) {
            ARRAY_PUSH(&open, i);
        } else if (op == OP_END) {
            analysis->openers[i] = open.count ? open.items[--open.count] : i;
        }
    }
    free(open.items);
}

static open_block_t *block_at(const analysis_t *analysis, uint32_t depth)
{
    return &analysis->blocks.items[analysis->blocks.count - 1 - depth];
}

static local_set_t at_label(const analysis_t *analysis, uint32_t depth)
{
    const open_block_t *block = block_at(analysis, depth);
    bool is_loop = analysis->code->instructions.items[block->opener].op == OP_LOOP;
    return is_loop ? analysis->loop_heads[block->opener] : block->after_end;
}

/* Returns whether it learnt something new about the head of a loop. */
static bool pass_control(analysis_t *analysis, uint32_t at, const instruction_t *step)
{
    if (step->op == OP_END) {
        ARRAY_PUSH(&analysis->blocks,
                   (open_block_t){analysis->openers[at], .after_end = analysis->shown});
        return false;
    }
    open_block_t *block = block_at(analysis, 0);
    bool learnt = step->op == OP_LOOP && analysis->shown != analysis->loop_heads[at];
    switch (step->op) {
    case OP_ELSE:
        block->has_else = true;
        block->after_else = analysis->shown;
        analysis->shown = block->after_end;
        break;
    case OP_IF:
        analysis->shown |= block->has_else ? block->after_else : block->after_end;
        analysis->blocks.count--;
        break;
    case OP_LOOP:
    case OP_BLOCK:
        analysis->loop_heads[at] = analysis->shown;
        analysis->blocks.count--;
        break;
    case OP_BR:
        analysis->shown = at_label(analysis, step->index);
        break;
    case OP_BR_IF:
        analysis->shown |= at_label(analysis, step->index);
        break;
    case OP_BR_TABLE:
        analysis->shown = 0;
        for (size_t i = 0; i < step->value; i++) {
            analysis->shown |= at_label(analysis, analysis->code->labels.items[step->index + i]);
        }
        break;
    case OP_RETURN:
    case OP_UNREACHABLE:
        analysis->shown = 0;
        break;
    default:
        break;
    }
    return learnt;
}

static bool operands_show(analysis_t *analysis, const instruction_t *step, bool result_shows)
{
    if (step->op >= OP_LOCAL_GET && step->op <= OP_LOCAL_TEE) {
        local_set_t local = set_of(analysis, step->index);
        bool local_shows = !local || analysis->shown & local;
        if (step->op != OP_LOCAL_GET) {
            analysis->shown &= ~local;
        } else if (result_shows) {
            analysis->shown |= local & ~analysis->deferred;
        }
        return local_shows || (step->op == OP_LOCAL_TEE && result_shows);
    }
    nan_role_t role = opcode(step->op)->nan;
    if (role == NAN_PASSED || step->op == OP_SELECT || step->op == OP_SELECT_TYPED) {
        return result_shows;
    }
    return role == NAN_BITS_SEEN && step->op != OP_DROP;
}

static bool pass(analysis_t *analysis)
{
    const instruction_t *steps = analysis->code->instructions.items;
    bool learnt = false;
    analysis->shown = 0;
    analysis->blocks.count = 0;
    for (uint32_t at = (uint32_t)analysis->code->instructions.count; at-- > 0;) {
        const instruction_t *step = &steps[at];
        bool shows = step->user == NO_INDEX || analysis->operands_show[step->user];
        if (!shows && step->type == 'v') { /* lanes of another shape see the bits */
            shows = opcode(steps[step->user].op)->takes_lanes != opcode(step->op)->gives_lanes;
        }
        analysis->result_shows[at] = shows;
        analysis->operands_show[at] = operands_show(analysis, step, shows);
        if (step->op <= OP_RETURN) {
            learnt |= pass_control(analysis, at, step);
        }
    }
    return learnt;
}

/* False if it gave up, and so must assume that everything shows. */
static bool settle(analysis_t *analysis)
{
    size_t count = analysis->code->instructions.count;
    memset(analysis->loop_heads, 0, count * sizeof(local_set_t));
    for (int passes = 1; pass(analysis); passes++) {
        if (passes == MOST_PASSES) {
            memset(analysis->result_shows, true, count);
            return false;
        }
    }
    return true;
}

/* Whether any NaN that it gives is one that has to be canonical. */
static bool is_computed(const instruction_t *step)
{
    return opcode(step->op)->nan == NAN_MADE ||
           (step->op == OP_F32_CONST && (step->value & INT32_MAX) <= 0x7f800000) ||
           (step->op == OP_F64_CONST && (step->value & INT64_MAX) <= 0x7ff0000000000000);
}

/* Sums and products: locals that hold only computed values, are set in a loop, and show in just one
 * place, which is in no deeper loop. Checking them there keeps the check out of every trip. */
static local_set_t find_accumulators(analysis_t *analysis, size_t parameter_count)
{
    const instruction_t *steps = analysis->code->instructions.items;
    struct {
        uint32_t set_depth, shown_depth, shown_count;
    } uses[TRACKED_LOCALS] = {0};
    local_set_t unfit = 0;
    uint32_t depth = 0;
    for (uint32_t at = 0; at < analysis->code->instructions.count; at++) {
        const instruction_t *step = &steps[at];
        depth += step->op == OP_LOOP;
        depth -= step->op == OP_END && steps[analysis->openers[at]].op == OP_LOOP;
        local_set_t local = step->op >= OP_LOCAL_GET && step->op <= OP_LOCAL_TEE
                                ? set_of(analysis, step->index)
                                : 0;
        if (!local) {
            continue;
        }
        int bit = __builtin_ctzll(local);
        if (step->op != OP_LOCAL_GET) {
            bool is_fit = step->index >= parameter_count && step->operands[0] != NO_INDEX &&
                          is_computed(&steps[step->operands[0]]);
            unfit |= is_fit ? 0 : local;
            uses[bit].set_depth = depth > uses[bit].set_depth ? depth : uses[bit].set_depth;
        } else if (analysis->result_shows[at]) {
            uses[bit].shown_depth = depth;
            uses[bit].shown_count++;
        }
    }
    local_set_t found = 0;
    for (size_t bit = 0; bit < analysis->tracked_count; bit++) {
        if (uses[bit].set_depth && uses[bit].shown_count == 1 &&
            uses[bit].shown_depth <= uses[bit].set_depth) {
            found |= (local_set_t)1 << bit;
        }
    }
    return found & ~unfit;
}

bool *flow_find_visible_nans(const code_t *code, size_t parameter_count)
{
    size_t count = code->instructions.count;
    analysis_t analysis = {code, alloc_zeroed(count, sizeof(bool)),
                           alloc_zeroed(count, sizeof(bool)), alloc_zeroed(count, sizeof(uint32_t)),
                           .loop_heads = alloc_zeroed(count, sizeof(local_set_t))};
    match_blocks(&analysis);
    if (settle(&analysis)) {
        analysis.deferred = find_accumulators(&analysis, parameter_count);
    }
    if (analysis.deferred) {
        settle(&analysis);
    }
    for (size_t at = 0; at < count; at++) {
        const instruction_t *step = &code->instructions.items[at];
        if (step->op == OP_LOCAL_GET && !(set_of(&analysis, step->index) & analysis.deferred)) {
            analysis.result_shows[at] = false;
        }
    }
    free(analysis.operands_show);
    free(analysis.openers);
    free(analysis.loop_heads);
    free(analysis.blocks.items);
    return analysis.result_shows;
}
