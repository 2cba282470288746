#include "wasm/read_types.h"

enum {
    CODE_I8 = 0x78,
    CODE_I16 = 0x77,
    CODE_REFERENCE = 0x64,
    CODE_NULLABLE_REFERENCE = 0x63,
    CODE_FUNCTION = 0x60,
    CODE_STRUCT = 0x5F,
    CODE_ARRAY = 0x5E,
    CODE_SUBTYPE = 0x50,
    CODE_FINAL_SUBTYPE = 0x4F,
    CODE_GROUP = 0x4E,
};

static const uint8_t abstract_codes[HEAP_FIRST_DEFINED] = {
    [HEAP_ANY] = 0x6E,   [HEAP_EQ] = 0x6D,     [HEAP_I31] = 0x6C,      [HEAP_STRUCT] = 0x6B,
    [HEAP_ARRAY] = 0x6A, [HEAP_FUNC] = 0x70,   [HEAP_EXTERN] = 0x6F,   [HEAP_EXN] = 0x69,
    [HEAP_NONE] = 0x71,  [HEAP_NOFUNC] = 0x73, [HEAP_NOEXTERN] = 0x72, [HEAP_NOEXN] = 0x74,
};

static bool take_code(cursor_t *in, uint8_t code)
{
    return cursor_left(in) && *in->at == code && cursor_byte(in);
}

/* The codes of proposals that cartc lacks. */
static void refuse_if_proposed(cursor_t *in, uint8_t code)
{
    const char *feature = code == 0x65                                   ? FEATURE_THREADS
                          : code == 0x5D || code == 0x68 || code == 0x75 ? FEATURE_STACK_SWITCHING
                          : code == 0x4C || code == 0x4D || code == 0x62 ? FEATURE_DESCRIPTORS
                          : code == 0x61 || code == 0x66 || code == 0x67 ? FEATURE_STRINGS
                                                                         : NULL;
    if (feature) {
        cursor_fail(in, FAULT_UNSUPPORTED, "%s", feature);
    }
}

static uint32_t read_abstract_type(cursor_t *in)
{
    uint8_t code = cursor_byte(in);
    for (uint32_t heap = HEAP_ANY; heap < HEAP_FIRST_DEFINED; heap++) {
        if (abstract_codes[heap] == code) {
            return heap;
        }
    }
    refuse_if_proposed(in, code);
    cursor_fail(in, FAULT_INVALID, "unknown value type 0x%02x", code);
    return HEAP_NONE;
}

uint32_t read_heap_type(cursor_t *in, const module_t *module)
{
    enum { SIGN_AND_MORE = 0xC0, NEGATIVE = 0x40 };
    if (!cursor_left(in) || (*in->at & SIGN_AND_MORE) == NEGATIVE) {
        return read_abstract_type(in);
    }
    uint64_t index = (uint64_t)cursor_signed(in, 33);
    return cursor_require(in, index < module->type_numbers.count, "unknown type")
               ? module->type_numbers.items[index]
               : HEAP_NONE;
}

/* A reference to a type that has not been read yet may get the wrong letter. */
type_t read_value_type(cursor_t *in, const module_t *module)
{
    for (const value_type_t *type = value_types; type->letter; type++) {
        if (take_code(in, type->code)) {
            return type_of_letter(type->letter);
        }
    }
    bool is_nullable = !take_code(in, CODE_REFERENCE);
    uint32_t heap = !is_nullable || take_code(in, CODE_NULLABLE_REFERENCE)
                        ? read_heap_type(in, module)
                        : read_abstract_type(in);
    return heap < type_set_end(&module->types)
               ? type_set_reference(&module->types, heap, is_nullable)
               : (type_t){'e', is_nullable, false, heap};
}

type_t read_reference_type(cursor_t *in, const module_t *module)
{
    type_t type = read_value_type(in, module);
    cursor_require(in, type.heap, "a reference type was expected");
    return type;
}

bool read_mutability(cursor_t *in)
{
    enum { MUTABLE = 1, SHARED = 2 };
    uint8_t flags = cursor_byte(in);
    if ((flags | MUTABLE) == (SHARED | MUTABLE)) {
        cursor_fail(in, FAULT_UNSUPPORTED, FEATURE_THREADS);
    }
    cursor_require(in, flags <= MUTABLE, "a global or a field is neither mutable nor constant");
    return flags;
}

uint32_t read_type_index(cursor_t *in, const module_t *module, uint32_t kind)
{
    uint32_t index = cursor_index(in, module->type_numbers.count, "type");
    if (!in->fault && module_type(module, index)->kind != kind) {
        cursor_fail(in, FAULT_INVALID, "type mismatch: type %u is not of %s", index,
                    kind == HEAP_FUNC     ? "a function"
                    : kind == HEAP_STRUCT ? "a struct"
                                          : "an array");
    }
    return index;
}

static uint32_t read_values(cursor_t *in, module_t *module)
{
    uint32_t count = cursor_count(in, FUNCTION_VALUE_LIMIT, "parameters or results");
    for (uint32_t i = 0; i < count; i++) {
        type_t value = read_value_type(in, module);
        ARRAY_PUSH(&module->types.parts, value);
    }
    return count;
}

static uint32_t read_fields(cursor_t *in, module_t *module, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        type_t field = take_code(in, CODE_I8)    ? type_of_letter(TYPE_I8)
                       : take_code(in, CODE_I16) ? type_of_letter(TYPE_I16)
                                                 : read_value_type(in, module);
        field.is_mutable = read_mutability(in);
        ARRAY_PUSH(&module->types.parts, field);
    }
    return count;
}

