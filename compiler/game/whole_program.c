#include "game/whole_program.h"

#include "wasm/code.h"

/* A type's number is greater than its parent's, so one pass each way ranks them all. */
static void rank_types(program_t *program)
{
    const type_set_t *set = &program->defined_types;
    uint32_t count = type_set_end(set);
    type_family_t *families = program->families = alloc_zeroed(count, sizeof *families);
    for (uint32_t type = count; type-- > HEAP_ANY;) {
        families[type_set_parent(set, type)].size += ++families[type].size;
    }
    uint32_t *next_ranks = alloc_zeroed(count, sizeof *next_ranks);
    next_ranks[HEAP_NO_TYPE] = 1;
    for (uint32_t type = HEAP_ANY; type < count; type++) {
        uint32_t *next = &next_ranks[type_set_parent(set, type)];
        families[type].rank = *next;
        *next += families[type].size;
        next_ranks[type] = families[type].rank + 1;
    }
    free(next_ranks);
}

typedef ARRAY_OF(uint32_t) numbers_t;

/* A node is a function, or else the calls through a reference or a table of one type. */
typedef struct {
    program_t *program;
    numbers_t *callers; /* by node */
    bool *may_throw;
    numbers_t waiting; /* nodes that may throw, whose callers have not been told */
} search_t;

static uint32_t type_node(const search_t *search, uint32_t type)
{
    return (uint32_t)search->program->functions.count + type;
}

static void note_thrower(search_t *search, uint32_t node)
{
    if (!search->may_throw[node]) {
        search->may_throw[node] = true;
        ARRAY_PUSH(&search->waiting, node);
    }
}

static void follow_function(search_t *search, const program_module_t *linked, uint32_t index,
                            code_t *code)
{
    uint32_t number = linked->numbers[ITEM_FUNCTION][index];
    if (linked->module->items[ITEM_FUNCTION].items[index].is_declared) {
        ARRAY_PUSH(&search->callers[number],
                   type_node(search, search->program->functions.items[number].type));
    }
    if (index < linked->module->import_counts[ITEM_FUNCTION]) {
        return;
    }
    code_decode_valid(code, linked->module, index);
    for (size_t i = 0; i < code->instructions.count; i++) {
        const instruction_t *step = &code->instructions.items[i];
        if (step->op == OP_CALL || step->op == OP_RETURN_CALL) {
            ARRAY_PUSH(&search->callers[linked->numbers[ITEM_FUNCTION][step->index]], number);
        } else if (step->op >= OP_CALL_INDIRECT && step->op <= OP_RETURN_CALL_REF) {
            ARRAY_PUSH(&search->callers[type_node(search, linked->types[step->index])], number);
        } else if (step->op >= OP_THROW && step->op <= OP_THROW_REF) {
            note_thrower(search, number);
        }
    }
}

static void find_throwers(program_t *program)
{
    size_t count = program->functions.count + program->types.count;
    search_t search = {program, alloc_zeroed(count, sizeof(numbers_t)),
                       .may_throw = alloc_zeroed(count, sizeof(bool))};
    code_t code = {0};
    for (size_t i = 0; i < program->modules.count; i++) {
        const program_module_t *linked = &program->modules.items[i];
        for (uint32_t index = 0; index < linked->module->items[ITEM_FUNCTION].count; index++) {
            follow_function(&search, linked, index, &code);
        }
    }
    code_free(&code);
    for (uint32_t type = 0; type < program->types.count; type++) {
        uint32_t parent = program_parent_type(program, type);
        if (parent != NO_INDEX) {
            ARRAY_PUSH(&search.callers[type_node(&search, type)], type_node(&search, parent));
        }
    }
    while (search.waiting.count) {
        const numbers_t *callers = &search.callers[search.waiting.items[--search.waiting.count]];
        for (size_t i = 0; i < callers->count; i++) {
            note_thrower(&search, callers->items[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        free(search.callers[i].items);
    }
    free(search.callers);
    free(search.waiting.items);
    program->may_throw = search.may_throw;
}

void whole_program_survey(program_t *program)
{
    if (program->has_heap) {
        rank_types(program);
        find_throwers(program);
    }
}
