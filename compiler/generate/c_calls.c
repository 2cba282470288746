#include "generate/c_calls.h"

#include "generate/c_text.h"
#include "generate/features/c_heap.h"
#include "generate/host_glue.h"

/* Up to this many entries, a switch finds the callee, and the C compiler may inline it. */
enum { MOST_SWITCH_CASES = 32, LARGEST_SEARCHED = 4096 };

static void add_heading(c_file_t *file, char letter, uint32_t function)
{
    signature_t signature = program_signature(file->plan->program, function);
    c_add_result_type(&file->text, signature.results);
    buffer_format(&file->text, " %c_%u", letter, function);
    c_add_parameters(&file->text, signature.parameters);
    buffer_add_text(&file->text, ")");
}

static void add_prototype(c_file_t *file, char letter, uint32_t function, bool is_shared)
{
    c_file_need_result_type(file, program_signature(file->plan->program, function).results);
    buffer_add_text(&file->text, is_shared ? "SHARED " : "static ");
    add_heading(file, letter, function);
    if (is_shared) {
        buffer_format(&file->text, " __asm__(\"" C_SYMBOL_FORMAT "\")", file->plan->prefix, letter,
                      function);
    }
    buffer_add_text(&file->text, ";\n");
}

void c_file_need_function(c_file_t *file, uint32_t function)
{
    if (!c_file_is_new(file, "f_%u", function)) {
        return;
    }
    if (file->plan->program->functions.items[function].host.member) {
        host_glue_add(file, function);
        return;
    }
    const function_plan_t *planned = &file->plan->functions[function];
    add_prototype(file, 'f', function, planned->is_shared);
    if (planned->makes_tail_calls) {
        add_prototype(file, 'b', function, planned->is_shared);
    }
}

/* Other files use an alias, since the runtime may have a function of the cart's name too. */
void c_file_declare_by_source_name(c_file_t *file, uint32_t function)
{
    const plan_t *plan = file->plan;
    const char *symbol = plan_source_terms(plan)->functions[function].symbol;
    char letter = plan->functions[function].makes_tail_calls ? 'b' : 'f';
    c_file_is_new(file, "f_%u", function);
    if (letter == 'b') {
        add_prototype(file, 'f', function, true);
    }
    c_file_need_result_type(file, program_signature(plan->program, function).results);
    buffer_add_text(&file->text, "SOURCE_NAMED ");
    add_heading(file, letter, function);
    buffer_format(&file->text,
                  " __asm__(\"%s\");\nSHARED __typeof__(%c_%u) alias_%u __asm__(\"" C_SYMBOL_FORMAT
                  "\") __attribute__((alias(\"%s\")));\n",
                  symbol, letter, function, function, plan->prefix, letter, function, symbol);
}

void c_file_need_inlined(c_file_t *file, uint32_t number)
{
    if (c_file_is_new(file, "inlined_%u", number)) {
        buffer_format(&file->text,
                      "SHARED void inlined_%u(void) __asm__(\"" C_SYMBOL_FORMAT "\");\n", number,
                      file->plan->prefix, 'i', number);
    }
}

void c_file_define_inlined(const plan_t *plan, buffer_t *c)
{
    const source_terms_t *terms = plan_source_terms(plan);
    for (uint32_t i = 0; terms && i < terms->inlined_lines.count; i++) {
        const char *symbol = name_set_text(&terms->inlined_symbols, i);
        source_line_add_directive(&terms->inlined_lines.items[i], c);
        buffer_format(c, "SOURCE_NAMED void inlined_%u(void) __asm__(\"%s\"); ", i, symbol);
        buffer_format(c, "void inlined_%u(void) { KEEP_LOCAL(\"%s\"); } ", i, symbol);
        buffer_format(c,
                      "SHARED void inlined_alias_%u(void) __asm__(\"" C_SYMBOL_FORMAT
                      "\") __attribute__((alias(\"%s\")));\n",
                      i, plan->prefix, 'i', i, symbol);
    }
}

