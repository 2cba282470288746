/* A Go package. It has one namespace, so the names of a host class start with the class's own. */
#include <inttypes.h>

#include "commands/sdk/bindings.h"

typedef enum { NAME_OF_TYPE, NAME_OF_FUNCTION, NAME_OF_VALUE } name_kind_t;

static bool has_alike(const api_class_t *owner, api_member_kind_t kind, const char *spelt)
{
    SDK_EACH_MEMBER (member, owner, kind) {
        if (!strcmp(sdk_recase(member->name, CASE_PASCAL).text, spelt)) {
            return true;
        }
    }
    return false;
}

/* Every exported name is in one case, so a later kind gives way to an earlier one. */
static sdk_name_t exported(const bindings_t *bindings, const char *name, name_kind_t kind)
{
    const api_class_t *owner = bindings->owner;
    sdk_name_t spelt = sdk_recase(name, CASE_PASCAL);
    bool is_type = has_alike(owner, API_MEMBER_ENUM, spelt.text) ||
                   has_alike(owner, API_MEMBER_LAYOUT, spelt.text);
    bool is_function = has_alike(owner, API_MEMBER_FUNCTION, spelt.text);
    return sdk_name_format("%s%s%s%s",
                           sdk_recase(bindings->is_host_class ? owner->name : "", CASE_PASCAL).text,
                           spelt.text, kind > NAME_OF_TYPE && is_type ? "_" : "",
                           kind > NAME_OF_FUNCTION && is_function ? "_" : "");
}

static sdk_name_t number_type(api_type_t type)
{
    const char *name = sdk_scalar_name(type);
    const char *family = *name == 'f' ? "float" : *name == 'u' ? "uint" : "int";
    return type == API_BOOL ? sdk_name_format("bool") : sdk_name_format("%s%s", family, name + 1);
}

static sdk_name_t type_name(const bindings_t *bindings, const api_part_t *scalar)
{
    return sdk_enum_name(scalar) ? exported(bindings, sdk_enum_name(scalar), NAME_OF_TYPE)
                                 : number_type(scalar->type);
}

/* An import takes no integer that is narrower than WebAssembly's own. */
static sdk_name_t imported_type_name(const api_part_t *scalar)
{
    bool is_narrow = scalar->type != API_BOOL && api_type_size(scalar->type) < sizeof(int32_t);
    return number_type(is_narrow ? API_I32 : scalar->type);
}

static void write_constant(bindings_t *bindings, const api_member_t *constant)
{
    bindings_line(bindings, "const %s = %s", exported(bindings, constant->name, NAME_OF_VALUE).text,
                  sdk_constant_value(constant).text);
}

static void write_enum(bindings_t *bindings, const api_member_t *member)
{
    sdk_name_t type = exported(bindings, member->name, NAME_OF_TYPE);
    bindings_line(bindings, "type %s %s\n\nconst (", type.text,
                  number_type(sdk_enum_storage(bindings->owner, member)).text);
    bindings->depth++;
    for (const api_part_t *value = member->parts; value->name; value++) {
        bindings_doc(bindings, value->doc);
        bindings_line(bindings, "%s %s = %" PRId64,
                      exported(bindings, value->name, NAME_OF_VALUE).text, type.text, value->value);
    }
    bindings->depth--;
    bindings_line(bindings, ")");
}

static sdk_name_t extent(bool is_array, size_t count)
{
    return is_array ? sdk_name_format("[%zu]", count) : (sdk_name_t){""};
}

static void write_register(bindings_t *bindings, const api_member_t *member)
{
    bindings_line(bindings, "var %s = (*%s%s)(unsafe.Add(nil, 0x%02" PRIx64 "))",
                  exported(bindings, member->name, NAME_OF_VALUE).text,
                  extent(member->size > 1, member->size).text,
                  type_name(bindings, &member->type).text, member->value);
}

static void write_field(bindings_t *bindings, const api_part_t *field, size_t offset)
{
    (void)offset;
    bool is_widened = field->type == API_ENUM && sdk_enum_is_byte(bindings->owner, field->detail);
    bindings_line(bindings, "%s %s%s", sdk_recase(field->name, CASE_PASCAL).text,
                  extent(sdk_field_is_array(field), (size_t)field->value).text,
                  is_widened ? "int32" : type_name(bindings, field).text);
}

static void write_layout(bindings_t *bindings, const api_member_t *layout)
{
    bindings_line(bindings, "// Pack it and unpack it with encoding/binary, as little-endian.");
    bindings_line(bindings, "type %s struct {",
                  exported(bindings, layout->name, NAME_OF_TYPE).text);
    bindings_fields(bindings, layout, write_field);
    bindings_line(bindings, "}");
}

