#include "hosts/shapes.h"

#include <inttypes.h>
#include <string.h>

const api_member_t *sdk_next_member(const api_member_t *member)
{
    for (const api_member_t *next = member + 1; next->kind != API_MEMBER_END; next++) {
        if (next->kind == member->kind) {
            return next;
        }
    }
    return NULL;
}

static bool is_size(const api_part_t *part)
{
    return part->name && part->type == API_I32 && part->detail;
}

static sdk_shape_t pointer_shape(const api_part_t *part)
{
    bool is_sized = is_size(part + 1);
    if (!strcmp(part->detail, "c_string")) {
        return is_sized ? SHAPE_TEXT : SHAPE_C_STRING;
    }
    if (!strcmp(part->detail, "utf16")) {
        return is_sized ? SHAPE_UTF16 : SHAPE_UTF16_ADDRESS;
    }
    if (!strcmp(part->detail, "mutable_bytes")) {
        return is_sized ? SHAPE_BUFFER : SHAPE_MUTABLE_ADDRESS;
    }
    return is_sized ? SHAPE_BYTES : SHAPE_ADDRESS;
}

static sdk_shape_t shape_of(const api_part_t *part)
{
    switch (part->type) {
    case API_VOID:
        return SHAPE_NOTHING;
    case API_VEC2:
        return SHAPE_VEC2;
    case API_STRING:
        return SHAPE_STRING;
    case API_TEXT:
        return SHAPE_TEXT;
    case API_BYTES:
        return SHAPE_BYTES;
    case API_BUFFER:
        return SHAPE_BUFFER;
    case API_C_STRING:
        return SHAPE_C_STRING;
    case API_POINTER:
        return pointer_shape(part);
    default:
        return SHAPE_SCALAR;
    }
}

sdk_function_t sdk_function(const api_member_t *member)
{
    sdk_function_t function = {.result = {shape_of(&member->type), member->type}};
    for (const api_part_t *part = member->parts; part->name; part++) {
        function.parameters[function.count++] = (sdk_value_t){shape_of(part), *part};
        part += part->type == API_POINTER && is_size(part + 1);
    }
    api_part_t out = {.name = "result", .doc = member->type.doc};
    if (member->type.type == API_VEC2) {
        function.parameters[function.count++] = (sdk_value_t){SHAPE_VEC2_OUT, out};
    } else if (api_type_is_range(member->type.type)) {
        function.parameters[function.count++] = (sdk_value_t){SHAPE_BUFFER, out};
        function.result.shape = SHAPE_SIZE;
        function.result.part.doc = "The full size, of which what fits is written, with no NUL.";
    }
    return function;
}

bool sdk_function_has(const sdk_function_t *function, sdk_shape_t shape)
{
    for (size_t i = 0; i < function->count; i++) {
        if (function->parameters[i].shape == shape) {
            return true;
        }
    }
    return false;
}

const char *sdk_scalar_name(api_type_t type)
{
    static const char *const names[API_TYPE_COUNT] = {
        [API_I8] = "i8",   [API_U8] = "u8",   [API_I16] = "i16",   [API_U16] = "u16",
        [API_I32] = "i32", [API_U32] = "u32", [API_I64] = "i64",   [API_U64] = "u64",
        [API_F32] = "f32", [API_F64] = "f64", [API_BOOL] = "bool", [API_ENUM] = "i32",
    };
    return names[type] ? names[type] : "u8";
}

static sdk_slot_t scalar_slot(const api_part_t *part)
{
    char letter = api_type_letters(part->type)[0];
    const char *wasm = letter == 'i' ? "i32" : letter == 'I' ? "i64" : sdk_scalar_name(part->type);
    const char *source = part->type == API_BOOL ? "boolean" : sdk_scalar_name(part->type);
    return (sdk_slot_t){
        sdk_name_format("%s", part->name), wasm, source, part->doc, NULL, sdk_enum_name(part)};
}

static void add_slot(sdk_slots_t *slots, const sdk_value_t *value, const char *suffix,
                     const char *role)
{
    bool is_float = value->shape == SHAPE_VEC2;
    slots->parameters[slots->count++] =
        (sdk_slot_t){sdk_name_format("%s%s", value->part.name, suffix),
                     is_float ? "f32" : "i32",
                     is_float ? "f32" : "usize",
                     value->part.doc,
                     role,
                     NULL};
}

