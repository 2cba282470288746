#include "game/program.h"

#include "game/constants.h"

static uint32_t current_number(const program_t *program)
{
    return (uint32_t)program->modules.count - 1;
}

static program_module_t *current_module(const program_t *program)
{
    return &program->modules.items[current_number(program)];
}

static type_t linked_type(const program_module_t *linked, type_t type)
{
    type.heap = program_heap_type(linked, type.heap);
    return type;
}

/* Pushes a copy of one of the current module's types. */
static void copy_type(program_t *program, defined_type_t type)
{
    const program_module_t *linked = current_module(program);
    type_set_t *set = &program->defined_types;
    uint32_t first_part = (uint32_t)set->parts.count;
    for (uint32_t i = 0; i < type.field_count + type.result_count; i++) {
        ARRAY_PUSH(&set->parts,
                   linked_type(linked, type_set_part(&linked->module->types, &type, i)));
    }
    type.first_part = first_part;
    type.parent = program_heap_type(linked, type.parent);
    ARRAY_PUSH(&set->types, type);
}

static uint32_t close_group(program_t *program, uint32_t first, bytes_t label)
{
    first = type_set_close_group(&program->defined_types, first, label);
    while (program->types.count < program->defined_types.types.count) {
        ARRAY_PUSH(&program->types, (signature_t){"", ""});
    }
    return first;
}

static void add_types(program_t *program, program_module_t *linked)
{
    const module_t *module = linked->module;
    const defined_type_t *own = module->types.types.items;
    linked->heap_types = alloc_zeroed(module->types.types.count, sizeof *linked->heap_types);
    for (size_t at = 0; at < module->types.types.count; at += own[at].group_size) {
        uint32_t first = type_set_end(&program->defined_types);
        for (uint32_t i = 0; i < own[at].group_size; i++) {
            linked->heap_types[at + i] = first + i;
        }
        for (uint32_t i = 0; i < own[at].group_size; i++) {
            copy_type(program, own[at + i]);
        }
        first = close_group(program, first, (bytes_t){0});
        for (uint32_t i = 0; i < own[at].group_size; i++) {
            linked->heap_types[at + i] = first + i;
        }
    }
    linked->types = alloc_zeroed(module->signatures.count, sizeof *linked->types);
    for (size_t i = 0; i < module->signatures.count; i++) {
        linked->types[i] =
            program_heap_type(linked, module->type_numbers.items[i]) - HEAP_FIRST_DEFINED;
        program->types.items[linked->types[i]] = module->signatures.items[i];
    }
}

program_module_t *program_begin_module(program_t *program, const module_t *module, const char *path)
{
    program_module_t added = {.module = module, .path = path};
    for (size_t kind = 0; kind < ITEM_KIND_COUNT; kind++) {
        added.numbers[kind] = alloc_zeroed(module->items[kind].count, sizeof(uint32_t));
    }
    program->uses_simd |= module->uses_simd;
    program->has_heap |= module->needs_heap;
    if (program->has_heap && !program->objects.size) {
        memset(buffer_extend(&program->objects, HEAP_FIRST_OBJECT), 0, HEAP_FIRST_OBJECT);
    }
    ARRAY_PUSH(&program->modules, added);
    add_types(program, current_module(program));
    return current_module(program);
}

void program_abandon_module(program_t *program)
{
    program_module_t *linked = &program->modules.items[--program->modules.count];
    for (size_t kind = 0; kind < ITEM_KIND_COUNT; kind++) {
        free(linked->numbers[kind]);
    }
    free(linked->types);
    free(linked->heap_types);
}

/* An exception is an object whose fields are its tag's parameters. A tag with no name is unique. */
static void add_tag(program_t *program, uint32_t index, const bytes_t *name)
{
    program_module_t *linked = current_module(program);
    uint32_t signature = linked->module->items[ITEM_TAG].items[index].signature;
    defined_type_t type = *module_type(linked->module, signature);
    type.kind = type.parent = HEAP_EXN;
    uint32_t first = type_set_end(&program->defined_types);
    copy_type(program, type);
    buffer_t label = {0};
    buffer_format(&label, name ? "%u:" : "%u", name ? linked->types[signature] : first);
    buffer_add_bytes(&label, name ? *name : (bytes_t){0});
    linked->numbers[ITEM_TAG][index] = close_group(program, first, buffer_bytes(&label));
    buffer_free(&label);
}

void program_import_new_tag(program_t *program, const import_t *import)
{
    add_tag(program, import->index, &import->name);
}

static void add_function(program_t *program, uint32_t index, host_call_t host)
{
    program_module_t *linked = current_module(program);
    uint32_t type = linked->types[linked->module->items[ITEM_FUNCTION].items[index].signature];
    linked->numbers[ITEM_FUNCTION][index] = (uint32_t)program->functions.count;
    ARRAY_PUSH(&program->functions,
               (program_function_t){current_number(program), index, type, .host = host});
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
    ARRAY_PUSH(list, (program_storage_t){current_number(program), item->type.letter, item->limits,
                                         .full_type = linked_type(linked, item->type)});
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
    uint32_t signature; /* one of the program's types */
    type_t type;
    limits_t limits;
} item_type_t;

static item_type_t declared_type(const program_module_t *linked, item_kind_t kind, uint32_t index)
{
    const item_t *item = &linked->module->items[kind].items[index];
    bool has_signature = kind == ITEM_FUNCTION || kind == ITEM_TAG;
    return (item_type_t){kind, has_signature ? linked->types[item->signature] : 0,
                         linked_type(linked, item->type), item->limits};
}

