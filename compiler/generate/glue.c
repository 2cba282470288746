#include "generate/glue.h"

#include "generate/c_calls.h"
#include "generate/c_text.h"
#include "generate/features/c_heap.h"

typedef struct {
    c_file_t file;
    const program_t *program;
    buffer_t text; /* follows the file's declarations */
} glue_t;

static void add_results(buffer_t *out, const char *results)
{
    size_t slot = 0;
    for (size_t i = 0; results[i]; slot += slots_of(results[i++])) {
        buffer_format(out, "  values[%zu] = 0;\n  AT(%s, values + %zu) = result", slot,
                      value_type(results[i])->c_name, slot);
        buffer_format(out, results[1] ? ".%c%zu;\n" : ";\n", c_field_letter(results[i]), i);
    }
}

static void add_function_entry(glue_t *glue, const program_export_t *export)
{
    buffer_t *out = &glue->text;
    signature_t signature = program_signature(glue->program, export->number);
    bool keeps_result = export->gives_values && signature.results[0];
    c_file_need_function(&glue->file, export->number);
    buffer_add_bytes(out, buffer_bytes(&glue->file.plan->debugging.variable_setting));
    buffer_add_text(out, "  ");
    if (keeps_result) {
        c_add_result_type(out, signature.results);
        buffer_add_text(out, " result = ");
    }
    buffer_format(out, "f_%u(base, GUEST_DEPTH_LIMIT", export->number);
    size_t slot = 0;
    for (const char *type = signature.parameters; *type; slot += slots_of(*type++)) {
        buffer_format(out, export->takes_values ? ", AT(%s, values + %zu)" : ", (%s){0}",
                      value_type(*type)->c_name, slot);
    }
    buffer_add_text(out, ");\n");
    add_results(out, keeps_result ? signature.results : "");
}

static void add_global_entry(buffer_t *out, const program_global_t *global)
{
    for (uint32_t i = 0; i < slots_of(global->type); i++) {
        if (global->slot == NO_INDEX) {
            buffer_format(out, "  values[%u] = %lluu;\n", i, (unsigned long long)global->bits[i]);
        } else {
            buffer_format(out, "  values[%u] = GLOBAL(u64, %u);\n", i, global->slot - i);
        }
    }
}

static void add_entry(glue_t *glue, const char *kind, size_t number, const program_export_t *export)
{
    buffer_format(&glue->text, "static void %s%zu(u8 *base, u64 *values) {\n", kind, number);
    if (export->kind == ITEM_FUNCTION) {
        add_function_entry(glue, export);
    } else {
        add_global_entry(&glue->text, &glue->program->globals.items[export->number]);
    }
    buffer_add_text(&glue->text, "}\n");
}

static void add_exports(glue_t *glue)
{
    const program_t *program = glue->program;
    for (size_t i = 0; i < program->exports.count; i++) {
        add_entry(glue, "export", i, &program->exports.items[i]);
    }
    buffer_add_text(&glue->text, "static const guest_export_t exports[] = {\n");
    for (size_t i = 0; i < program->exports.count; i++) {
        const program_export_t *export = &program->exports.items[i];
        const program_global_t *global =
            export->kind == ITEM_GLOBAL ? &program->globals.items[export->number] : NULL;
        buffer_add_text(&glue->text, "  {.name = ");
        c_add_string(&glue->text, bytes_of_text(export->name));
        buffer_format(
            &glue->text, ", .kind = %s, .module = %u, .is_mutable = %d, .entry = export%zu},\n",
            global ? "GUEST_GLOBAL" : "GUEST_FUNCTION", global ? global->module : export->module,
            global && global->slot != NO_INDEX, i);
    }
    buffer_add_text(&glue->text, "};\n");
}

static void add_modules(glue_t *glue)
{
    const program_t *program = glue->program;
    buffer_t rows = {0};
    for (uint32_t i = 0; i < program->modules.count; i++) {
        const program_module_t *linked = &program->modules.items[i];
        uint32_t start = linked->module->start;
        if (start != NO_INDEX) {
            add_entry(glue, "start", i,
                      &(program_export_t){.number = linked->numbers[ITEM_FUNCTION][start]});
        }
        buffer_format(&rows, start == NO_INDEX ? "  {%u},\n" : "  {%u, start%u},\n",
                      program_memory_of(program, i), i);
    }
    buffer_format(&glue->text, "static const guest_module_t modules[] = {\n%s};\n",
                  buffer_text(&rows));
    buffer_free(&rows);
}

