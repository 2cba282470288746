#include "commands/sdk/bindings.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/text.h"

void bindings_line(bindings_t *bindings, const char *format, ...)
{
    for (unsigned i = 0; i < bindings->depth; i++) {
        buffer_add_text(bindings->out, bindings->dialect->indent);
    }
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(bindings->out, format, arguments);
    va_end(arguments);
    buffer_add_byte(bindings->out, '\n');
}

/* Parts the characters that would open or close a block comment. */
static void add_comment_text(buffer_t *out, bytes_t text)
{
    for (size_t i = 0; i < text.size; i++) {
        uint8_t previous = i ? text.data[i - 1] : 0;
        if ((previous == '*' && text.data[i] == '/') || (previous == '/' && text.data[i] == '*')) {
            buffer_add_byte(out, ' ');
        }
        buffer_add_byte(out, text.data[i]);
    }
}

void bindings_doc(bindings_t *bindings, const char *text)
{
    const dialect_t *dialect = bindings->dialect;
    const char *lead = dialect->doc.open;
    bytes_t rest = bytes_of_text(text);
    for (bytes_t line; text_take_line(&rest, &line); lead = dialect->doc.carry_on) {
        buffer_t safe = {0};
        add_comment_text(&safe, line);
        bindings_line(bindings, "%s%s%s%s", lead, line.size ? " " : "", buffer_text(&safe),
                      rest.size ? "" : dialect->doc.close);
        buffer_free(&safe);
    }
}

/* `scalar` is NULL for a form with no type in it. */
static void add_filled(const bindings_t *bindings, buffer_t *out, const char *form,
                       const char *name, const api_part_t *scalar)
{
    for (; *form; form++) {
        if (*form == '$') {
            buffer_add_text(out, name);
        } else if (scalar && *form == '^') {
            buffer_add_text(out, bindings_type_name(bindings, scalar).text);
        } else if (scalar && *form == '~' && bindings->dialect->imported_type_name) {
            buffer_add_text(out, bindings->dialect->imported_type_name(scalar).text);
        } else {
            buffer_add_byte(out, (uint8_t)*form);
        }
    }
}

static void write_filled(bindings_t *bindings, const char *form, const char *name)
{
    buffer_t text = {0};
    add_filled(bindings, &text, form, name, NULL);
    bindings_line(bindings, "%s", buffer_text(&text));
    buffer_free(&text);
}

static sdk_name_t avoiding(sdk_name_t name, bool is_taken)
{
    return is_taken ? sdk_name_format("%s_", name.text) : name;
}

static bool is_reserved(const bindings_t *bindings, const char *spelt)
{
    return bindings->dialect->is_reserved && bindings->dialect->is_reserved(spelt);
}

sdk_name_t bindings_name(const bindings_t *bindings, const char *name, sdk_case_t style)
{
    sdk_name_t spelt = sdk_recase(name, style);
    return avoiding(spelt, text_lists_word(bindings->dialect->keywords, spelt.text) ||
                               text_lists_word(bindings->dialect->builtins, spelt.text) ||
                               is_reserved(bindings, spelt.text));
}

sdk_name_t bindings_function_name(const bindings_t *bindings, const char *name)
{
    return bindings_name(bindings, name, bindings->dialect->function_case);
}

/* Inside a type or a function, only keywords are taken. */
static sdk_name_t inner_name(const bindings_t *bindings, const char *name, sdk_case_t style)
{
    sdk_name_t spelt = sdk_recase(name, style);
    return avoiding(spelt, text_lists_word(bindings->dialect->keywords, spelt.text));
}

sdk_name_t bindings_field_name(const bindings_t *bindings, const api_part_t *field)
{
    return inner_name(bindings, field->name, bindings->dialect->variable_case);
}

bool bindings_has_function(const bindings_t *bindings, const api_class_t *owner, const char *spelt)
{
    SDK_EACH_MEMBER (function, owner, API_MEMBER_FUNCTION) {
        if (!strcmp(bindings_function_name(bindings, function->name).text, spelt)) {
            return true;
        }
    }
    return false;
}

