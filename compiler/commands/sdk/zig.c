/* A Zig file: a function around each import, and a struct as the namespace of each host class. */
#include <inttypes.h>

#include "base/text.h"
#include "commands/sdk/bindings.h"

static void write_constant(bindings_t *bindings, const api_member_t *constant)
{
    bindings_line(bindings, "pub const %s = %s;",
                  bindings_name(bindings, constant->name, CASE_UPPER).text,
                  sdk_constant_value(constant).text);
}

static void write_enum(bindings_t *bindings, const api_member_t *member)
{
    bindings_line(bindings, "pub const %s = enum(%s) {",
                  bindings_name(bindings, member->name, CASE_PASCAL).text,
                  sdk_scalar_name(sdk_enum_storage(bindings->owner, member)));
    bindings_values(bindings, member, CASE_SNAKE);
    bindings_line(bindings, "};");
}

static void write_flags(bindings_t *bindings, const api_member_t *member)
{
    bindings_line(bindings, "pub const %s = %s;",
                  bindings_name(bindings, member->name, CASE_PASCAL).text,
                  sdk_scalar_name(sdk_enum_storage(bindings->owner, member)));
    for (const api_part_t *value = member->parts; value->name; value++) {
        bindings_doc(bindings, value->doc);
        bindings_line(bindings, "pub const %s = 0x%" PRIx64 ";",
                      bindings_name(bindings, value->name, CASE_UPPER).text, value->value);
    }
}

static sdk_name_t extent(bool is_array, size_t count)
{
    return is_array ? sdk_name_format("[%zu]", count) : (sdk_name_t){""};
}

static void write_register(bindings_t *bindings, const api_member_t *member)
{
    bindings_line(bindings, "pub const %s: *%s%s = @ptrFromInt(0x%02" PRIx64 ");",
                  bindings_name(bindings, member->name, CASE_UPPER).text,
                  extent(member->size > 1, member->size).text,
                  bindings_type_name(bindings, &member->type).text, member->value);
}

static void write_field(bindings_t *bindings, const api_part_t *field, size_t offset)
{
    (void)offset;
    bindings_line(bindings, "%s: %s%s%s,", bindings_field_name(bindings, field).text,
                  extent(sdk_field_is_array(field), (size_t)field->value).text,
                  bindings_field_type(bindings, field).text,
                  api_type_size(field->type) > 1 ? " align(1)" : "");
}

static void write_layout(bindings_t *bindings, const api_member_t *layout)
{
    bindings_line(bindings, "pub const %s = extern struct {",
                  bindings_name(bindings, layout->name, CASE_PASCAL).text);
    bindings_fields(bindings, layout, write_field);
    bindings_line(bindings, "};");
}

/* There are integers of every width, such as u3. */
static bool is_primitive(const char *name)
{
    uint64_t bits;
    return ((*name == 'i' || *name == 'u') && text_to_u64(bytes_of_text(name + 1), &bits)) ||
           text_lists_word("c_char c_int c_long c_longdouble c_longlong c_short c_uint c_ulong "
                           "c_ulonglong c_ushort comptime_float comptime_int f80 f128",
                           name);
}

static void write_import(bindings_t *bindings, const api_member_t *member)
{
    sdk_function_t function = sdk_function(member);
    bindings_line(bindings, "pub fn %s(%s) %s {",
                  bindings_function_name(bindings, member->name).text,
                  bindings_list(bindings, &function, USE_DECLARED),
                  bindings_result(bindings, &function, USE_DECLARED).text);
    bindings->depth++;
    bool is_keyword =
        text_lists_word(bindings->dialect->keywords, member->name) || is_primitive(member->name);
    sdk_name_t import = sdk_name_format(is_keyword ? "@\"%s\"" : "%s", member->name);
    bindings_line(bindings, "const import = struct {");
    bindings_line(bindings, "    extern \"%s\" fn %s(%s) %s;", bindings->owner->module, import.text,
                  bindings_list(bindings, &function, USE_IMPORTED),
                  bindings_result(bindings, &function, USE_IMPORTED).text);
    bindings_line(bindings, "};");
    bindings_call(bindings, &function, sdk_name_format("import.%s", import.text).text);
    bindings->depth--;
    bindings_line(bindings, "}");
}

