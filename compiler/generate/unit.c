/* Writes a lowered module around its functions. */
#include "generate/unit.h"

void add_unsigned_leb(buffer_t *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7) {
        buffer_add_byte(out, (uint8_t)(value | 0x80));
    }
    buffer_add_byte(out, (uint8_t)value);
}

void add_signed_leb(buffer_t *out, int64_t value)
{
    for (; value < -0x40 || value >= 0x40; value >>= 7) {
        buffer_add_byte(out, (uint8_t)(value | 0x80));
    }
    buffer_add_byte(out, value & 0x7F);
}

/* wasm2c 1.0.32 has no vectors, so they pass through it as references; see
 * machine/vector_instructions.h. */
uint8_t lowered_type_code(char type)
{
    if (type == 'v') {
        return value_type('e')->code;
    }
    return (is_reference(type) ? value_type('i') : value_type(type))->code;
}

static void add_types(buffer_t *out, const char *types)
{
    add_unsigned_leb(out, strlen(types));
    for (; *types; types++) {
        buffer_add_byte(out, lowered_type_code(*types));
    }
}

uint32_t unit_type(unit_t *unit, signature_t signature)
{
    buffer_t encoded = {0};
    buffer_add_byte(&encoded, 0x60);
    add_types(&encoded, signature.parameters);
    add_types(&encoded, signature.results);
    uint32_t type = name_set_add(&unit->types, buffer_bytes(&encoded));
    buffer_free(&encoded);
    return type;
}

uint32_t unit_intrinsic(unit_t *unit, signature_t signature, bytes_t text)
{
    buffer_t key = {0};
    buffer_add_bytes(&key, text);
    buffer_add_byte(&key, 0);
    store_u32(buffer_extend(&key, sizeof(uint32_t)), unit_type(unit, signature));
    uint32_t intrinsic = name_set_add(&unit->intrinsics, buffer_bytes(&key));
    buffer_free(&key);
    return intrinsic;
}

/* Frees the items. */
static void add_section(buffer_t *module, uint8_t id, size_t count, buffer_t *items)
{
    buffer_t prefix = {0};
    add_unsigned_leb(&prefix, count);
    buffer_add_byte(module, id);
    add_unsigned_leb(module, prefix.size + items->size);
    buffer_add_bytes(module, buffer_bytes(&prefix));
    buffer_add_bytes(module, buffer_bytes(items));
    buffer_free(&prefix);
    buffer_free(items);
}

/* Intrinsic N is the import h.iN. */
static void add_imports(const unit_t *unit, buffer_t *imports)
{
    for (uint32_t i = 0; i < unit->intrinsics.names.count; i++) {
        bytes_t key = unit->intrinsics.names.items[i];
        char *name = alloc_format("i%u", i);
        buffer_format(imports, "\001h%c%s", (char)strlen(name), name);
        buffer_add_byte(imports, ITEM_FUNCTION);
        add_unsigned_leb(imports, load_u32(key.data + key.size - sizeof(uint32_t)));
        free(name);
    }
}

void unit_write_module(unit_t *unit, buffer_t *module)
{
    enum { TYPES = 1, IMPORTS = 2, FUNCTIONS = 3, CODE = 10 };
    buffer_t types = {0};
    for (size_t i = 0; i < unit->types.names.count; i++) {
        buffer_add_bytes(&types, unit->types.names.items[i]);
    }
    buffer_t imports = {0};
    add_imports(unit, &imports);
    buffer_add(module, "\0asm\1\0\0\0", 8);
    add_section(module, TYPES, unit->types.names.count, &types);
    add_section(module, IMPORTS, unit->intrinsics.names.count, &imports);
    add_section(module, FUNCTIONS, unit->headings.count, &unit->function_types);
    add_section(module, CODE, unit->headings.count, &unit->bodies);
}

void unit_free(unit_t *unit)
{
    c_file_free(&unit->file);
    name_set_free(&unit->types);
    name_set_free(&unit->intrinsics);
    strings_free(&unit->headings);
}