static bool is_console_function(const bindings_t *bindings, const char *spelt)
{
    const console_t *console = bindings->request->console;
    return console && bindings_has_function(bindings, console->api, spelt);
}

static sdk_name_t class_name(const bindings_t *bindings, const api_class_t *owner)
{
    sdk_name_t name = bindings_name(bindings, owner->name, bindings->dialect->variable_case);
    return avoiding(name, is_console_function(bindings, name.text));
}

sdk_name_t bindings_type_name(const bindings_t *bindings, const api_part_t *scalar)
{
    if (bindings->dialect->type_name) {
        return bindings->dialect->type_name(bindings, scalar);
    }
    if (!sdk_enum_name(scalar)) {
        return sdk_name_format("%s", sdk_scalar_name(scalar->type));
    }
    sdk_name_t name = bindings_name(bindings, sdk_enum_name(scalar), CASE_PASCAL);
    /* Alone, the name would be ambiguous if the console had a type of that name too. */
    return bindings->dialect->forbids_shadowing && bindings->is_host_class
               ? sdk_name_format("%s.%s", class_name(bindings, bindings->owner).text, name.text)
               : name;
}

sdk_name_t bindings_field_type(const bindings_t *bindings, const api_part_t *field)
{
    return field->type == API_ENUM && sdk_enum_is_byte(bindings->owner, field->detail)
               ? sdk_name_format("%s", sdk_scalar_name(field->type))
               : bindings_type_name(bindings, field);
}

static bool is_in_scope(const bindings_t *bindings, const char *spelt)
{
    for (size_t i = 0; i < bindings->request->host_count; i++) {
        if (!strcmp(class_name(bindings, bindings->request->hosts[i]).text, spelt)) {
            return true;
        }
    }
    return is_console_function(bindings, spelt) ||
           bindings_has_function(bindings, bindings->owner, spelt);
}

static sdk_name_t parameter_name(const bindings_t *bindings, const sdk_value_t *parameter)
{
    sdk_name_t name = bindings_field_name(bindings, &parameter->part);
    while (is_reserved(bindings, name.text) ||
           (bindings->dialect->forbids_shadowing && is_in_scope(bindings, name.text))) {
        name = avoiding(name, true);
    }
    return name;
}

const char *bindings_list(bindings_t *bindings, const sdk_function_t *function, bindings_use_t use)
{
    buffer_t *list = &bindings->lists[use];
    buffer_truncate(list, 0);
    for (size_t i = 0; i < function->count; i++) {
        const sdk_value_t *parameter = &function->parameters[i];
        const char *form = bindings->dialect->forms[parameter->shape][use];
        if (form) {
            buffer_add_text(list, !list->size ? "" : use == USE_PREPARED ? "\n" : ", ");
            add_filled(bindings, list, form, parameter_name(bindings, parameter).text,
                       &parameter->part);
        }
    }
    return buffer_text(list);
}

sdk_name_t bindings_result(const bindings_t *bindings, const sdk_function_t *function,
                           bindings_use_t use)
{
    sdk_shape_t shape = function->result.shape;
    bool is_passed_back = use == USE_IMPORTED && shape == SHAPE_VEC2;
    if (use == USE_IMPORTED && shape == SHAPE_SCALAR && bindings->dialect->imported_type_name) {
        return sdk_name_format(" %s",
                               bindings->dialect->imported_type_name(&function->result.part).text);
    }
    buffer_t text = {0};
    add_filled(bindings, &text, bindings->dialect->results[is_passed_back ? SHAPE_NOTHING : shape],
               "", &function->result.part);
    sdk_name_t result = sdk_name_format("%s", buffer_text(&text));
    buffer_free(&text);
    return result;
}

void bindings_prepare(bindings_t *bindings, const sdk_function_t *function)
{
    bytes_t statements = bytes_of_text(bindings_list(bindings, function, USE_PREPARED));
    for (bytes_t line; text_take_line(&statements, &line);) {
        bindings_line(bindings, "%.*s", BYTES_ARGS(line));
    }
}