static void write_export(bindings_t *bindings, const api_member_t *member)
{
    sdk_function_t function = sdk_function(member);
    bindings_line(bindings, "// export fn %s(%s) %s", member->name,
                  bindings_list(bindings, &function, USE_IMPORTED),
                  bindings_result(bindings, &function, USE_IMPORTED).text);
}

const dialect_t zig_dialect = {
    .keywords = "addrspace align allowzero and anyerror anyframe anyopaque anytype asm async await "
                "bool break callconv catch comptime const continue defer else enum errdefer error "
                "export extern f16 f32 f64 false fn for i0 i1 i2 i8 i16 i32 i64 if import inline "
                "isize linksection noalias noinline noreturn nosuspend null opaque or orelse "
                "packed pub resume return struct suspend switch test threadlocal true try type u0 "
                "u1 u2 u8 u16 u32 u64 undefined union unreachable usingnamespace usize var void "
                "volatile while",
    .builtins = "Vec2",
    .is_reserved = is_primitive,
    .forbids_shadowing = true,
    .function_case = CASE_CAMEL,
    .variable_case = CASE_SNAKE,
    .indent = "    ",
    .doc = {"///", "///", "", "- `$`: ", "\nReturns: "},
    .forms =
        {
            [SHAPE_SCALAR] = {"$: ^", "$: ^", "$"},
            [SHAPE_VEC2] = {"$: Vec2", "$_x: f32, $_y: f32", "$.x, $.y"},
            [SHAPE_VEC2_OUT] = {NULL, "$: *Vec2", "&$", "var $: Vec2 = undefined;"},
            [SHAPE_STRING] = {"$: []const u8", "$: [*]const u8, $_size: usize", "$.ptr, $.len"},
            [SHAPE_TEXT] = {"$: []const u8", "$: [*]const u8, $_size: usize", "$.ptr, $.len"},
            [SHAPE_UTF16] = {"$: []const u16", "$: [*]const u16, $_size: usize",
                             "$.ptr, 2 * $.len"},
            [SHAPE_BYTES] = {"$: []const u8", "$: [*]const u8, $_size: usize", "$.ptr, $.len"},
            [SHAPE_BUFFER] = {"$: []u8", "$: [*]u8, $_size: usize", "$.ptr, $.len"},
            [SHAPE_C_STRING] = {"$: [*:0]const u8", "$: [*:0]const u8", "$"},
            [SHAPE_UTF16_ADDRESS] = {"$: [*]const u16", "$: [*]const u16", "$"},
            [SHAPE_ADDRESS] = {"$: [*]const u8", "$: [*]const u8", "$"},
            [SHAPE_MUTABLE_ADDRESS] = {"$: [*]u8", "$: [*]u8", "$"},
        },
    .results = {[SHAPE_NOTHING] = "void",
                [SHAPE_SCALAR] = "^",
                [SHAPE_SIZE] = "usize",
                [SHAPE_VEC2] = "Vec2"},
    .vec2 = "pub const Vec2 = extern struct { x: f32, y: f32 };\n",
    .open_class = "pub const $ = struct {",
    .close_class = "};",
    .write_constant = write_constant,
    .write_enum = write_enum,
    .write_register = write_register,
    .write_layout = write_layout,
    .write_import = write_import,
    .write_export = write_export,
    .write_flags = write_flags,
};

void sdk_write_zig(const sdk_request_t *request, buffer_t *out)
{
    sdk_write_heading(request, "//!", out);
    bindings_write(&zig_dialect, request, out);
}
