/* A Rust module: a safe function around each import, and a module inside it for each host class. */
#include <inttypes.h>

#include "commands/sdk/bindings.h"

static void write_constant(bindings_t *bindings, const api_member_t *constant)
{
    bindings_line(bindings, "pub const %s: %s = %s;",
                  bindings_name(bindings, constant->name, CASE_UPPER).text,
                  sdk_scalar_name(sdk_constant_type(constant)), sdk_constant_value(constant).text);
}

static void write_enum(bindings_t *bindings, const api_member_t *member)
{
    bindings_line(bindings, "#[repr(%s)]",
                  sdk_scalar_name(sdk_enum_storage(bindings->owner, member)));
    bindings_line(bindings, "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]");
    bindings_line(bindings, "pub enum %s {",
                  bindings_name(bindings, member->name, CASE_PASCAL).text);
    bindings_values(bindings, member, CASE_PASCAL);
    bindings_line(bindings, "}");
}

static void write_flags(bindings_t *bindings, const api_member_t *member)
{
    static const char *const operators[][3] = {{"BitOr", "bitor", "|"}, {"BitAnd", "bitand", "&"}};
    sdk_name_t type = bindings_name(bindings, member->name, CASE_PASCAL);
    bindings_line(bindings, "#[repr(transparent)]");
    bindings_line(bindings, "#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]");
    bindings_line(bindings, "pub struct %s(pub %s);", type.text,
                  sdk_scalar_name(sdk_enum_storage(bindings->owner, member)));
    bindings_line(bindings, "impl %s {", type.text);
    bindings->depth++;
    for (const api_part_t *value = member->parts; value->name; value++) {
        bindings_doc(bindings, value->doc);
        bindings_line(bindings, "pub const %s: Self = Self(0x%" PRIx64 ");",
                      sdk_recase(value->name + sdk_shared_prefix(member->parts), CASE_UPPER).text,
                      value->value);
    }
    bindings_line(bindings, "pub fn contains(self, other: Self) -> bool { self & other == other }");
    bindings->depth--;
    bindings_line(bindings, "}");
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        bindings_line(bindings, "impl ::core::ops::%s for %s {", operators[i][0], type.text);
        bindings_line(bindings, "    type Output = Self;");
        bindings_line(bindings, "    fn %s(self, other: Self) -> Self { Self(self.0 %s other.0) }",
                      operators[i][1], operators[i][2]);
        bindings_line(bindings, "}");
    }
}

static sdk_name_t array_of(const bindings_t *bindings, const api_part_t *element, bool is_array,
                           size_t count)
{
    sdk_name_t type = bindings_field_type(bindings, element);
    return is_array ? sdk_name_format("[%s; %zu]", type.text, count) : type;
}

static void write_register(bindings_t *bindings, const api_member_t *member)
{
    bindings_line(bindings, "pub const %s: *mut %s = 0x%02" PRIx64 " as *mut _;",
                  bindings_name(bindings, member->name, CASE_UPPER).text,
                  array_of(bindings, &member->type, member->size > 1, member->size).text,
                  member->value);
}

static void write_field(bindings_t *bindings, const api_part_t *field, size_t offset)
{
    (void)offset;
    bindings_line(bindings, "pub %s: %s,", bindings_field_name(bindings, field).text,
                  array_of(bindings, field, sdk_field_is_array(field), (size_t)field->value).text);
}

static void write_layout(bindings_t *bindings, const api_member_t *layout)
{
    bindings_line(bindings, "#[repr(C, packed)]");
    bindings_line(bindings, "#[derive(Clone, Copy)]");
    bindings_line(bindings, "pub struct %s {",
                  bindings_name(bindings, layout->name, CASE_PASCAL).text);
    bindings_fields(bindings, layout, write_field);
    bindings_line(bindings, "}");
}

static void write_extern_block(bindings_t *bindings, const api_member_t *member,
                               const sdk_function_t *function)
{
    bindings_line(bindings, "import_from! { _, \"%s\",", bindings->owner->module);
    bindings_line(bindings, "    #[link_name = \"%s\"]", member->name);
    bindings_line(bindings, "    fn import(%s)%s;", bindings_list(bindings, function, USE_IMPORTED),
                  bindings_result(bindings, function, USE_IMPORTED).text);
    bindings_line(bindings, "}");
}

static void write_import(bindings_t *bindings, const api_member_t *member)
{
    sdk_function_t function = sdk_function(member);
    bindings_line(bindings, "pub %sfn %s(%s)%s {",
                  sdk_function_has(&function, SHAPE_MUTABLE_ADDRESS) ? "unsafe " : "",
                  bindings_function_name(bindings, member->name).text,
                  bindings_list(bindings, &function, USE_DECLARED),
                  bindings_result(bindings, &function, USE_DECLARED).text);
    bindings->depth++;
    write_extern_block(bindings, member, &function);
    bindings_prepare(bindings, &function);
    bool fills_result = function.result.shape == SHAPE_VEC2;
    bindings_line(bindings, "unsafe { import(%s) }%s",
                  bindings_list(bindings, &function, USE_PASSED), fills_result ? ";" : "");
    if (fills_result) {
        bindings_line(bindings, "result");
    }
    bindings->depth--;
    bindings_line(bindings, "}");
}

