#include "generate/parts.h"

/* In instructions. */
enum { SMALLEST_CUT_FUNCTION = 6000, PART_SIZE = 1200 };

typedef struct {
    uint32_t end;      /* a position */
    bool takes_values; /* from a branch to it */
    bool is_repeated;  /* a loop that is branched to */
} block_facts_t;

typedef struct {
    uint32_t first; /* the positions that name it are from this to just before the next */
    uint32_t end;
    uint32_t seen_in; /* the end of the latest part to name it */
    uint32_t set_in;
    uint32_t place; /* 1 + its place, or 0 */
    bool is_in_rest;
} local_facts_t;

typedef struct {
    const code_t *code;
    signature_t signature;
    block_facts_t *blocks; /* by the position of each one's opener */
    local_facts_t *locals;
    ARRAY_OF(uint32_t) open; /* positions */
    size_t repeated_count;   /* among those */
    parts_t parts;
} cutter_t;

/* NULL for the function's own. */
static block_facts_t *block_at(const cutter_t *cutter, uint32_t depth)
{
    size_t count = cutter->open.count;
    return depth < count ? &cutter->blocks[cutter->open.items[count - 1 - depth]] : NULL;
}

static void survey(cutter_t *cutter)
{
    const instruction_t *steps = cutter->code->instructions.items;
    for (uint32_t at = 0; at + 1 < cutter->code->instructions.count; at++) {
        const instruction_t *step = &steps[at];
        if (opens_block(step)) {
            cutter->blocks[at].takes_values = step->index != NO_INDEX || step->type;
            ARRAY_PUSH(&cutter->open, at);
        } else if (step->op == OP_END) {
            block_at(cutter, 0)->end = at;
            cutter->open.count--;
        } else if (names_local(step)) {
            local_facts_t *local = &cutter->locals[step->index];
            local->first = local->end ? local->first : at;
            local->end = at + 1;
        }
        for (size_t i = 0; i < label_count(step); i++) {
            block_facts_t *target = block_at(cutter, label_at(cutter->code, step, i));
            if (target) {
                target->is_repeated = steps[target - cutter->blocks].op == OP_LOOP;
            }
        }
    }
}

/* Whether it can go in a part, within that many blocks of the part's own. */
static bool note_exits(const cutter_t *cutter, const instruction_t *step, uint32_t depth,
                       part_t *part)
{
    for (size_t i = 0; i < label_count(step); i++) {
        uint32_t label = label_at(cutter->code, step, i);
        if (label >= depth) {
            const block_facts_t *target = block_at(cutter, label - depth);
            if (label - depth >= PART_REACH ||
                (target ? target->takes_values : cutter->signature.results[0])) {
                return false;
            }
            part->exits |= (uint8_t)(1 << (label - depth));
        }
    }
    part->returns |= step->op == OP_RETURN;
    bool ends_flow = step->op == OP_UNREACHABLE || step->op == OP_BR || step->op == OP_BR_TABLE ||
                     step->op == OP_RETURN;
    return (depth || !ends_flow) && step->op != OP_RETURN_CALL &&
           step->op != OP_RETURN_CALL_INDIRECT && step->op != OP_LEAVE_CALL_REF;
}

/* As many whole statements as fit. `is_full` if that is why it stopped. */
static part_t take_statements(const cutter_t *cutter, uint32_t first, bool *is_full)
{
    const instruction_t *steps = cutter->code->instructions.items;
    part_t part = {first, .end = first};
    uint32_t depth = 0;
    for (uint32_t at = first; !(*is_full = at - first > PART_SIZE); at++) {
        const instruction_t *step = &steps[at];
        part.end = !depth && !step->stack_height ? at : part.end;
        if ((!depth && (step->op == OP_END || step->op == OP_ELSE)) ||
            (opens_block(step) && cutter->blocks[at].end - at > PART_SIZE) ||
            !note_exits(cutter, step, depth, &part)) {
            break;
        }
        depth += opens_block(step);
        depth -= step->op == OP_END;
    }
    return part;
}