void c_file_declare_copy(c_file_t *file, uint32_t function)
{
    if (c_file_is_new(file, "f_%u", function)) {
        add_prototype(file, 'f', function, false);
    }
}

void c_file_add_tail_loop(c_file_t *file, uint32_t function)
{
    buffer_t *out = &file->text;
    signature_t signature = program_signature(file->plan->program, function);
    bool has_result = signature.results[0];
    add_heading(file, 'f', function);
    buffer_add_text(out, " {\n  ");
    if (has_result) {
        c_add_result_type(out, signature.results);
        buffer_add_text(out, " result = ");
    }
    buffer_format(out, "b_%u", function);
    c_add_arguments(out, signature.parameters);
    buffer_format(out, ");\n  while (CORE->tail_caller) %s(", has_result ? "result = " : "");
    c_add_function_cast(out, (signature_t){"", signature.results});
    buffer_format(out, "CORE->tail_caller)(base, depth);\n%s}\n",
                  has_result ? "  return result;\n" : "");
}

static const char *returning(signature_t signature)
{
    return signature.results[0] ? "return " : "";
}

void c_file_need_table_lookup(c_file_t *file, uint32_t table, uint32_t type)
{
    if (!c_file_is_new(file, "find_%u_%u", table, type)) {
        return;
    }
    c_file_begin_helper(file, (signature_t){"i", "i"}, "find_%u_%u", table, type);
    const program_t *program = file->plan->program;
    buffer_t *out = &file->text;
    buffer_format(out, ") {\n  u32 reference = TABLE_ITEM(%u, TRAP_INDIRECT_CALL, a0);\n", table);
    if (program->has_heap && program->families[heap_type_of(type)].size > 1) {
        buffer_format(out, "  TRAP_IF(!TEST(%s, 0, reference)",
                      c_type_test(program, heap_type_of(type)).text);
    } else {
        buffer_format(out, "  TRAP_IF(callees[reference].type != %uu", type + 1);
    }
    buffer_add_text(out, ", TRAP_INDIRECT_CALL);\n  return reference;\n}\n");
}

static void add_case(c_file_t *file, uint32_t label, uint32_t function, buffer_t *cases)
{
    signature_t signature = program_signature(file->plan->program, function);
    c_file_need_function(file, function);
    buffer_format(cases, "  case %u: %sf_%u", label, returning(signature), function);
    c_add_arguments(cases, signature.parameters);
    buffer_add_text(cases, "); break;\n");
}

/* False, with no cases, if the table may change or has too many entries of the type. */
static bool list_cases(c_file_t *file, uint32_t table, uint32_t type, buffer_t *cases)
{
    const program_t *program = file->plan->program;
    const uint32_t *references = file->plan->fixed_tables[table];
    uint32_t size = program->tables.items[table].limits.initial;
    if (!references || size > LARGEST_SEARCHED) {
        return false;
    }
    uint32_t matches[MOST_SWITCH_CASES];
    size_t count = 0;
    for (uint32_t i = 0; i < size; i++) {
        if (references[i] && program_function_suits(program, references[i] - 1, type)) {
            if (count == MOST_SWITCH_CASES) {
                return false;
            }
            matches[count++] = i;
        }
    }
    for (size_t i = 0; i < count; i++) {
        add_case(file, matches[i], references[matches[i]] - 1, cases);
    }
    return true;
}

void c_file_need_indirect_call(c_file_t *file, uint32_t table, uint32_t type)
{
    if (!c_file_is_new(file, "call_%u_%u", table, type)) {
        return;
    }
    buffer_t *out = &file->text;
    signature_t signature = file->plan->program->types.items[type];
    buffer_t cases = {0};
    bool is_switch = list_cases(file, table, type, &cases);
    if (!is_switch) {
        c_file_need_table_lookup(file, table, type);
    }
    c_file_begin_helper(file, signature, "call_%u_%u", table, type);
    buffer_add_text(out, ", u32 index) {\n");
    if (is_switch) {
        buffer_format(out,
                      "  switch (index) {\n%s  default: guest_trap(TRAP_INDIRECT_CALL);\n  }\n",
                      buffer_text(&cases));
    } else {
        buffer_format(out, "  %s(", returning(signature));
        c_add_function_cast(out, signature);
        buffer_format(out, "callees[find_%u_%u(base, 0, index)].code)", table, type);
        c_add_arguments(out, signature.parameters);
        buffer_add_text(out, ");\n");
    }
    buffer_add_text(out, "}\n");
    buffer_free(&cases);
}

