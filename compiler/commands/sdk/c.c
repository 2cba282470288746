/* A C header. C has one namespace, so the names of a host class start with the class's own. */
#include <inttypes.h>

#include "commands/sdk/bindings.h"

static sdk_name_t scoped_name(const bindings_t *bindings, const char *name, sdk_case_t style)
{
    if (!bindings->is_host_class) {
        return bindings_name(bindings, name, style);
    }
    sdk_name_t joined = sdk_name_format("%s_%s", bindings->owner->name, name);
    return bindings_name(bindings, joined.text, style);
}

static sdk_name_t constant_name(const bindings_t *bindings, const char *name)
{
    return scoped_name(bindings, name, CASE_UPPER);
}

static sdk_name_t declared_type_name(const bindings_t *bindings, const char *name)
{
    return scoped_name(bindings, sdk_name_format("%s_t", name).text, CASE_SNAKE);
}

static sdk_name_t type_name(const bindings_t *bindings, const api_part_t *scalar)
{
    const char *name = sdk_scalar_name(scalar->type);
    switch (scalar->type) {
    case API_ENUM:
        return declared_type_name(bindings, scalar->detail);
    case API_BOOL:
        return sdk_name_format("bool");
    case API_F32:
        return sdk_name_format("float");
    case API_F64:
        return sdk_name_format("double");
    default:
        return sdk_name_format("%sint%s_t", *name == 'u' ? "u" : "", name + 1);
    }
}

static void write_constant(bindings_t *bindings, const api_member_t *constant)
{
    sdk_name_t name = constant_name(bindings, constant->name);
    api_type_t type = sdk_constant_type(constant);
    if (constant->value == INT64_MIN && type == API_I64) {
        bindings_line(bindings, "#define %s INT64_MIN", name.text);
        return;
    }
    bool needs_suffix = type == API_U64 || (type == API_U32 && constant->value > INT32_MAX);
    sdk_name_t value = sdk_constant_value(constant);
    bindings_line(bindings, *value.text == '-' ? "#define %s (%s%s)" : "#define %s %s%s", name.text,
                  value.text, needs_suffix ? "u" : "");
}

static void write_enum(bindings_t *bindings, const api_member_t *member)
{
    bindings_line(bindings, "typedef enum {");
    bindings->depth++;
    for (const api_part_t *value = member->parts; value->name; value++) {
        bindings_doc(bindings, value->doc);
        bindings_line(bindings, "%s = %" PRId64 ",", constant_name(bindings, value->name).text,
                      value->value);
    }
    bindings->depth--;
    bindings_line(bindings, "} %s;", declared_type_name(bindings, member->name).text);
}

/* No enum, since C++ would refuse a combination of its values. */
static void write_flags(bindings_t *bindings, const api_member_t *member)
{
    bindings_line(bindings, "typedef uint32_t %s;",
                  declared_type_name(bindings, member->name).text);
    for (const api_part_t *value = member->parts; value->name; value++) {
        bindings_doc(bindings, value->doc);
        bindings_line(bindings, "#define %s 0x%" PRIx64 "u",
                      constant_name(bindings, value->name).text, value->value);
    }
}

static void write_register(bindings_t *bindings, const api_member_t *member)
{
    bindings_line(bindings, "#define %s ((%s *)0x%02" PRIx64 ")",
                  constant_name(bindings, member->name).text,
                  type_name(bindings, &member->type).text, member->value);
}

static void write_field(bindings_t *bindings, const api_part_t *field, size_t offset)
{
    sdk_name_t extent = {""};
    if (field->value) {
        extent = sdk_name_format("[%" PRId64 "]", field->value);
    } else if (!sdk_field_size(field)) {
        extent = sdk_name_format(offset ? "[]" : "[0]");
    }
    sdk_name_t remark = {""};
    if (field->type == API_U8 && field->detail) {
        remark = sdk_name_format(" /* %s */", declared_type_name(bindings, field->detail).text);
    }
    bindings_line(bindings, "%s %s%s;%s", type_name(bindings, field).text,
                  bindings_field_name(bindings, field).text, extent.text, remark.text);
}

static void write_layout(bindings_t *bindings, const api_member_t *layout)
{
    bindings_line(bindings, "typedef struct __attribute__((packed)) {");
    bindings_fields(bindings, layout, write_field);
    bindings_line(bindings, "} %s;", declared_type_name(bindings, layout->name).text);
}

static void write_prototype(bindings_t *bindings, const char *before, const char *name,
                            const sdk_function_t *function, bindings_use_t use, const char *after)
{
    const char *parameters = bindings_list(bindings, function, use);
    bindings_line(bindings, "%s%s %s(%s)%s", before, bindings_result(bindings, function, use).text,
                  name, *parameters ? parameters : "void", after);
}