/* A local is the part's own if nothing else names it, and it keeps nothing between two visits. */
static void find_shared(cutter_t *cutter, part_t *part)
{
    const instruction_t *steps = cutter->code->instructions.items;
    for (uint32_t at = part->first, depth = 0; at < part->end; at++) {
        depth += opens_block(&steps[at]);
        depth -= steps[at].op == OP_END;
        if (!names_local(&steps[at])) {
            continue;
        }
        local_facts_t *local = &cutter->locals[steps[at].index];
        bool starts_afresh = !cutter->repeated_count || (!depth && sets_local(&steps[at]));
        if (local->seen_in != part->end && (local->is_in_rest || local->first < part->first ||
                                            local->end > part->end || !starts_afresh)) {
            ARRAY_PUSH(&part->shared, (shared_local_t){.local = steps[at].index});
        }
        local->seen_in = part->end;
        local->set_in = sets_local(&steps[at]) ? part->end : local->set_in;
    }
    for (size_t i = 0; i < part->shared.count; i++) {
        part->shared.items[i].is_set =
            cutter->locals[part->shared.items[i].local].set_in == part->end;
    }
}

static void place_shared(cutter_t *cutter, shared_local_t *shared)
{
    local_facts_t *local = &cutter->locals[shared->local];
    if (!local->place) {
        local->place = 1 + cutter->parts.place_count;
        cutter->parts.place_count += cutter->code->locals.data[shared->local] == 'v' ? 2 : 1;
    }
    shared->place = local->place - 1;
    shared->is_in_rest = local->is_in_rest;
}

static void note_in_rest(cutter_t *cutter, const instruction_t *step)
{
    if (names_local(step)) {
        cutter->locals[step->index].is_in_rest = true;
    }
}

/* Returns where to go on from. */
static uint32_t cut_at(cutter_t *cutter, uint32_t at)
{
    bool is_full;
    part_t part = take_statements(cutter, at, &is_full);
    if (is_full && part.end - at >= PART_SIZE / 2) {
        find_shared(cutter, &part);
        ARRAY_PUSH(&cutter->parts, part);
        return part.end;
    }
    for (const instruction_t *step = &cutter->code->instructions.items[at]; at < part.end; at++) {
        note_in_rest(cutter, step++);
    }
    return part.end;
}

parts_t parts_find(const code_t *code, signature_t signature)
{
    size_t count = code->instructions.count;
    if (count < SMALLEST_CUT_FUNCTION) {
        return (parts_t){0};
    }
    cutter_t cutter = {code, signature, alloc_zeroed(count, sizeof(block_facts_t)),
                       .locals = alloc_zeroed(code->locals.size, sizeof(local_facts_t))};
    for (size_t i = 0; signature.parameters[i]; i++) {
        cutter.locals[i].is_in_rest = true;
    }
    survey(&cutter);
    const instruction_t *steps = code->instructions.items;
    for (uint32_t at = 0; at + 1 < count;) {
        uint32_t next = steps[at].stack_height ? at : cut_at(&cutter, at);
        if (next != at) {
            at = next;
            continue;
        }
        note_in_rest(&cutter, &steps[at]);
        if (opens_block(&steps[at])) {
            ARRAY_PUSH(&cutter.open, at);
            cutter.repeated_count += cutter.blocks[at].is_repeated;
        } else if (steps[at].op == OP_END) {
            cutter.repeated_count -= block_at(&cutter, 0)->is_repeated;
            cutter.open.count--;
        }
        at++;
    }
    for (part_t *part = cutter.parts.items; part < cutter.parts.items + cutter.parts.count;
         part++) {
        for (size_t i = 0; i < part->shared.count; i++) {
            place_shared(&cutter, &part->shared.items[i]);
        }
    }
    free(cutter.blocks);
    free(cutter.locals);
    free(cutter.open.items);
    return cutter.parts;
}

void parts_free(parts_t *parts)
{
    for (size_t i = 0; i < parts->count; i++) {
        free(parts->items[i].shared.items);
    }
    free(parts->items);
}