static void write_import(bindings_t *bindings, const api_member_t *member)
{
    sdk_function_t function = sdk_function(member);
    sdk_name_t name = exported(bindings, member->name, NAME_OF_FUNCTION);
    sdk_name_t result = bindings_result(bindings, &function, USE_DECLARED);
    bindings_line(bindings, "func %s(%s)%s {", name.text,
                  bindings_list(bindings, &function, USE_DECLARED), result.text);
    bindings->depth++;
    bindings_prepare(bindings, &function);
    const char *arguments = bindings_list(bindings, &function, USE_PASSED);
    sdk_shape_t shape = function.result.shape;
    if (shape == SHAPE_NOTHING || shape == SHAPE_VEC2) {
        bindings_line(bindings, "import%s(%s)%s", name.text, arguments,
                      shape == SHAPE_VEC2 ? "\n\treturn result" : "");
    } else {
        bindings_line(bindings, "return%s(import%s(%s))", result.text, name.text, arguments);
    }
    bindings->depth--;
    bindings_line(bindings, "}\n\n//go:wasmimport %s %s\n//go:noescape", bindings->owner->module,
                  member->name);
    bindings_line(bindings, "func import%s(%s)%s", name.text,
                  bindings_list(bindings, &function, USE_IMPORTED),
                  bindings_result(bindings, &function, USE_IMPORTED).text);
}

static void write_export(bindings_t *bindings, const api_member_t *member)
{
    sdk_function_t function = sdk_function(member);
    bindings_line(bindings, "//\n//\t//go:wasmexport %s\n//\tfunc %s(%s)%s", member->name,
                  member->name, bindings_list(bindings, &function, USE_IMPORTED),
                  bindings_result(bindings, &function, USE_IMPORTED).text);
}

#define ADDRESS "$ unsafe.Pointer"
#define RANGE ADDRESS ", $_size uint32"
#define SLICE "unsafe.Pointer(unsafe.SliceData($))"
#define STRING "unsafe.Pointer(unsafe.StringData($))"

static const dialect_t go_dialect = {
    /* With the names that a parameter must not hide. */
    .keywords = "break case chan const continue default defer else fallthrough for func go goto if "
                "import interface map package range return select struct switch type var "
                "bool float32 float64 int int8 int16 int32 int64 len uint8 uint16 uint32 uint64 "
                "unsafe",
    .builtins = "",
    .spaces_constants = true,
    .function_case = CASE_PASCAL,
    .variable_case = CASE_CAMEL,
    .indent = "\t",
    .doc = {"//", "//", "", "$: ", "Returns: "},
    .forms =
        {
            [SHAPE_SCALAR] = {"$ ^", "$ ~", "~($)"},
            [SHAPE_VEC2] = {"$ Vec2", "$_x, $_y float32", "$.X, $.Y"},
            [SHAPE_VEC2_OUT] = {NULL, ADDRESS, "unsafe.Pointer(&$)", "var $ Vec2"},
            [SHAPE_STRING] = {"$ string", RANGE, STRING ", uint32(len($))"},
            [SHAPE_TEXT] = {"$ string", RANGE, STRING ", uint32(len($))"},
            [SHAPE_UTF16] = {"$ []uint16", RANGE, SLICE ", uint32(2*len($))"},
            [SHAPE_BYTES] = {"$ []byte", RANGE, SLICE ", uint32(len($))"},
            [SHAPE_BUFFER] = {"$ []byte", RANGE, SLICE ", uint32(len($))"},
            [SHAPE_C_STRING] = {"$ string", ADDRESS, STRING, "$ += \"\\x00\""},
            [SHAPE_UTF16_ADDRESS] = {"$ []uint16", ADDRESS, SLICE},
            [SHAPE_ADDRESS] = {"$ []byte", ADDRESS, SLICE},
            [SHAPE_MUTABLE_ADDRESS] = {"$ []byte", ADDRESS, SLICE},
        },
    .results = {[SHAPE_NOTHING] = "",
                [SHAPE_SCALAR] = " ^",
                [SHAPE_SIZE] = " int32",
                [SHAPE_VEC2] = " Vec2"},
    .type_name = type_name,
    .imported_type_name = imported_type_name,
    .vec2 = "type Vec2 struct{ X, Y float32 }\n",
    .write_constant = write_constant,
    .write_enum = write_enum,
    .write_register = write_register,
    .write_layout = write_layout,
    .write_import = write_import,
    .write_export = write_export,
};

void sdk_write_go(const sdk_request_t *request, buffer_t *out)
{
    sdk_write_heading(request, "//", out);
    buffer_format(
        out,
        "package %s\n\nimport \"unsafe\"\n\nvar _ unsafe.Pointer // Go refuses an unused import.\n",
        request->console ? request->console->name : "hosts");
    bindings_write(&go_dialect, request, out);
}
