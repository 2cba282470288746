/* An AssemblyScript module, with a namespace for each host class. */
#include <inttypes.h>

#include "base/text.h"
#include "commands/sdk/bindings.h"

static void write_constant(bindings_t *bindings, const api_member_t *constant)
{
    bindings_line(bindings, "export const %s: %s = %s;",
                  bindings_name(bindings, constant->name, CASE_UPPER).text,
                  sdk_scalar_name(sdk_constant_type(constant)), sdk_constant_value(constant).text);
}

static void write_enum(bindings_t *bindings, const api_member_t *member)
{
    bindings_line(bindings, "export const enum %s {",
                  bindings_name(bindings, member->name, CASE_PASCAL).text);
    bindings_values(bindings, member, CASE_PASCAL);
    bindings_line(bindings, "}");
}

static void write_register(bindings_t *bindings, const api_member_t *member)
{
    bindings_line(bindings, "export const %s: usize = 0x%02" PRIx64 "; // %zu x %s",
                  bindings_name(bindings, member->name, CASE_UPPER).text, member->value,
                  member->size, sdk_scalar_name(member->type.type));
}

/* The language cannot pack a class, so each field is a pair of accessors. */
static void write_field(bindings_t *bindings, const api_part_t *field, size_t offset)
{
    sdk_name_t name = bindings_field_name(bindings, field);
    if (sdk_field_is_array(field)) {
        bindings_line(bindings, "get %s(): usize { return changetype<usize>(this) + %zu; }",
                      name.text, offset);
        return;
    }
    sdk_name_t type = bindings_type_name(bindings, field);
    const char *stored = sdk_scalar_name(field->type);
    bindings_line(bindings, "get %s(): %s { return load<%s>(changetype<usize>(this), %zu); }",
                  name.text, type.text, stored, offset);
    bindings_line(bindings, "set %s(value: %s) { store<%s>(changetype<usize>(this), value, %zu); }",
                  name.text, type.text, stored, offset);
}

static void write_layout(bindings_t *bindings, const api_member_t *layout)
{
    sdk_name_t name = bindings_name(bindings, layout->name, CASE_PASCAL);
    bindings_line(bindings, "@unmanaged");
    bindings_line(bindings, "export class %s {", name.text);
    bindings_line(bindings, "  static at(address: usize): %s { return changetype<%s>(address); }",
                  name.text, name.text);
    bindings_fields(bindings, layout, write_field);
    bindings_line(bindings, "}");
}

static void write_signature(bindings_t *bindings, const char *before, const char *name,
                            const sdk_function_t *function, bindings_use_t use, const char *after)
{
    bindings_line(bindings, "%s function %s(%s): %s%s", before, name,
                  bindings_list(bindings, function, use),
                  bindings_result(bindings, function, use).text, after);
}

static void write_import(bindings_t *bindings, const api_member_t *member)
{
    sdk_function_t function = sdk_function(member);
    sdk_name_t name = bindings_function_name(bindings, member->name);
    sdk_name_t import = sdk_name_format("import_%s", name.text);
    bool is_direct = bindings_is_direct(bindings, &function);
    if (!is_direct) {
        write_signature(bindings, "export", name.text, &function, USE_DECLARED, " {");
        bindings->depth++;
        bindings_call(bindings, &function, import.text);
        bindings->depth--;
        bindings_line(bindings, "}");
    }
    bindings_line(bindings, "@external(\"%s\", \"%s\")", bindings->owner->module, member->name);
    write_signature(bindings, is_direct ? "export declare" : "declare",
                    is_direct ? name.text : import.text, &function, USE_IMPORTED, ";");
}

static void write_export(bindings_t *bindings, const api_member_t *member)
{
    sdk_function_t function = sdk_function(member);
    write_signature(bindings, "// export", member->name, &function, USE_IMPORTED, "");
}

static bool is_reserved(const char *name)
{
    return text_lists_word("of override", name);
}

#define RANGE "$: usize, $_size: usize"
#define UTF8_RANGE "changetype<usize>($_utf8), $_utf8.byteLength"
#define ENCODE "const $_utf8 = String.UTF8.encode($);"

const dialect_t assemblyscript_dialect = {
    .keywords = "abstract as async await break case catch class const constructor continue "
                "debugger declare default delete do else enum export extends false finally for "
                "function if implements import in instanceof interface let new null package "
                "private protected public return static super switch this throw true try typeof "
                "var void while with yield",
    .builtins = "changetype load store String Uint8Array Vec2",
    .is_reserved = is_reserved,
    .function_case = CASE_CAMEL,
    .variable_case = CASE_CAMEL,
    .indent = "  ",
    .doc = {"/**", " *", " */", "@param $ ", "@returns "},
    .forms =
        {
            [SHAPE_SCALAR] = {"$: ^", "$: ^", "$"},
            [SHAPE_VEC2] = {"$: Vec2", "$_x: f32, $_y: f32", "$.x, $.y"},
            [SHAPE_VEC2_OUT] = {NULL, "$: usize", "changetype<usize>($)", "const $ = new Vec2();"},
            [SHAPE_STRING] = {"$: string", RANGE, UTF8_RANGE, ENCODE},
            [SHAPE_TEXT] = {"$: string", RANGE, UTF8_RANGE, ENCODE},
            [SHAPE_UTF16] = {"$: string", RANGE, "changetype<usize>($), 2 * $.length"},
            [SHAPE_BYTES] = {"$: Uint8Array", RANGE, "$.dataStart, $.byteLength"},
            [SHAPE_BUFFER] = {"$: Uint8Array", RANGE, "$.dataStart, $.byteLength"},
            [SHAPE_C_STRING] = {"$: string", "$: usize", "changetype<usize>($_utf8)",
                                "const $_utf8 = String.UTF8.encode($, true);"},
            [SHAPE_UTF16_ADDRESS] = {"$: string", "$: usize", "changetype<usize>($)"},
            [SHAPE_ADDRESS] = {"$: usize", "$: usize", "$"},
            [SHAPE_MUTABLE_ADDRESS] = {"$: usize", "$: usize", "$"},
        },
    .results = {[SHAPE_NOTHING] = "void",
                [SHAPE_SCALAR] = "^",
                [SHAPE_SIZE] = "i32",
                [SHAPE_VEC2] = "Vec2"},
    .vec2 = "export class Vec2 {\n"
            "  constructor(public x: f32 = 0, public y: f32 = 0) {}\n"
            "}\n",
    .open_class = "export namespace $ {",
    .close_class = "}",
    .write_constant = write_constant,
    .write_enum = write_enum,
    .write_register = write_register,
    .write_layout = write_layout,
    .write_import = write_import,
    .write_export = write_export,
};

void sdk_write_assemblyscript(const sdk_request_t *request, buffer_t *out)
{
    sdk_write_heading(request, "//", out);
    bindings_write(&assemblyscript_dialect, request, out);
}
