#include "generate/host_glue.h"

#include "generate/c_text.h"

static bool is_float(char type)
{
    return type == 'f' || type == 'F';
}

/* The signatures differ only where JavaScript would have let them: a missing argument is 0. So is
 * an object, whose place in the heap must never show. */
static void add_argument(buffer_t *out, const char *given, size_t position, char wanted)
{
    if (position >= strlen(given) || given[position] == 'e') {
        buffer_add_text(out, "0");
    } else {
        buffer_format(out,
                      is_float(given[position]) && !is_float(wanted) ? "wrap_to_i32(a%zu)" : "a%zu",
                      position);
    }
}

static void add_declaration(c_file_t *file, const api_member_t *member, api_signature_t declared)
{
    buffer_format(&file->text, "%s %s(void *, guest_memory_t *",
                  value_type(declared.results[0])->c_name, member->symbol);
    for (const char *type = declared.parameters; *type; type++) {
        buffer_format(&file->text, ", %s", value_type(*type)->c_name);
    }
    buffer_add_text(&file->text, ");\n");
}

static void add_call(c_file_t *file, const program_function_t *function, const char *given,
                     api_signature_t declared)
{
    buffer_t *out = &file->text;
    buffer_add_text(out, "  ENTER_HOST();\n  ");
    if (declared.results[0]) {
        buffer_format(out, "%s result = ", value_type(declared.results[0])->c_name);
    }
    buffer_format(out, "%s(CORE->hosts[%zu], &CORE->memories[%u]", function->host.member->symbol,
                  function->host.slot, program_memory_of(file->plan->program, function->module));
    for (size_t i = 0; declared.parameters[i]; i++) {
        buffer_add_text(out, ", ");
        add_argument(out, given, i, declared.parameters[i]);
    }
    buffer_add_text(out, ");\n  LEAVE_HOST();\n");
}

static void add_charge(buffer_t *out, const api_member_t *member, const char *given)
{
    buffer_add_text(out, "  CHARGE_HOST_CALL((u64)0");
    size_t position = 0;
    for (const api_part_t *part = member->parts; part->name; part++) {
        position += strlen(api_type_letters(part->type));
        if (api_type_is_range(part->type)) {
            buffer_add_text(out, " + (u32)");
            add_argument(out, given, position - 1, 'i');
        }
    }
    buffer_add_text(out, ");\n");
}

static void add_return(buffer_t *out, const char *wanted, char given)
{
    buffer_add_text(out, "  return (");
    c_add_result_type(out, wanted);
    const char *value = "0";
    if (given && !is_reference(wanted[0]) && wanted[0] != 'v') {
        value = is_float(wanted[0]) && given == 'i' ? "(s32)result" : "result";
    } else if (is_float(wanted[0])) {
        value = "__builtin_nanf(\"\")";
    }
    buffer_format(out, "){%s};\n", value);
}

void host_glue_add(c_file_t *file, uint32_t number)
{
    const program_function_t *function = &file->plan->program->functions.items[number];
    const api_member_t *member = function->host.member;
    signature_t imported = program_signature(file->plan->program, number);
    api_signature_t declared = api_signature(member);
    add_declaration(file, member, declared);
    c_file_begin_helper(file, imported, "f_%u", number);
    buffer_add_text(&file->text, ") {\n");
    if (!function->host.is_left_out) {
        add_call(file, function, imported.parameters, declared);
    }
    add_charge(&file->text, member, imported.parameters);
    if (imported.results[0]) {
        add_return(&file->text, imported.results, declared.results[0]);
    }
    buffer_add_text(&file->text, "}\n");
}