static void write_import(bindings_t *bindings, const api_member_t *member)
{
    sdk_function_t function = sdk_function(member);
    sdk_name_t name = scoped_name(bindings, member->name, CASE_KEPT);
    sdk_name_t import = sdk_name_format("cartc_import_%s", name.text);
    bool is_direct = bindings_is_direct(bindings, &function);
    if (!is_direct) {
        write_prototype(bindings, "static inline ", name.text, &function, USE_DECLARED, "");
        bindings_line(bindings, "{");
        bindings->depth++;
    }
    bindings_line(bindings, "CARTC_IMPORT(\"%s\", \"%s\")", bindings->owner->module, member->name);
    write_prototype(bindings, "", is_direct ? name.text : import.text, &function, USE_IMPORTED,
                    ";");
    if (!is_direct) {
        bindings_call(bindings, &function, import.text);
        bindings->depth--;
        bindings_line(bindings, "}");
    }
}

static void write_export(bindings_t *bindings, const api_member_t *member)
{
    sdk_function_t function = sdk_function(member);
    bindings_line(bindings, "CARTC_EXPORT(\"%s\")", member->name);
    write_prototype(bindings, "", bindings_function_name(bindings, member->name).text, &function,
                    USE_IMPORTED, ";");
}

const dialect_t c_dialect = {
    .keywords = "alignas alignof and asm auto bool break case catch char class const constexpr "
                "continue default delete do double else enum explicit export extern false float "
                "for friend goto if inline int long namespace new not nullptr operator or private "
                "protected public register restrict return short signed sizeof static struct "
                "switch template this throw true try typedef typeof union unsigned using virtual "
                "void volatile while xor",
    .builtins = "abort abs assert atan ceil clock close cos exit exp floor free getchar index log "
                "main malloc memcpy memset open pow printf putchar puts rand random read remove "
                "rename round signal sin sqrt srand strlen system tan time write",
    .function_case = CASE_KEPT,
    .variable_case = CASE_KEPT,
    .indent = "    ",
    .doc = {"/*", " *", " */", "  $: ", "Returns: "},
    .forms =
        {
            [SHAPE_SCALAR] = {"^ $", "^ $", "$"},
            [SHAPE_VEC2] = {"cartc_vec2_t $", "float $_x, float $_y", "$.x, $.y"},
            [SHAPE_VEC2_OUT] = {NULL, "cartc_vec2_t *$", "&$", "cartc_vec2_t $;"},
            [SHAPE_STRING] = {"const char *$", "const char *$, size_t $_size",
                              "$, cartc_length($)"},
            [SHAPE_TEXT] = {"const char *$, size_t $_size", "const char *$, size_t $_size",
                            "$, $_size"},
            [SHAPE_UTF16] = {"const uint16_t *$, size_t $_size", "const uint16_t *$, size_t $_size",
                             "$, $_size"},
            [SHAPE_BYTES] = {"const void *$, size_t $_size", "const void *$, size_t $_size",
                             "$, $_size"},
            [SHAPE_BUFFER] = {"void *$, size_t $_size", "void *$, size_t $_size", "$, $_size"},
            [SHAPE_C_STRING] = {"const char *$", "const char *$", "$"},
            [SHAPE_UTF16_ADDRESS] = {"const uint16_t *$", "const uint16_t *$", "$"},
            [SHAPE_ADDRESS] = {"const void *$", "const void *$", "$"},
            [SHAPE_MUTABLE_ADDRESS] = {"void *$", "void *$", "$"},
        },
    .results = {[SHAPE_NOTHING] = "void",
                [SHAPE_SCALAR] = "^",
                [SHAPE_SIZE] = "size_t",
                [SHAPE_VEC2] = "cartc_vec2_t"},
    .type_name = type_name,
    .vec2 = "#ifndef CARTC_VEC2\n"
            "#define CARTC_VEC2\n"
            "typedef struct {\n"
            "    float x;\n"
            "    float y;\n"
            "} cartc_vec2_t;\n"
            "#endif\n",
    .write_constant = write_constant,
    .write_enum = write_enum,
    .write_register = write_register,
    .write_layout = write_layout,
    .write_import = write_import,
    .write_export = write_export,
    .write_flags = write_flags,
};

/* Guarded, so that a cart can include several generated headers. */
static const char preamble[] =
    "#pragma once\n"
    "\n"
    "#include <stdbool.h>\n"
    "#include <stddef.h>\n"
    "#include <stdint.h>\n"
    "\n"
    "#ifndef CARTC_IMPORT\n"
    "#define CARTC_IMPORT(module, name) __attribute__((import_module(module), import_name(name)))\n"
    "#define CARTC_EXPORT(name) __attribute__((export_name(name)))\n"
    "/* Exports a variable's address, in a cart linked with --export-dynamic. */\n"
    "#define CARTC_EXPORT_VARIABLE __attribute__((used, visibility(\"default\")))\n"
    "\n"
    "/* strlen, for carts without a C library. */\n"
    "static inline size_t cartc_length(const char *text)\n"
    "{\n"
    "    size_t length = 0;\n"
    "    while (text[length]) {\n"
    "        length++;\n"
    "    }\n"
    "    return length;\n"
    "}\n"
    "#endif\n";

void sdk_write_c(const sdk_request_t *request, buffer_t *out)
{
    sdk_write_heading(request, "//", out);
    buffer_add_text(out, preamble);
    bindings_write(&c_dialect, request, out);
}