/* False, with no cases, if a reference of the type may be to too many functions. */
static bool list_referenced(c_file_t *file, uint32_t type, buffer_t *cases)
{
    const program_t *program = file->plan->program;
    if (program->functions.count > LARGEST_SEARCHED) {
        return false;
    }
    uint32_t matches[MOST_SWITCH_CASES];
    size_t count = 0;
    for (uint32_t i = 0; i < program->functions.count; i++) {
        if (file->plan->functions[i].is_referenced && program_function_suits(program, i, type)) {
            if (count == MOST_SWITCH_CASES) {
                return false;
            }
            matches[count++] = i;
        }
    }
    for (size_t i = 0; i < count; i++) {
        add_case(file, reference_to(matches[i]), matches[i], cases);
    }
    return true;
}

void c_file_need_reference_call(c_file_t *file, uint32_t type)
{
    if (!c_file_is_new(file, "call_reference_%u", type)) {
        return;
    }
    buffer_t *out = &file->text;
    signature_t signature = file->plan->program->types.items[type];
    buffer_t cases = {0};
    bool is_switch = list_referenced(file, type, &cases);
    c_file_begin_helper(file, signature, "call_reference_%u", type);
    buffer_add_text(out, ", u32 reference) {\n");
    if (is_switch) {
        buffer_format(
            out, "  switch (reference) {\n%s  default: guest_trap(TRAP_NULL_REFERENCE);\n  }\n",
            buffer_text(&cases));
    } else {
        buffer_format(out, "  REQUIRE_PRESENT(reference);\n  %s(", returning(signature));
        c_add_function_cast(out, signature);
        buffer_add_text(out, "callees[reference].code)");
        c_add_arguments(out, signature.parameters);
        buffer_add_text(out, ");\n");
    }
    buffer_add_text(out, "}\n");
    buffer_free(&cases);
}

void c_file_need_tail_call(c_file_t *file, uint32_t type)
{
    if (!c_file_is_new(file, "tail_%u", type)) {
        return;
    }
    buffer_t *out = &file->text;
    signature_t signature = file->plan->program->types.items[type];
    const char *parameters = signature.parameters;
    c_file_begin_helper(file, (signature_t){"", signature.results}, "resume_%u", type);
    buffer_format(out, ") {\n  CORE->tail_caller = 0;\n  %s(", returning(signature));
    c_add_function_cast(out, signature);
    buffer_add_text(out, "callees[CORE->tail_function].body)(base, depth");
    for (size_t i = 0; parameters[i]; i++) {
        buffer_format(out, ", AT(%s, CORE->tail_arguments + %zu)",
                      value_type(parameters[i])->c_name, 2 * i);
    }
    buffer_add_text(out, ");\n}\n");

    c_file_begin_helper(file, signature, "tail_%u", type);
    buffer_add_text(out, ", u32 reference) {\n");
    for (size_t i = 0; parameters[i]; i++) {
        buffer_format(out, "  AT(%s, CORE->tail_arguments + %zu) = a%zu;\n",
                      value_type(parameters[i])->c_name, 2 * i, i);
    }
    buffer_format(out,
                  "  CORE->tail_function = reference;\n"
                  "  CORE->tail_caller = (void (*)(void))resume_%u;\n",
                  type);
    if (signature.results[0]) {
        buffer_add_text(out, "  return (");
        c_add_result_type(out, signature.results);
        buffer_add_text(out, "){0};\n");
    }
    buffer_add_text(out, "}\n");
}
