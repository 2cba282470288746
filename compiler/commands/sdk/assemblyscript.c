/* An AssemblyScript module, with a namespace for each host class. */
#include <ctype.h>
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

static bool gives_text(const api_member_t *member)
{
    return member->type.type == API_STRING || member->type.type == API_TEXT;
}

/* One function serves both for a string and for a buffer; see `helpers`. */
static void write_text_function(bindings_t *bindings, const sdk_function_t *function,
                                const char *name, const char *import)
{
    sdk_function_t given = *function;
    given.count--;
    bindings_line(bindings,
                  "export function %s<T = cartc_NoBuffer>(%s%sresult: T = changetype<T>(0)): "
                  "indexof<T> {",
                  name, bindings_list(bindings, &given, USE_DECLARED), given.count ? ", " : "");
    bindings->depth++;
    bindings_prepare(bindings, function);
    bindings_line(bindings, "return cartc_answer<indexof<T>>(%s(%s));", import,
                  bindings_list(bindings, function, USE_PASSED));
    bindings->depth--;
    bindings_line(bindings, "}");
}

static void write_import(bindings_t *bindings, const api_member_t *member)
{
    sdk_function_t function = sdk_function(member);
    sdk_name_t name = bindings_function_name(bindings, member->name);
    sdk_name_t import = sdk_name_format("import_%s", name.text);
    bool is_direct = bindings_is_direct(bindings, &function);
    if (bindings->is_host_class && gives_text(member)) {
        write_text_function(bindings, &function, name.text, import.text);
    } else if (!is_direct) {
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

/* Whether it is the get_NAME of a variable or a property, with a name that no function has. */
static bool is_getter(const bindings_t *bindings, const api_member_t *member,
                      const api_member_t **setter)
{
    const api_class_t *owner = bindings->owner;
    if (strncmp(member->name, "get_", 4) != 0 || !isalpha((unsigned char)member->name[4]) ||
        member->parts->name || member->type.type == API_VOID) {
        return false;
    }
    const char *name = member->name + 4;
    sdk_name_t set = sdk_name_format("set_%s", name);
    *setter = api_find(owner, API_MEMBER_FUNCTION, set.text);
    bool is_pair = *setter && (*setter)->parts->name && !(*setter)->parts[1].name &&
                   (*setter)->parts->type == member->type.type;
    return (is_pair || api_find(owner, API_MEMBER_NO_SETTER, set.text)) &&
           !bindings_has_function(bindings, owner, bindings_function_name(bindings, name).text);
}

static sdk_name_t property_type(const bindings_t *bindings, const char *owner,
                                const api_member_t *getter)
{
    const api_part_t *type = &getter->type;
    if (api_type_is_range(type->type)) {
        return sdk_name_format(gives_text(getter) ? "string" : "Uint8Array");
    }
    if (type->type == API_ENUM) {
        return sdk_name_format("%s.%s", owner, bindings_type_name(bindings, type).text);
    }
    return type->type == API_VEC2 ? sdk_name_format("Vec2") : bindings_type_name(bindings, type);
}

/* A namespace cannot have accessors, but it merges with a class of the same name. */
static void write_properties(bindings_t *bindings, const char *owner)
{
    bindings_line(bindings, "\nexport class %s {", owner);
    bindings->depth++;
    SDK_EACH_MEMBER (getter, bindings->owner, API_MEMBER_FUNCTION) {
        const api_member_t *setter;
        if (!is_getter(bindings, getter, &setter)) {
            continue;
        }
        sdk_name_t name = bindings_function_name(bindings, getter->name + 4);
        sdk_name_t type = property_type(bindings, owner, getter);
        bindings_doc(bindings, getter->doc);
        bindings_line(bindings,
                      getter->type.type == API_BYTES
                          ? "static get %s(): %s { return cartc_result(%s.%s(new Uint8Array(0))); }"
                          : "static get %s(): %s { return %s.%s(); }",
                      name.text, type.text, owner,
                      bindings_function_name(bindings, getter->name).text);
        if (setter) {
            bindings_line(bindings, "static set %s(value: %s) { %s.%s(value); }", name.text,
                          type.text, owner, bindings_function_name(bindings, setter->name).text);
        }
    }
    bindings->depth--;
    bindings_line(bindings, "}");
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
    .write_properties = write_properties,
    .write_constant = write_constant,
    .write_enum = write_enum,
    .write_register = write_register,
    .write_layout = write_layout,
    .write_import = write_import,
    .write_export = write_export,
};

static const char helpers[] =
    "\n"
    "@external(\"cartc\", \"copy_result\")\n"
    "declare function cartc_copy_result(room: usize, room_size: usize): void;\n"
    "\n"
    "// The whole of a result that did not fit, without making its call again.\n"
    "function cartc_result(size: i32): Uint8Array {\n"
    "  const whole = new Uint8Array(size);\n"
    "  if (size) cartc_copy_result(whole.dataStart, size);\n"
    "  return whole;\n"
    "}\n"
    "\n"
    "// A function whose result is text returns the type that indexes its last argument. That is "
    "a\n"
    "// size for a Uint8Array, and a string for this, which stands for no argument.\n"
    "@unmanaged\n"
    "class cartc_NoBuffer {\n"
    "  get dataStart(): usize { return 0; }\n"
    "  get byteLength(): i32 { return 0; }\n"
    "  @operator(\"[]\") at(index: string): u8 { return 0; }\n"
    "}\n"
    "\n"
    "function cartc_answer<T>(size: i32): T {\n"
    "  if (isString<T>()) return String.UTF8.decode(cartc_result(size).buffer);\n"
    "  else return size;\n"
    "}\n";

void sdk_write_assemblyscript(const sdk_request_t *request, buffer_t *out)
{
    sdk_write_heading(request, "//", out);
    bindings_write(&assemblyscript_dialect, request, out);
    buffer_add_text(out, request->host_count ? helpers : "");
}
