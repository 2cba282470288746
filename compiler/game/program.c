#include "game/program.h"

#include "wasm/code.h"

static uint32_t current_number(const program_t *program)
{
    return (uint32_t)program->modules.count - 1;
}

static program_module_t *current_module(const program_t *program)
{
    return &program->modules.items[current_number(program)];
}

static uint32_t add_type(program_t *program, signature_t signature)
{
    char *name = alloc_format("%s:%s", signature.parameters, signature.results);
    uint32_t type = name_set_add(&program->type_names, bytes_of_text(name));
    free(name);
    if (type == program->types.count) {
        ARRAY_PUSH(&program->types, signature);
    }
    return type;
}

program_module_t *program_begin_module(program_t *program, const module_t *module, const char *path)
{
    program_module_t added = {.module = module, .path = path};
    for (size_t kind = 0; kind < ITEM_KIND_COUNT; kind++) {
        added.numbers[kind] = alloc_zeroed(module->items[kind].count, sizeof(uint32_t));
    }
    added.types = alloc_zeroed(module->signatures.count, sizeof *added.types);
    for (size_t i = 0; i < module->signatures.count; i++) {
        added.types[i] = add_type(program, module->signatures.items[i]);
    }
    program->uses_simd |= module->uses_simd;
    ARRAY_PUSH(&program->modules, added);
    return current_module(program);
}

static void add_function(program_t *program, uint32_t index, host_call_t host)
{
    program_module_t *linked = current_module(program);
    uint32_t type = linked->types[linked->module->items[ITEM_FUNCTION].items[index].signature];
    linked->numbers[ITEM_FUNCTION][index] = (uint32_t)program->functions.count;
    ARRAY_PUSH(&program->functions,
               (program_function_t){current_number(program), index, type, host});
}

static program_storages_t *storages(program_t *program, item_kind_t kind)
{
    return kind == ITEM_TABLE ? &program->tables : &program->memories;
}

static void add_storage(program_t *program, item_kind_t kind, uint32_t index)
{
    program_module_t *linked = current_module(program);
    const item_t *item = &linked->module->items[kind].items[index];
    program_storages_t *list = storages(program, kind);
    linked->numbers[kind][index] = (uint32_t)list->count;
    ARRAY_PUSH(list, (program_storage_t){current_number(program), item->type, item->limits});
}

void program_import_host_call(program_t *program, const import_t *import, host_call_t call)
{
    add_function(program, import->index, call);
}

void program_import_new_storage(program_t *program, const import_t *import)
{
    add_storage(program, import->kind, import->index);
}

/* An item's type, whichever module it comes from. */
typedef struct {
    item_kind_t kind;
    signature_t signature;
    char type;
    bool is_mutable;
    limits_t limits;
} item_type_t;

static item_type_t declared_type(const module_t *module, item_kind_t kind, uint32_t index)
{
    const item_t *item = &module->items[kind].items[index];
    signature_t signature =
        kind == ITEM_FUNCTION ? module_function_signature(module, index) : (signature_t){"", ""};
    return (item_type_t){kind, signature, item->type, item->is_mutable, item->limits};
}

static bool satisfies(item_type_t offered, item_type_t wanted)
{
    return offered.kind == wanted.kind && signature_equal(offered.signature, wanted.signature) &&
           offered.type == wanted.type && offered.is_mutable == wanted.is_mutable &&
           offered.limits.initial >= wanted.limits.initial &&
           (!wanted.limits.has_most ||
            (offered.limits.has_most && offered.limits.most <= wanted.limits.most));
}

static void describe_type(item_type_t item, buffer_t *text)
{
    buffer_format(text, "a %s%s ", item.is_mutable ? "mutable " : "", item_kind_name(item.kind));
    if (item.kind == ITEM_FUNCTION) {
        signature_describe(item.signature, text);
    } else if (item.kind == ITEM_GLOBAL) {
        buffer_add_text(text, value_type(item.type)->name);
    } else {
        buffer_format(text, "of %u ", item.limits.initial);
        buffer_format(text, item.limits.has_most ? "to %u" : "or more", item.limits.most);
        buffer_format(text, " %ss", item.kind == ITEM_TABLE ? value_type(item.type)->name : "page");
    }
}

bool program_import_export(program_t *program, const import_t *import, uint32_t exporter,
                           buffer_t *mistake)
{
    const program_module_t *source = &program->modules.items[exporter];
    const export_t *export = module_export(source->module, import->name);
    if (!export) {
        buffer_format(mistake, "is not exported by %s", source->path);
        return false;
    }
    uint32_t number = source->numbers[export->kind][export->index];
    item_type_t offered = declared_type(source->module, export->kind, export->index);
    const program_storages_t *list = storages(program, export->kind);
    if ((export->kind == ITEM_TABLE || export->kind == ITEM_MEMORY) && number < list->count) {
        offered.limits = list->items[number].limits; /* it may itself be an import */
    }
    program_module_t *linked = current_module(program);
    item_type_t wanted = declared_type(linked->module, import->kind, import->index);
    if (!satisfies(offered, wanted)) {
        buffer_add_text(mistake, "is ");
        describe_type(wanted, mistake);
        buffer_format(mistake, ", but %s exports ", source->path);
        describe_type(offered, mistake);
        return false;
    }
    linked->numbers[import->kind][import->index] = number;
    return true;
}