static void write_export(bindings_t *bindings, const api_member_t *member)
{
    sdk_function_t function = sdk_function(member);
    bindings_line(bindings,
                  "// #[export_name = \"%s\"] (in edition 2024, #[unsafe(export_name = ...)])",
                  member->name);
    bindings_line(bindings, "// pub extern \"C\" fn %s(%s)%s",
                  bindings_function_name(bindings, member->name).text,
                  bindings_list(bindings, &function, USE_IMPORTED),
                  bindings_result(bindings, &function, USE_IMPORTED).text);
}

const dialect_t rust_dialect = {
    .keywords = "abstract as async await become box break const continue crate do dyn else enum "
                "extern false final fn for gen if impl import in let loop macro match mod move mut "
                "override priv pub ref return self Self static struct super trait true try type "
                "typeof unsafe unsized use virtual where while yield",
    .builtins = "Box Option Result String Vec Vec2",
    .function_case = CASE_SNAKE,
    .variable_case = CASE_SNAKE,
    .indent = "    ",
    .doc = {"///", "///", "", "* `$`: ", "\nReturns: "},
    .forms =
        {
            [SHAPE_SCALAR] = {"$: ^", "$: ^", "$"},
            [SHAPE_VEC2] = {"$: Vec2", "$_x: f32, $_y: f32", "$.x, $.y"},
            [SHAPE_VEC2_OUT] = {NULL, "$: *mut Vec2", "&mut $", "let mut $ = Vec2::default();"},
            [SHAPE_STRING] = {"$: &str", "$: *const u8, $_size: usize", "$.as_ptr(), $.len()"},
            [SHAPE_TEXT] = {"$: &str", "$: *const u8, $_size: usize", "$.as_ptr(), $.len()"},
            [SHAPE_UTF16] = {"$: &[u16]", "$: *const u16, $_size: usize",
                             "$.as_ptr(), 2 * $.len()"},
            [SHAPE_BYTES] = {"$: &[u8]", "$: *const u8, $_size: usize", "$.as_ptr(), $.len()"},
            [SHAPE_BUFFER] = {"$: &mut [u8]", "$: *mut u8, $_size: usize",
                              "$.as_mut_ptr(), $.len()"},
            [SHAPE_C_STRING] = {"$: &[u8]", "$: *const u8", "$.as_ptr()",
                                "assert!($.contains(&0), \"$ needs a NUL at its end\");"},
            [SHAPE_UTF16_ADDRESS] = {"$: &[u16]", "$: *const u16", "$.as_ptr()"},
            [SHAPE_ADDRESS] = {"$: &[u8]", "$: *const u8", "$.as_ptr()"},
            [SHAPE_MUTABLE_ADDRESS] = {"$: *mut u8", "$: *mut u8", "$"},
        },
    .results = {[SHAPE_NOTHING] = "",
                [SHAPE_SCALAR] = " -> ^",
                [SHAPE_SIZE] = " -> usize",
                [SHAPE_VEC2] = " -> Vec2"},
    .vec2 = "#[repr(C)]\n"
            "#[derive(Clone, Copy, Debug, Default, PartialEq)]\n"
            "pub struct Vec2 {\n"
            "    pub x: f32,\n"
            "    pub y: f32,\n"
            "}\n",
    .use_vec2 = "use super::Vec2;",
    .open_class = "pub mod $ {",
    .close_class = "}",
    .write_constant = write_constant,
    .write_enum = write_enum,
    .write_register = write_register,
    .write_layout = write_layout,
    .write_import = write_import,
    .write_export = write_export,
    .write_flags = write_flags,
};

static const char preamble[] =
    "#![allow(dead_code, unused_macros, clashing_extern_declarations)]\n"
    "#![allow(clippy::all)]\n"
    "\n"
    "// Edition 2024 needs `unsafe extern`, which Rust before 1.82 refuses. Only in that edition\n"
    "// is `_` an expression, so only there does the first rule match.\n"
    "macro_rules! import_from {\n"
    "    ($edition:expr, $module:tt, $($function:tt)*) => {\n"
    "        #[link(wasm_import_module = $module)]\n"
    "        unsafe extern \"C\" { $($function)* }\n"
    "    };\n"
    "    (_, $module:tt, $($function:tt)*) => {\n"
    "        #[link(wasm_import_module = $module)]\n"
    "        extern \"C\" { $($function)* }\n"
    "    };\n"
    "}\n";

void sdk_write_rust(const sdk_request_t *request, buffer_t *out)
{
    sdk_write_heading(request, "//!", out);
    buffer_add_text(out, preamble);
    bindings_write(&rust_dialect, request, out);
}