static void read_defined_type(cursor_t *in, module_t *module, uint32_t index)
{
    defined_type_t type = {.is_final = !take_code(in, CODE_SUBTYPE),
                           .first_part = (uint32_t)module->types.parts.count};
    uint32_t parent_count =
        !type.is_final || take_code(in, CODE_FINAL_SUBTYPE) ? cursor_u32(in) : 0;
    cursor_require(in, parent_count <= 1, "a type has several supertypes");
    uint32_t parent = parent_count ? cursor_index(in, index, "supertype") : NO_INDEX;
    uint8_t code = cursor_byte(in);
    if (code == CODE_FUNCTION) {
        type.kind = HEAP_FUNC;
        type.field_count = read_values(in, module);
        type.result_count = read_values(in, module);
    } else {
        refuse_if_proposed(in, code);
        cursor_require(in, code == CODE_STRUCT || code == CODE_ARRAY, "unknown kind of type");
        type.kind = code == CODE_STRUCT ? HEAP_STRUCT : HEAP_ARRAY;
        type.field_count = read_fields(
            in, module, code == CODE_STRUCT ? cursor_count(in, FIELD_COUNT_LIMIT, "fields") : 1);
    }
    type.parent = parent_count && !in->fault ? module->type_numbers.items[parent] : type.kind;
    module->needs_heap |= type.kind != HEAP_FUNC || !type.is_final || parent_count;
    ARRAY_PUSH(&module->types.types, type);
}

static bool extends(const type_set_t *set, const defined_type_t *type, const defined_type_t *parent)
{
    bool does = type->kind == parent->kind && type->result_count == parent->result_count &&
                (type->kind == HEAP_STRUCT ? type->field_count >= parent->field_count
                                           : type->field_count == parent->field_count);
    for (uint32_t i = 0; does && i < parent->field_count + parent->result_count; i++) {
        type_t own = type_set_part(set, type, i);
        type_t inherited = type_set_part(set, parent, i);
        bool is_parameter = type->kind == HEAP_FUNC && i < type->field_count;
        does = is_parameter ? type_set_matches(set, inherited, own)
                            : type_set_matches_field(set, own, inherited);
    }
    return does;
}

static void check_depth(cursor_t *in, const type_set_t *set, uint32_t heap)
{
    for (uint32_t depth = 0; heap >= HEAP_FIRST_DEFINED && !in->fault; depth++) {
        cursor_limit(in, depth, SUBTYPE_DEPTH_LIMIT, "supertypes above a type");
        heap = type_set_parent(set, heap);
    }
}

static void check_parent(cursor_t *in, const type_set_t *set, const defined_type_t *type)
{
    if (type->parent >= HEAP_FIRST_DEFINED) {
        const defined_type_t *parent = type_set_at(set, type->parent);
        cursor_require(in, !parent->is_final && extends(set, type, parent),
                       "a sub type does not match its supertype, or that is final");
    }
}

static const char *list_letters(module_t *module, const defined_type_t *type, uint32_t first,
                                uint32_t count)
{
    char letters[FUNCTION_VALUE_LIMIT];
    for (uint32_t i = 0; i < count; i++) {
        letters[i] = type_set_part(&module->types, type, first + i).letter;
    }
    name_set_t *lists = &module->type_lists;
    return name_set_text(lists, name_set_add(lists, (bytes_t){(uint8_t *)letters, count}));
}

static signature_t signature_of(module_t *module, const defined_type_t *type)
{
    if (type->kind != HEAP_FUNC) {
        return (signature_t){"", ""};
    }
    const char *parameters = list_letters(module, type, 0, type->field_count);
    return (signature_t){parameters,
                         list_letters(module, type, type->field_count, type->result_count)};
}

/* Now that the kind of every type that they name is known. */
static void complete_parts(module_t *module, size_t first)
{
    type_set_t *set = &module->types;
    for (size_t i = first; i < set->parts.count; i++) {
        type_t *part = &set->parts.items[i];
        if (part->heap) {
            part->letter = type_set_reference(set, part->heap, true).letter;
        }
        module->uses_simd |= part->letter == 'v';
        module->needs_heap |= needs_heap(*part);
    }
}

void read_type_group(cursor_t *in, module_t *module)
{
    type_set_t *set = &module->types;
    uint32_t first_index = (uint32_t)module->type_numbers.count;
    uint32_t first = type_set_end(set);
    size_t first_part = set->parts.count;
    uint32_t count = take_code(in, CODE_GROUP) ? cursor_count(in, MODULE_ITEM_LIMIT, "types") : 1;
    cursor_limit(in, first_index + count, MODULE_ITEM_LIMIT, "types");
    for (uint32_t i = 0; i < count && !in->fault; i++) {
        ARRAY_PUSH(&module->type_numbers, first + i);
    }
    for (uint32_t i = 0; i < count && !in->fault; i++) {
        read_defined_type(in, module, first_index + i);
        check_depth(in, set, first + i);
    }
    if (in->fault) {
        return;
    }
    complete_parts(module, first_part);
    first = type_set_close_group(set, first, (bytes_t){0});
    for (uint32_t i = 0; i < count; i++) {
        module->type_numbers.items[first_index + i] = first + i;
        check_parent(in, set, type_set_at(set, first + i));
        signature_t signature = signature_of(module, type_set_at(set, first + i));
        ARRAY_PUSH(&module->signatures, signature);
    }
}