static uint64_t calculate(unsigned op, uint64_t left, uint64_t right)
{
    unsigned which = op - (op >= OP_I64_ADD ? OP_I64_ADD : OP_I32_ADD);
    uint64_t result = which == 0 ? left + right : which == 1 ? left - right : left * right;
    return op >= OP_I64_ADD ? result : (uint32_t)result;
}

/* Every global that a constant expression can read is itself constant. */
static program_global_t evaluate(const program_t *program, code_t *code, cursor_t *in, char type)
{
    const program_module_t *linked = current_module(program);
    code_decode_constant(code, linked->module, in, type);
    program_global_t result = {.module = current_number(program), .type = type, .slot = NO_INDEX};
    instruction_t *steps = code->instructions.items;
    for (instruction_t *step = steps; step->op != OP_END; step++) {
        if (step->op == OP_GLOBAL_GET) {
            const uint64_t *bits =
                program->globals.items[linked->numbers[ITEM_GLOBAL][step->index]].bits;
            step->value = bits[0];
            result.bits[1] = bits[1];
        } else if (step->op == OP_REF_FUNC) {
            step->value = reference_to(linked->numbers[ITEM_FUNCTION][step->index]);
        } else if (step->op == OP_V128_CONST) {
            result.bits[1] = load_u64(step->encoding.data + step->encoding.size - 8);
        } else if (opcode(step->op)->takes) {
            step->value =
                calculate(step->op, steps[step->operands[0]].value, steps[step->operands[1]].value);
        }
        result.bits[0] = step->value;
    }
    return result;
}

static void add_global(program_t *program, code_t *code, uint32_t index)
{
    program_module_t *linked = current_module(program);
    const item_t *item = &linked->module->items[ITEM_GLOBAL].items[index];
    cursor_t in = cursor_over(item->code);
    program_global_t global = evaluate(program, code, &in, item->type);
    if (item->is_mutable) {
        /* Slots go down in memory, so a vector starts in the later of its two. */
        program->slot_count += slots_of(item->type);
        global.slot = program->slot_count - 1;
    }
    linked->numbers[ITEM_GLOBAL][index] = (uint32_t)program->globals.count;
    ARRAY_PUSH(&program->globals, global);
}

static void add_segment(program_t *program, code_t *code, const segment_t *segment,
                        item_kind_t kind)
{
    const program_module_t *linked = current_module(program);
    program_segment_t added = {.module = current_number(program),
                               .holds_references = kind == ITEM_TABLE,
                               .is_active = segment->mode == SEGMENT_ACTIVE,
                               .count = segment->mode == SEGMENT_DECLARATIVE ? 0 : segment->count,
                               .bytes = segment->contents.data};
    if (added.is_active) {
        cursor_t in = cursor_over(segment->offset);
        added.offset = (uint32_t)evaluate(program, code, &in, 'i').bits[0];
        added.target = linked->numbers[kind][segment->target];
    }
    if (added.holds_references) {
        added.references = alloc_zeroed(added.count, sizeof *added.references);
        cursor_t in = cursor_over(segment->contents);
        for (uint32_t i = 0; i < added.count; i++) {
            added.references[i] =
                segment->has_expressions
                    ? (uint32_t)evaluate(program, code, &in, segment->type).bits[0]
                    : reference_to(linked->numbers[ITEM_FUNCTION][cursor_u32(&in)]);
        }
    }
    ARRAY_PUSH(&program->segments, added);
}

void program_finish_module(program_t *program)
{
    program_module_t *linked = current_module(program);
    const module_t *module = linked->module;
    code_t code = {0};
    for (item_kind_t kind = 0; kind < ITEM_KIND_COUNT; kind++) {
        for (uint32_t i = module->import_counts[kind]; i < module->items[kind].count; i++) {
            if (kind == ITEM_FUNCTION) {
                add_function(program, i, (host_call_t){0});
            } else if (kind == ITEM_GLOBAL) {
                add_global(program, &code, i);
            } else {
                add_storage(program, kind, i);
            }
        }
    }
    linked->first_element_segment = (uint32_t)program->segments.count;
    for (size_t i = 0; i < module->elements.count; i++) {
        add_segment(program, &code, &module->elements.items[i], ITEM_TABLE);
    }
    linked->first_data_segment = (uint32_t)program->segments.count;
    for (size_t i = 0; i < module->data.count; i++) {
        add_segment(program, &code, &module->data.items[i], ITEM_MEMORY);
    }
    code_free(&code);
}

uint32_t program_memory_of(const program_t *program, uint32_t module)
{
    const program_module_t *linked = &program->modules.items[module];
    return linked->module->items[ITEM_MEMORY].count ? linked->numbers[ITEM_MEMORY][0]
                                                    : (uint32_t)program->memories.count;
}

void program_free(program_t *program)
{
    for (size_t i = 0; i < program->modules.count; i++) {
        for (size_t kind = 0; kind < ITEM_KIND_COUNT; kind++) {
            free(program->modules.items[i].numbers[kind]);
        }
        free(program->modules.items[i].types);
    }
    for (size_t i = 0; i < program->segments.count; i++) {
        free(program->segments.items[i].references);
    }
    name_set_free(&program->type_names);
    free(program->modules.items);
    free(program->types.items);
    free(program->functions.items);
    free(program->globals.items);
    free(program->tables.items);
    free(program->memories.items);
    free(program->segments.items);
    free(program->exports.items);
    *program = (program_t){0};
}
