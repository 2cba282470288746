#include "generate/debug/memory_layout.h"

/* A linker leaves the first 1024 bytes alone. Of other code, only the very first are doubtful. */
enum { LINKED_NULL_SIZE = 1024, OTHER_NULL_SIZE = 16, STACK_ALIGNMENT = 16 };

/* An unoptimised cart passes every value through a local, so these follow the latest setting. */
static const instruction_t *origin_of(const code_t *code, const uint32_t *origins,
                                      uint32_t position)
{
    return position == NO_INDEX ? NULL : &code->instructions.items[origins[position]];
}

static uint32_t *find_origins(const code_t *code)
{
    uint32_t *origins = alloc_zeroed(code->instructions.count, sizeof *origins);
    uint32_t *settings = alloc_zeroed(code->locals.size, sizeof *settings); /* 1 + a position */
    for (uint32_t i = 0; i < code->instructions.count; i++) {
        const instruction_t *step = &code->instructions.items[i];
        origins[i] = i;
        if (sets_local(step)) {
            origins[i] = step->operands[0] == NO_INDEX ? i : origins[step->operands[0]];
            settings[step->index] = origins[i] + 1;
        } else if (step->op == OP_LOCAL_GET && settings[step->index]) {
            origins[i] = settings[step->index] - 1;
        }
    }
    free(settings);
    return origins;
}

static bool reads_global(const instruction_t *step, uint32_t global)
{
    return step && step->op == OP_GLOBAL_GET && step->index == global;
}

bool *memory_layout_find_stack_moves(const memory_layout_t *layout, const code_t *code)
{
    bool *moves = alloc_zeroed(code->instructions.count, sizeof(bool));
    uint32_t *origins = find_origins(code);
    for (size_t i = 0; i < code->instructions.count; i++) {
        const instruction_t *step = &code->instructions.items[i];
        const instruction_t *user =
            step->user == NO_INDEX ? NULL : &code->instructions.items[step->user];
        moves[i] =
            ((step->op == OP_I32_SUB || step->op == OP_I32_ADD) &&
             reads_global(origin_of(code, origins, step->operands[0]), layout->stack_pointer)) ||
            (step->op > OP_CALL && user && user->op == OP_GLOBAL_SET &&
             user->index == layout->stack_pointer);
    }
    free(origins);
    return moves;
}

static bool makes_frame(const code_t *code, uint32_t global)
{
    uint32_t *origins = find_origins(code);
    bool does = false;
    for (size_t i = 0; !does && i < code->instructions.count; i++) {
        const instruction_t *step = &code->instructions.items[i];
        const instruction_t *size =
            step->op == OP_I32_SUB ? origin_of(code, origins, step->operands[1]) : NULL;
        does = size && size->op == OP_I32_CONST && size->value % STACK_ALIGNMENT == 0 &&
               reads_global(origin_of(code, origins, step->operands[0]), global);
    }
    free(origins);
    return does;
}

/* Stripped of its name, it is the first global, and some function takes a frame from it. */
static uint32_t find_stack_pointer(const module_t *module)
{
    const items_t *globals = &module->items[ITEM_GLOBAL];
    for (uint32_t i = 0; i < globals->count; i++) {
        if (bytes_equal_text(globals->items[i].name, "__stack_pointer")) {
            return i;
        }
    }
    code_t code = {0};
    bool is_found = false;
    for (uint32_t i = module->import_counts[ITEM_FUNCTION];
         !is_found && globals->count && i < module->items[ITEM_FUNCTION].count; i++) {
        code_decode_valid(&code, module, i);
        is_found = makes_frame(&code, 0);
    }
    code_free(&code);
    return is_found ? 0 : NO_INDEX;
}

typedef struct {
    memory_layout_t layout;
    uint64_t stack_start;
} finder_t;

static void note_used(finder_t *finder, uint64_t start, uint64_t size)
{
    memory_layout_t *layout = &finder->layout;
    if (size && start < layout->first_used_address) {
        layout->first_used_address = (uint32_t)start;
    }
    if (start + size <= finder->stack_start && start + size > layout->stack_end) {
        layout->stack_end = (uint32_t)(start + size);
    }
}

static const program_global_t *global_at(const program_t *program, uint32_t module, uint32_t index)
{
    return &program->globals.items[program->modules.items[module].numbers[ITEM_GLOBAL][index]];
}

/* Variables that start as zero are in no segment, so the rest is needed to know of them. */
static void note_variables(finder_t *finder, const program_t *program, uint32_t module,
                           const variables_t *variables)
{
    for (size_t i = 0; i < variables->statics.count; i++) {
        const variable_t *variable = &variables->statics.items[i];
        note_used(finder, variable->place, variables->types.items[variable->type].size);
    }
    const export_t *end =
        module_export(program->modules.items[module].module, bytes_of_text("__data_end"));
    if (end && end->kind == ITEM_GLOBAL) {
        note_used(finder, (uint32_t)global_at(program, module, end->index)->bits[0], 0);
    }
}

memory_layout_t memory_layout_find(const program_t *program, uint32_t module,
                                   const api_class_t *console, const variables_t *variables)
{
    uint32_t pointer = find_stack_pointer(program->modules.items[module].module);
    const program_global_t *global =
        pointer == NO_INDEX ? NULL : global_at(program, module, pointer);
    /* Go, for one, starts it at 0 and moves it among stacks of its own. */
    bool has_stack = global && global->type == 'i' && global->slot != NO_INDEX && global->bits[0] &&
                     global->bits[0] <= INT32_MAX;
    finder_t finder = {
        {has_stack ? pointer : NO_INDEX, 0, has_stack ? LINKED_NULL_SIZE : OTHER_NULL_SIZE},
        has_stack ? global->bits[0] : 0};
    for (const api_member_t *member = console->members; member->kind; member++) {
        if (member->kind == API_MEMBER_REGISTER) {
            note_used(&finder, (uint64_t)member->value,
                      member->size * api_type_size(member->type.type));
        }
    }
    for (size_t i = 0; i < program->segments.count; i++) {
        const program_segment_t *segment = &program->segments.items[i];
        if (segment->is_active && !segment->holds_references &&
            segment->target == program_memory_of(program, module)) {
            note_used(&finder, segment->offset, segment->count);
        }
    }
    note_variables(&finder, program, module, variables);
    return finder.layout;
}
