/* A backward analysis, like liveness: which float locals hold a value whose bits may yet show. */
#include "generate/proofs/flow.h"

enum { TRACKED_LOCALS = 64, MOST_PASSES = 16 };

typedef uint64_t local_set_t;

typedef struct {
    uint32_t opener;
    uint32_t end;
    bool has_else;
    local_set_t after_end;
    local_set_t after_else;
} open_block_t;

typedef struct {
    const flow_function_t *function;
    const code_t *code;
    bool is_returned_value_seen;
    float_range_t *ranges; /* these four are by instruction */
    bool *result_shows;
    bool *operands_show;
    bool *local_shows;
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
                   (open_block_t){analysis->openers[at], at, .after_end = analysis->shown});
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

/* The values that go to a block's label, or to its end. */
static bool given_values_show(const analysis_t *analysis, uint32_t depth)
{
    const open_block_t *block = block_at(analysis, depth);
    return analysis->code->instructions.items[block->opener].op == OP_LOOP ||
           analysis->operands_show[block->end];
}

static bool operands_show(analysis_t *analysis, const instruction_t *step, bool result_shows)
{
    switch (step->op) {
    case OP_END:
        return result_shows;
    case OP_ELSE:
        return given_values_show(analysis, 0);
    case OP_BR:
        return given_values_show(analysis, step->index);
    case OP_RETURN:
        return analysis->is_returned_value_seen;
    default:
        break;
    }
    if (names_local(step)) {
        local_set_t local = set_of(analysis, step->index);
        bool local_shows = !local || analysis->shown & local;
        analysis->local_shows[step - analysis->code->instructions.items] = local_shows;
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

static bool user_shows(const analysis_t *analysis, const instruction_t *step)
{
    if (step->user == NO_INDEX) {
        return true;
    }
    const instruction_t *user = &analysis->code->instructions.items[step->user];
    if (user->op == OP_CALL && step->place < TRACKED_LOCALS) {
        const nan_contract_t *callee = flow_callee(analysis->function, user);
        uint64_t unseen = analysis->result_shows[step->user] ? callee->hidden_parameters
                                                             : callee->passed_parameters;
        return !(unseen >> step->place & 1);
    }
    /* Lanes of another shape see the bits. */
    return analysis->operands_show[step->user] ||
           (step->type == 'v' && opcode(user->op)->takes_lanes != opcode(step->op)->gives_lanes);
}

static bool pass(analysis_t *analysis)
{
    const instruction_t *steps = analysis->code->instructions.items;
    bool learnt = false;
    analysis->shown = 0;
    analysis->blocks.count = 0;
    uint32_t last = (uint32_t)analysis->code->instructions.count - 1;
    for (uint32_t at = last + 1; at-- > 0;) {
        const instruction_t *step = &steps[at];
        bool shows = at == last ? analysis->is_returned_value_seen : user_shows(analysis, step);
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
            memset(analysis->local_shows, true, count);
            return false;
        }
    }
    return true;
}

/* Sums and products: locals that hold only computed values, are set in a loop, and show in just one
 * place, which is in no deeper loop. Checking them there keeps the check out of every trip. */
static local_set_t find_accumulators(analysis_t *analysis)
{
    size_t parameter_count = strlen(analysis->function->signature.parameters);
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
        local_set_t local = names_local(step) ? set_of(analysis, step->index) : 0;
        if (!local) {
            continue;
        }
        int bit = __builtin_ctzll(local);
        if (step->op != OP_LOCAL_GET) {
            bool is_fit = step->index >= parameter_count && step->operands[0] != NO_INDEX &&
                          analysis->ranges[step->operands[0]].kind != FLOAT_ANY_BITS;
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

static analysis_t begin(const flow_function_t *function)
{
    size_t count = function->code->instructions.count;
    analysis_t analysis = {function,
                           function->code,
                           .ranges = flow_find_float_ranges(function),
                           .result_shows = alloc_zeroed(count, sizeof(bool)),
                           .operands_show = alloc_zeroed(count, sizeof(bool)),
                           .local_shows = alloc_zeroed(count, sizeof(bool)),
                           .openers = alloc_zeroed(count, sizeof(uint32_t)),
                           .loop_heads = alloc_zeroed(count, sizeof(local_set_t))};
    match_blocks(&analysis);
    return analysis;
}

static void finish(analysis_t *analysis)
{
    free(analysis->ranges);
    free(analysis->result_shows);
    free(analysis->operands_show);
    free(analysis->local_shows);
    free(analysis->openers);
    free(analysis->loop_heads);
    free(analysis->blocks.items);
}

/* Whether it may give a NaN that nothing has made canonical yet. */
static bool gives_raw_nans(analysis_t *analysis, size_t at)
{
    const instruction_t *step = &analysis->code->instructions.items[at];
    if (analysis->ranges[at].kind == FLOAT_FINITE) {
        return false;
    }
    return step->op == OP_LOCAL_GET ? (set_of(analysis, step->index) & analysis->deferred) != 0
           : step->op == OP_CALL    ? flow_callee(analysis->function, step)->leaves_result
                                    : opcode(step->op)->nan == NAN_MADE;
}

static bool is_only_stored(const analysis_t *analysis, size_t at)
{
    const instruction_t *steps = analysis->code->instructions.items;
    uint32_t user = steps[at].user;
    while (user != NO_INDEX && steps[user].op == OP_LOCAL_TEE && !analysis->local_shows[user]) {
        user = steps[user].user;
    }
    return steps[at].type != 'v' && user != NO_INDEX && opcode(steps[user].op)->access_size;
}

nan_fate_t *flow_find_nan_fates(const flow_function_t *function)
{
    analysis_t analysis = begin(function);
    analysis.is_returned_value_seen = !function->contracts[function->number].leaves_result;
    if (settle(&analysis)) {
        analysis.deferred = find_accumulators(&analysis);
    }
    if (analysis.deferred) {
        settle(&analysis);
    }
    size_t count = function->code->instructions.count;
    nan_fate_t *fates = alloc_zeroed(count, sizeof *fates);
    for (size_t at = 0; at < count; at++) {
        if (analysis.result_shows[at] && gives_raw_nans(&analysis, at)) {
            fates[at] = is_only_stored(&analysis, at) ? NAN_ONLY_STORED : NAN_SHOWN;
        }
    }
    finish(&analysis);
    return fates;
}

static uint64_t find_unseen_parameters(analysis_t *analysis, bool is_returned_value_seen)
{
    analysis->is_returned_value_seen = is_returned_value_seen;
    uint64_t unseen = 0;
    bool has_settled = settle(analysis);
    const char *parameters = analysis->function->signature.parameters;
    for (uint32_t i = 0; has_settled && parameters[i] && i < TRACKED_LOCALS; i++) {
        unseen |= (uint64_t)((set_of(analysis, i) & ~analysis->shown) != 0) << i;
    }
    return unseen;
}

nan_contract_t flow_find_contract(const flow_function_t *function, bool is_root)
{
    analysis_t analysis = begin(function);
    const char *results = function->signature.results;
    bool gives_float = !strcmp(results, "f") || !strcmp(results, "F");
    nan_contract_t contract = {.hidden_parameters = find_unseen_parameters(&analysis, true)};
    contract.passed_parameters =
        gives_float ? find_unseen_parameters(&analysis, false) : contract.hidden_parameters;
    if (gives_float) {
        contract.result = analysis.ranges[function->code->instructions.count - 1];
        contract.leaves_result = !is_root && contract.result.kind == FLOAT_COMPUTED;
    }
    finish(&analysis);
    return contract;
}