void bindings_call(bindings_t *bindings, const sdk_function_t *function, const char *import)
{
    sdk_shape_t shape = function->result.shape;
    bindings_prepare(bindings, function);
    bindings_line(bindings, "%s%s(%s);",
                  shape == SHAPE_NOTHING || shape == SHAPE_VEC2 ? "" : "return ", import,
                  bindings_list(bindings, function, USE_PASSED));
    if (shape == SHAPE_VEC2) {
        bindings_line(bindings, "return %s;",
                      parameter_name(bindings, &function->parameters[function->count - 1]).text);
    }
}

bool bindings_is_direct(const bindings_t *bindings, const sdk_function_t *function)
{
    for (size_t i = 0; i < function->count; i++) {
        const char *const *form = bindings->dialect->forms[function->parameters[i].shape];
        if (!form[USE_DECLARED] || strcmp(form[USE_DECLARED], form[USE_IMPORTED]) != 0) {
            return false;
        }
    }
    return true;
}

void bindings_values(bindings_t *bindings, const api_member_t *enumeration, sdk_case_t style)
{
    size_t prefix = sdk_shared_prefix(enumeration->parts);
    bindings->depth++;
    for (const api_part_t *value = enumeration->parts; value->name; value++) {
        bindings_doc(bindings, value->doc);
        bindings_line(bindings, "%s = %" PRId64 ",",
                      inner_name(bindings, value->name + prefix, style).text, value->value);
    }
    bindings->depth--;
}

void bindings_fields(bindings_t *bindings, const api_member_t *layout, field_writer_t *write)
{
    bindings->depth++;
    size_t offset = 0;
    bool is_fixed = true;
    for (const api_part_t *field = layout->parts; field->name; field++) {
        if (is_fixed) {
            bindings_doc(bindings, field->doc);
            write(bindings, field, offset);
        } else {
            bindings_line(bindings, "// %s (`%s`, %s, at %s)", field->doc, field->name,
                          sdk_field_type(field).text, sdk_field_offset(layout, field).text);
        }
        offset += sdk_field_size(field);
        is_fixed = is_fixed && sdk_field_size(field);
    }
    bindings->depth--;
}

static void add_function_doc(const bindings_t *bindings, const api_member_t *member, buffer_t *doc)
{
    const char *note = sdk_function_note(member);
    if (note) {
        buffer_format(doc, " %s", note);
    }
    sdk_function_t function = sdk_function(member);
    for (size_t i = 0; i < function.count; i++) {
        const sdk_value_t *parameter = &function.parameters[i];
        if (parameter->shape != SHAPE_VEC2_OUT && strcmp(parameter->part.doc, member->doc) != 0) {
            buffer_add_byte(doc, '\n');
            add_filled(bindings, doc, bindings->dialect->doc.parameter,
                       parameter_name(bindings, parameter).text, NULL);
            buffer_add_text(doc, parameter->part.doc);
        }
    }
    const char *result = function.result.part.doc;
    if (*result && strcmp(result, member->doc) != 0) {
        buffer_format(doc, "\n%s%s", bindings->dialect->doc.result, result);
    }
}

static void write_members(bindings_t *bindings, api_member_kind_t kind, member_writer_t *write)
{
    bool is_one_line = (kind == API_MEMBER_CONSTANT || kind == API_MEMBER_REGISTER) &&
                       !bindings->dialect->spaces_constants;
    bool is_first = true;
    SDK_EACH_MEMBER (member, bindings->owner, kind) {
        bool follows_brace = bindings->out->data[bindings->out->size - 2] == '{';
        if ((is_first || !is_one_line) && !follows_brace) {
            buffer_add_byte(bindings->out, '\n');
        }
        is_first = false;
        buffer_t doc = {0};
        buffer_add_text(&doc, member->doc);
        if (kind == API_MEMBER_FUNCTION) {
            add_function_doc(bindings, member, &doc);
        }
        bindings_doc(bindings, buffer_text(&doc));
        buffer_free(&doc);
        write(bindings, member);
    }
}