static void add_slots(sdk_slots_t *slots, const sdk_value_t *value)
{
    if (value->shape == SHAPE_SCALAR) {
        slots->parameters[slots->count++] = scalar_slot(&value->part);
    } else if (value->shape == SHAPE_VEC2) {
        add_slot(slots, value, "_x", "x");
        add_slot(slots, value, "_y", "y");
    } else if (value->shape == SHAPE_VEC2_OUT) {
        add_slot(slots, value, "", "address for two f32");
    } else {
        add_slot(slots, value, "", "address");
        if (value->shape < SHAPE_C_STRING) {
            add_slot(slots, value, "_size", "size in bytes");
        }
    }
}

void sdk_slots(const api_member_t *member, sdk_slots_t *slots)
{
    sdk_function_t function = sdk_function(member);
    slots->count = 0;
    for (size_t i = 0; i < function.count; i++) {
        add_slots(slots, &function.parameters[i]);
    }
    slots->result = (sdk_slot_t){.doc = ""};
    if (function.result.shape == SHAPE_SCALAR) {
        slots->result = scalar_slot(&function.result.part);
    } else if (function.result.shape == SHAPE_SIZE) {
        slots->result = (sdk_slot_t){
            .wasm_type = "i32", .source_type = "usize", .doc = function.result.part.doc};
    }
}

void sdk_add_slot_doc(buffer_t *out, const sdk_slot_t *slot)
{
    buffer_add_text(out, slot->doc);
    if (slot->role) {
        buffer_format(out, " (%s)", slot->role);
    }
}

const char *sdk_enum_name(const api_part_t *part)
{
    return part->type == API_ENUM || part->type == API_U8 ? part->detail : NULL;
}

bool sdk_enum_is_byte(const api_class_t *owner, const char *name)
{
    SDK_EACH_MEMBER (layout, owner, API_MEMBER_LAYOUT) {
        for (const api_part_t *field = layout->parts; field->name; field++) {
            if (field->type == API_U8 && field->detail && !strcmp(field->detail, name)) {
                return true;
            }
        }
    }
    return false;
}

api_type_t sdk_enum_storage(const api_class_t *owner, const api_member_t *enumeration)
{
    if (sdk_enum_is_byte(owner, enumeration->name)) {
        return API_U8;
    }
    return enumeration->is_flags ? API_U32 : API_I32;
}

api_type_t sdk_constant_type(const api_member_t *constant)
{
    if (constant->type.type != API_VOID) {
        return constant->type.type;
    }
    if (constant->value < INT32_MIN || constant->value > UINT32_MAX) {
        return API_I64;
    }
    return constant->value > INT32_MAX ? API_U32 : API_I32;
}

sdk_name_t sdk_constant_value(const api_member_t *constant)
{
    return sdk_constant_type(constant) == API_U64
               ? sdk_name_format("%" PRIu64, (uint64_t)constant->value)
               : sdk_name_format("%" PRId64, constant->value);
}

size_t sdk_field_size(const api_part_t *field)
{
    size_t count = field->value ? (size_t)field->value : !api_type_is_range(field->type);
    return count * api_type_size(field->type);
}

bool sdk_field_is_array(const api_part_t *field)
{
    return field->value || api_type_is_range(field->type);
}

sdk_name_t sdk_field_offset(const api_member_t *layout, const api_part_t *field)
{
    size_t offset = 0;
    const char *varying = NULL;
    for (const api_part_t *before = layout->parts; before != field; before++) {
        offset += sdk_field_size(before);
        if (!sdk_field_size(before)) {
            varying = before->name;
            offset = 0;
        }
    }
    return varying ? sdk_name_format("%zu after %s", offset, varying)
                   : sdk_name_format("%zu", offset);
}

sdk_name_t sdk_field_type(const api_part_t *field)
{
    const char *type = sdk_scalar_name(field->type);
    sdk_name_t element = sdk_enum_name(field) ? sdk_name_format("%s (%s)", type, field->detail)
                                              : sdk_name_format("%s", type);
    if (field->value) {
        return sdk_name_format("%" PRId64 " x %s", field->value, element.text);
    }
    return sdk_field_size(field) ? element : sdk_name_format("bytes");
}

sdk_name_t sdk_register_type(const api_member_t *member)
{
    api_part_t field = member->type;
    field.value = member->size > 1 ? (int64_t)member->size : 0;
    return sdk_field_type(&field);
}

const char *sdk_class_note(const api_class_t *owner)
{
    return api_is_development_only(owner)
               ? "For development only: in a package, its calls do nothing."
               : NULL;
}

const char *sdk_function_note(const api_member_t *function)
{
    if (function->kind == API_MEMBER_EXPORT) {
        return function->is_required ? "Required." : "Optional.";
    }
    return function->is_external ? "External: a replay holds its result, and does not call it."
                                 : NULL;
}