static bool satisfies(const program_t *program, item_type_t offered, item_type_t wanted)
{
    const type_set_t *set = &program->defined_types;
    if (offered.kind == ITEM_FUNCTION && wanted.kind == ITEM_FUNCTION) {
        return type_set_is_below(set, heap_type_of(offered.signature),
                                 heap_type_of(wanted.signature));
    }
    offered.type.is_mutable |= offered.kind == ITEM_TABLE;
    wanted.type.is_mutable |= wanted.kind == ITEM_TABLE;
    return offered.kind == wanted.kind && offered.signature == wanted.signature &&
           type_set_matches_field(set, offered.type, wanted.type) &&
           offered.limits.initial >= wanted.limits.initial &&
           (!wanted.limits.has_most ||
            (offered.limits.has_most && offered.limits.most <= wanted.limits.most));
}

static void describe_type(const program_t *program, item_type_t item, buffer_t *text)
{
    type_name_t name = type_name(&program->defined_types, item.type);
    buffer_format(text, "a %s%s ", item.type.is_mutable ? "mutable " : "",
                  item_kind_name(item.kind));
    if (item.kind == ITEM_FUNCTION || item.kind == ITEM_TAG) {
        signature_describe(program->types.items[item.signature], text);
        if (program->has_heap) { /* two types may then have the same letters */
            buffer_format(text, " of type $func%u", item.signature);
        }
    } else if (item.kind == ITEM_GLOBAL) {
        buffer_add_text(text, name.text);
    } else {
        buffer_format(text, "of %u ", item.limits.initial);
        buffer_format(text, item.limits.has_most ? "to %u" : "or more", item.limits.most);
        buffer_format(text, " %ss", item.kind == ITEM_TABLE ? name.text : "page");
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
    item_type_t offered = declared_type(source, export->kind, export->index);
    const program_storages_t *list = storages(program, export->kind);
    if ((export->kind == ITEM_TABLE || export->kind == ITEM_MEMORY) && number < list->count) {
        offered.limits = list->items[number].limits; /* it may itself be an import */
    } else if (export->kind == ITEM_FUNCTION) {
        offered.signature = program->functions.items[number].type;
    }
    program_module_t *linked = current_module(program);
    item_type_t wanted = declared_type(linked, import->kind, import->index);
    if (!satisfies(program, offered, wanted)) {
        buffer_add_text(mistake, "is ");
        describe_type(program, wanted, mistake);
        buffer_format(mistake, ", but %s exports ", source->path);
        describe_type(program, offered, mistake);
        return false;
    }
    linked->numbers[import->kind][import->index] = number;
    return true;
}

static constant_t evaluate(program_t *program, code_t *code, bytes_t expression, type_t type)
{
    cursor_t in = cursor_over(expression);
    return constant_evaluate(program, code, &in, type);
}

static void add_table(program_t *program, code_t *code, uint32_t index)
{
    const item_t *item = &current_module(program)->module->items[ITEM_TABLE].items[index];
    add_storage(program, ITEM_TABLE, index);
    if (item->code.size) {
        program->tables.items[program->tables.count - 1].initial =
            (uint32_t)evaluate(program, code, item->code, item->type).bits[0];
    }
}

static void add_global(program_t *program, code_t *code, uint32_t index)
{
    program_module_t *linked = current_module(program);
    const item_t *item = &linked->module->items[ITEM_GLOBAL].items[index];
    constant_t value = evaluate(program, code, item->code, item->type);
    program_global_t global = {current_number(program),
                               item->type.letter,
                               NO_INDEX,
                               {value.bits[0], value.bits[1]},
                               linked_type(linked, item->type)};
    if (item->type.is_mutable) {
        /* Slots go down in memory, so a vector starts in the later of its two. */
        program->slot_count += slots_of(global.type);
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
                               .holds_functions = segment->type.letter == 'r',
                               .is_active = segment->mode == SEGMENT_ACTIVE,
                               .count = segment->mode == SEGMENT_DECLARATIVE ? 0 : segment->count,
                               .bytes = segment->contents.data};
    if (added.is_active) {
        added.offset =
            (uint32_t)evaluate(program, code, segment->offset, type_of_letter('i')).bits[0];
        added.target = linked->numbers[kind][segment->target];
    }
    if (added.holds_references) {
        added.references = alloc_zeroed(added.count, sizeof *added.references);
        cursor_t in = cursor_over(segment->contents);
        for (uint32_t i = 0; i < added.count; i++) {
            added.references[i] =
                segment->has_expressions
                    ? (uint32_t)constant_evaluate(program, code, &in, segment->type).bits[0]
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
            } else if (kind == ITEM_TABLE) {
                add_table(program, &code, i);
            } else if (kind == ITEM_TAG) {
                add_tag(program, i, NULL);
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
    if (!linked->module->items[ITEM_MEMORY].count) {
        return (uint32_t)program->memories.count;
    }
    const export_t *named = module_export(linked->module, bytes_of_text("memory"));
    bool is_named =
        named && named->kind == ITEM_MEMORY && !linked->module->import_counts[ITEM_MEMORY];
    return linked->numbers[ITEM_MEMORY][is_named ? named->index : 0];
}

void program_free(program_t *program)
{
    while (program->modules.count) {
        program_abandon_module(program);
    }
    for (size_t i = 0; i < program->segments.count; i++) {
        free(program->segments.items[i].references);
    }
    type_set_free(&program->defined_types);
    buffer_free(&program->objects);
    free(program->families);
    free(program->may_throw);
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
