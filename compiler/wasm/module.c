#include "wasm/module.h"

const value_type_t value_types[] = {
    {'i', 0x7F, "i32", "u32"},       {'I', 0x7E, "i64", "u64"},   {'f', 0x7D, "f32", "f32"},
    {'F', 0x7C, "f64", "f64"},       {'v', 0x7B, "v128", "v128"}, {'r', 0x70, "funcref", "u32"},
    {'e', 0x6F, "externref", "u32"}, {0, 0, "nothing", "void"},
};

const value_type_t *value_type(char letter)
{
    const value_type_t *type = value_types;
    while (type->letter && type->letter != letter) {
        type++;
    }
    return type;
}

bool signature_equal(signature_t left, signature_t right)
{
    return !strcmp(left.parameters, right.parameters) && !strcmp(left.results, right.results);
}

static void describe_types(const char *types, bool in_brackets, buffer_t *text)
{
    buffer_add_text(text, in_brackets ? "(" : "");
    for (const char *type = types; *type; type++) {
        buffer_format(text, "%s%s", type == types ? "" : ", ", value_type(*type)->name);
    }
    buffer_add_text(text, in_brackets ? ")" : "");
}

void signature_describe(signature_t signature, buffer_t *text)
{
    describe_types(signature.parameters, true, text);
    buffer_add_text(text, " -> ");
    describe_types(signature.results, strlen(signature.results) != 1, text);
}

const char *item_kind_name(item_kind_t kind)
{
    static const char *const names[] = {"function", "table", "memory", "global", "tag"};
    return names[kind];
}

const export_t *module_export(const module_t *module, bytes_t name)
{
    uint32_t index = name_set_find(&module->export_names, name);
    return index == NO_INDEX ? NULL : &module->exports.items[index];
}

bytes_t module_function_name(const module_t *module, uint32_t function)
{
    const item_t *item = &module->items[ITEM_FUNCTION].items[function];
    return item->name.size ? item->name : item->export_name;
}

bytes_t module_custom_section(const module_t *module, const char *name)
{
    for (size_t i = module->sections.count; i-- > 0;) {
        const section_t *section = &module->sections.items[i];
        if (section->id == SECTION_CUSTOM && bytes_equal_text(section->name, name)) {
            return section->contents;
        }
    }
    return (bytes_t){module->file.data, 0};
}

void module_free(module_t *module)
{
    free(module->sections.items);
    name_set_free(&module->own_names);
    name_set_free(&module->type_lists);
    name_set_free(&module->export_names);
    for (size_t kind = 0; kind < ITEM_KIND_COUNT; kind++) {
        free(module->items[kind].items);
    }
    free(module->signatures.items);
    free(module->type_numbers.items);
    type_set_free(&module->types);
    free(module->imports.items);
    free(module->exports.items);
    free(module->elements.items);
    free(module->data.items);
    *module = (module_t){0};
}