static void add_storage(buffer_t *out, const program_t *program)
{
    buffer_add_text(out, "static const guest_limits_t memories[] = {\n");
    for (size_t i = 0; i < program->memories.count; i++) {
        limits_t limits = program->memories.items[i].limits;
        buffer_format(out, "  {%u, %u},\n", limits.initial, limits.most);
    }
    buffer_add_text(out, "};\nstatic const guest_table_spec_t tables[] = {\n");
    for (size_t i = 0; i < program->tables.count; i++) {
        const program_storage_t *table = &program->tables.items[i];
        buffer_format(out, "  {{%u, %uu}, %d},\n", table->limits.initial, table->limits.most,
                      table->type == 'r');
    }
    buffer_add_text(out, "};\nstatic const guest_slot_t slots[] = {\n");
    for (size_t i = 0; i < program->globals.count; i++) {
        const program_global_t *global = &program->globals.items[i];
        const char *kind = global->type == 'r'           ? "SLOT_FUNCTION"
                           : strchr("IFv", global->type) ? "SLOT_64"
                                                         : "SLOT_32";
        for (size_t half = slots_of(global->type); global->slot != NO_INDEX && half-- > 0;) {
            buffer_format(out, "  {%s, %lluu},\n", kind, (unsigned long long)global->bits[half]);
        }
    }
    buffer_add_text(out, "};\n");
}

static void add_segments(buffer_t *out, const program_t *program, buffer_t *data)
{
    buffer_add_text(out, "static const guest_segment_t segments[] = {\n");
    for (size_t i = 0; i < program->segments.count; i++) {
        const program_segment_t *segment = &program->segments.items[i];
        buffer_format(out, "  {data + %zu, %u, %u, %d, %d, %u, %uu},\n", data->size, segment->count,
                      segment->module, segment->holds_references, segment->is_active,
                      segment->target, segment->offset);
        if (segment->holds_references) {
            buffer_add(data, segment->references, segment->count * sizeof *segment->references);
        } else {
            buffer_add(data, segment->bytes, segment->count);
        }
    }
    buffer_add_text(out, "};\n");
}

static void add_functions(glue_t *glue)
{
    enum { LONGEST_NAME = 200 };
    const plan_t *plan = glue->file.plan;
    const program_t *program = glue->program;
    buffer_t *out = &glue->text;
    buffer_format(out, "const callee_t callees[%zu] = {\n", program->functions.count + 1);
    for (uint32_t i = 0; i < program->functions.count; i++) {
        if (plan->functions[i].is_referenced) {
            c_file_need_function(&glue->file, i);
            buffer_format(out, "  [%u] = {(void (*)(void))f_%u, (void (*)(void))%c_%u, %u},\n",
                          reference_to(i), i, plan->functions[i].makes_tail_calls ? 'b' : 'f', i,
                          program->functions.items[i].type + 1);
        }
    }
    buffer_add_text(out, "};\nstatic const char *const names[] = {\n");
    bool lists_names = plan->has_names || plan->debugging.level;
    for (uint32_t i = 0; lists_names && i < program->functions.count; i++) {
        const program_function_t *function = &program->functions.items[i];
        const module_t *module = program->modules.items[function->module].module;
        bytes_t name = module->items[ITEM_FUNCTION].items[function->index].name;
        if (name.size && plan_defines(plan, i)) {
            c_add_string(out,
                         (bytes_t){name.data, name.size < LONGEST_NAME ? name.size : LONGEST_NAME});
            buffer_add_text(out, ",\n");
        } else {
            buffer_add_text(out, "0,\n");
        }
    }
    buffer_add_text(out, "};\n");
}

void glue_write(const plan_t *plan, generated_source_t *source)
{
    const program_t *program = plan->program;
    glue_t glue = {.program = program};
    c_file_begin(&glue.file, plan);
    c_add_included_file(&glue.text, "data", source->name);
    add_functions(&glue);
    add_exports(&glue);
    add_modules(&glue);
    add_storage(&glue.text, program);
    add_segments(&glue.text, program, &source->data);
    if (program->has_heap) {
        c_add_heap_spec(plan, &glue.text, &source->data);
    }
    uint32_t counter_count =
        plan->first_counters ? plan->first_counters[program->functions.count] : 0;
    if (counter_count) {
        buffer_format(&glue.text, "u64 counters[%u];\n", counter_count);
    }
    buffer_format(&glue.text,
                  "const guest_code_t %s = {\n"
                  "  modules, memories, tables, slots, segments, exports, names,\n"
                  "  %zu, %zu, %zu, %u, %zu, %zu, %zu, %u, %s, %u, %s%s\n};\n",
                  plan->prefix, program->modules.count, program->memories.count,
                  program->tables.count, program->slot_count, program->segments.count,
                  program->exports.count, program->functions.count, plan->tail_slot_count,
                  counter_count ? "counters" : "0", counter_count,
                  plan->debugging.level ? "trace_trap" : "0",
                  program->has_heap ? ", &guest_heap" : "");
    c_file_define_inlined(plan, &glue.text);
    buffer_add_bytes(&source->c, buffer_bytes(&plan->debugging.variable_types));
    buffer_add_bytes(&source->c, buffer_bytes(&glue.file.text));
    buffer_add_bytes(&source->c, buffer_bytes(&glue.text));
    buffer_free(&glue.text);
    c_file_free(&glue.file);
}