/* Line comments, since in most languages there is nothing for documentation to attach to. */
static void write_exports(bindings_t *bindings)
{
    SDK_EACH_MEMBER (member, bindings->owner, API_MEMBER_EXPORT) {
        buffer_t doc = {0};
        buffer_format(&doc, "Export: %s", member->doc);
        add_function_doc(bindings, member, &doc);
        buffer_add_byte(bindings->out, '\n');
        bytes_t rest = buffer_bytes(&doc);
        for (bytes_t line; text_take_line(&rest, &line);) {
            bindings_line(bindings, "//%s%.*s", line.size ? " " : "", BYTES_ARGS(line));
        }
        buffer_free(&doc);
        bindings->dialect->write_export(bindings, member);
    }
    SDK_EACH_MEMBER (global, bindings->owner, API_MEMBER_EXPORT_GLOBAL) {
        buffer_format(bindings->out, "\n// Export the global `%s`: %s\n", global->name,
                      global->doc);
    }
}

static bool uses_vec2(const api_class_t *owner)
{
    SDK_EACH_MEMBER (member, owner, API_MEMBER_FUNCTION) {
        sdk_function_t function = sdk_function(member);
        if (function.result.shape == SHAPE_VEC2 || sdk_function_has(&function, SHAPE_VEC2)) {
            return true;
        }
    }
    return false;
}

static void write_enum_or_flags(bindings_t *bindings, const api_member_t *member)
{
    const dialect_t *dialect = bindings->dialect;
    (member->is_flags && dialect->write_flags ? dialect->write_flags
                                              : dialect->write_enum)(bindings, member);
}

static void write_class(bindings_t *bindings)
{
    const dialect_t *dialect = bindings->dialect;
    const api_class_t *owner = bindings->owner;
    bool is_nested = bindings->is_host_class && dialect->open_class;
    if (bindings->is_host_class && dialect->write_properties) {
        dialect->write_properties(bindings, class_name(bindings, owner).text);
    }
    if (bindings->is_host_class) {
        const char *note = sdk_class_note(owner);
        char *doc = alloc_format("%s%s%s", owner->doc, note ? "\n" : "", note ? note : "");
        buffer_add_byte(bindings->out, '\n');
        bindings_doc(bindings, doc);
        free(doc);
    }
    if (is_nested) {
        write_filled(bindings, dialect->open_class, class_name(bindings, owner).text);
        bindings->depth++;
        if (dialect->use_vec2 && uses_vec2(owner)) {
            bindings_line(bindings, "%s", dialect->use_vec2);
        }
    }
    write_members(bindings, API_MEMBER_CONSTANT, dialect->write_constant);
    write_members(bindings, API_MEMBER_ENUM, write_enum_or_flags);
    write_members(bindings, API_MEMBER_REGISTER, dialect->write_register);
    write_members(bindings, API_MEMBER_LAYOUT, dialect->write_layout);
    write_members(bindings, API_MEMBER_FUNCTION, dialect->write_import);
    write_exports(bindings);
    if (is_nested) {
        bindings->depth--;
        bindings_line(bindings, "%s", dialect->close_class);
    }
}

void bindings_write(const dialect_t *dialect, const sdk_request_t *request, buffer_t *out)
{
    bindings_t bindings = {.dialect = dialect, .request = request, .out = out};
    bool needs_vec2 = false;
    for (size_t i = 0; sdk_class(request, i); i++) {
        needs_vec2 = needs_vec2 || uses_vec2(sdk_class(request, i));
    }
    if (needs_vec2) {
        buffer_format(out, "\n%s", dialect->vec2);
    }
    for (size_t i = 0; sdk_class(request, i); i++) {
        bindings.owner = sdk_class(request, i);
        bindings.is_host_class = sdk_is_host_class(request, i);
        write_class(&bindings);
    }
    for (size_t use = 0; use < USE_COUNT; use++) {
        buffer_free(&bindings.lists[use]);
    }
}
