/* The bytes are tried as a source map, and as DWARF. Its sections are between 0xFE 0xED marks. */
#include "wasm/debug/source_map.h"
#include "wasm/debug/variables.h"

static void read_source_map(bytes_t text)
{
    source_map_t map;
    problem_t problem;
    if (source_map_parse(&map, text, &problem)) {
        for (size_t i = 0; i < map.mappings.count; i++) {
            uint32_t offset = map.mappings.items[i].offset;
            if (source_map_find(&map, offset)->offset != offset) {
                abort();
            }
        }
    }
    source_map_free(&map);
}

static void check_types(const variables_t *variables)
{
    for (size_t i = 0; i < variables->types.count; i++) {
        const variable_type_t *type = &variables->types.items[i];
        bool is_sound = type->size && (type->kind != VARIABLE_ARRAY || type->element < i);
        for (size_t j = 0; j < type->members.count; j++) {
            variable_t member = type->members.items[j];
            is_sound = is_sound && member.type < i &&
                       member.place + variables->types.items[member.type].size <= type->size;
        }
        if (!is_sound) {
            abort();
        }
    }
}

static void read_dwarf(bytes_t rest)
{
    static const char *const names[] = {".debug_abbrev", ".debug_info", ".debug_str",
                                        ".debug_str_offsets", ".debug_addr"};
    module_t module = {.file = rest};
    for (size_t i = 0; i < COUNT_OF(names) && rest.size; i++) {
        const uint8_t *mark = memmem(rest.data, rest.size, "\xFE\xED", 2);
        size_t size = mark ? (size_t)(mark - rest.data) : rest.size;
        /* A copy of its own, so that a read past its end is caught. */
        uint8_t *copy = memcpy(alloc_zeroed(size, 1), rest.data, size);
        ARRAY_PUSH(&module.sections,
                   (section_t){SECTION_CUSTOM, bytes_of_text(names[i]), {copy, size}});
        rest = mark ? (bytes_t){mark + 2, rest.size - size - 2} : (bytes_t){0};
    }
    variables_t variables = variables_read(&module);
    check_types(&variables);
    variables_free(&variables);
    for (size_t i = 0; i < module.sections.count; i++) {
        free((void *)module.sections.items[i].contents.data);
    }
    module_free(&module);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_source_map((bytes_t){data, size});
    read_dwarf((bytes_t){data, size});
    return 0;
}
