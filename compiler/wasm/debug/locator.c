#include "wasm/debug/locator.h"

#include "base/os_files.h"
#include "base/text.h"
#include "system/tools.h"
#include "wasm/cursor.h"
#include "wasm/debug/demangle.h"

enum { SOURCE_LIMIT = 64 << 20, SITES_AT_A_TIME = 4000 };

/* A URL that cannot be followed here leaves the name that compilers use. */
static char *find_source_map(const module_t *module, const char *path)
{
    cursor_t in = cursor_over(module_custom_section(module, "sourceMappingURL"));
    bytes_t named = cursor_name(&in);
    char *url = alloc_format("%.*s", BYTES_ARGS(named));
    char *folder = path_folder(path);
    char *map = named.size ? path_from(folder, url) : NULL;
    os_file_info_t info;
    if (map && !(os_file_info(map, &info) && info.is_regular)) {
        free(map);
        map = alloc_format("%s.map", path);
    }
    free(folder);
    free(url);
    return map;
}

void locator_open(locator_t *locator, const module_t *module, const char *path,
                  const cache_t *cache)
{
    *locator = (locator_t){.module = module, .cache = cache};
    problem_t *problem = &locator->hindrance;
    char *map = find_source_map(module, path);
    buffer_t text = {0};
    if (module_custom_section(module, ".debug_line").size) {
        locator->copy = alloc_format("%s/%s.wasm", cache_scratch(cache),
                                     digest_hex(digest_of(module->file)).text);
        if (!os_write_file(locator->copy, module->file, 0, problem)) {
            problem_add_context(problem, "%s", path);
        }
    } else if (!map) {
        problem_set(problem, STATUS_BAD_INPUT,
                    "%s has no debug information; for source lines, build it with -g (C), debug = "
                    "true (Cargo), "
                    "-fno-strip (Zig) or --debug --sourceMap (AssemblyScript), and do not strip it",
                    path);
    } else if (os_read_file(map, SOURCE_LIMIT, &text, problem) &&
               !source_map_parse(&locator->map, buffer_bytes(&text), problem)) {
        problem_add_context(problem, "%s", map);
    }
    buffer_free(&text);
    free(map);
}

void locator_close(locator_t *locator)
{
    free(locator->copy);
    source_map_free(&locator->map);
    name_set_free(&locator->strings);
}

uint32_t locator_file_offset(const locator_t *locator, code_site_t site)
{
    const module_t *module = locator->module;
    const uint8_t *body = module->items[ITEM_FUNCTION].items[site.function].code.data;
    return (uint32_t)(body - module->file.data) + site.offset;
}

static const char *keep(locator_t *locator, bytes_t text)
{
    return name_set_text(&locator->strings, name_set_add(&locator->strings, text));
}

static void find_in_map(locator_t *locator, code_site_t site, source_places_t *places)
{
    const source_mapping_t *found =
        source_map_find(&locator->map, locator_file_offset(locator, site));
    uint32_t start = locator_file_offset(locator, (code_site_t){site.function, 0});
    if (!found || found->offset < start) { /* before the function's first place: take that */
        const source_mapping_t *next = found ? found + 1 : locator->map.mappings.items;
        size_t size = locator->module->items[ITEM_FUNCTION].items[site.function].code.size;
        bool is_inside = locator->map.mappings.count &&
                         next < locator->map.mappings.items + locator->map.mappings.count &&
                         next->offset < start + size;
        found = is_inside ? next : NULL;
    }
    if (found && found->line) {
        const char *file = keep(locator, source_map_file_name(&locator->map, found->source));
        ARRAY_PUSH(places, (source_place_t){NULL, file, found->line, found->column});
    }
}

/* An address in DWARF is an offset in the code section's contents. */
static uint32_t code_offset(const module_t *module)
{
    const section_t *section = module->sections.items;
    while (section->id != SECTION_CODE) {
        section++;
    }
    return (uint32_t)(section->contents.data - module->file.data);
}

static void take_answer(locator_t *locator, const json_t *answer, source_places_t *places)
{
    const json_t *frames = json_object_get(answer, "Symbol");
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const json_t *frame = json_array_get(frames, i);
        bytes_t function = json_to_text(json_object_get(frame, "FunctionName"));
        bytes_t file = json_to_text(json_object_get(frame, "FileName"));
        if (file.size || function.size) {
            ARRAY_PUSH(places,
                       (source_place_t){
                           function.size ? keep(locator, function) : NULL, keep(locator, file),
                           (uint32_t)json_integer_value(json_object_get(frame, "Line")),
                           (uint32_t)json_integer_value(json_object_get(frame, "Column"))});
        }
    }
}

static bool ask_llvm(locator_t *locator, const code_site_t *sites, size_t count,
                     source_places_t *lists)
{
    strings_t arguments = {0};
    strings_add_format(&arguments, "--obj=%s", locator->copy);
    strings_add(&arguments, "--output-style=JSON");
    strings_add(&arguments, "--no-demangle");
    uint32_t start = code_offset(locator->module);
    for (size_t i = 0; i < count; i++) {
        strings_add_format(&arguments, "%#x", locator_file_offset(locator, sites[i]) - start);
    }
    buffer_t said = {0};
    json_t *answers =
        tool_run_utility("llvm-symbolizer", "llvm", (const char *const *)arguments.items, &said,
                         &locator->hindrance)
            ? json_from_bytes(buffer_bytes(&said), &locator->hindrance)
            : NULL;
    for (size_t i = 0; i < count; i++) {
        take_answer(locator, json_array_get(answers, i), &lists[i]);
    }
    json_decref(answers);
    buffer_free(&said);
    strings_free(&arguments);
    return !locator->hindrance.status;
}

static void demangle_places(locator_t *locator, source_places_t *lists, size_t count)
{
    strings_t names = {0};
    for (uint32_t i = 0; i < locator->strings.names.count; i++) {
        strings_add(&names, name_set_text(&locator->strings, i));
    }
    demangle_all(&names, locator->cache);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < lists[i].count; j++) {
            const char **function = &lists[i].items[j].function;
            uint32_t number =
                *function ? name_set_find(&locator->strings, bytes_of_text(*function)) : NO_INDEX;
            *function =
                number < names.count ? keep(locator, bytes_of_text(names.items[number])) : NULL;
        }
    }
    strings_free(&names);
}

source_places_t *locator_find(locator_t *locator, const code_site_t *sites, size_t count)
{
    source_places_t *lists = alloc_zeroed(count, sizeof *lists);
    bool ok = !locator->hindrance.status;
    for (size_t i = 0; ok && i < count; i += locator->copy ? SITES_AT_A_TIME : 1) {
        if (locator->copy) {
            ok = ask_llvm(locator, sites + i,
                          count - i < SITES_AT_A_TIME ? count - i : SITES_AT_A_TIME, lists + i);
        } else {
            find_in_map(locator, sites[i], &lists[i]);
        }
    }
    demangle_places(locator, lists, count);
    return lists;
}

void source_places_free(source_places_t *lists, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(lists[i].items);
    }
    free(lists);
}

void locator_add_source_line(const locator_t *locator, const source_place_t *place, buffer_t *text)
{
    bytes_t rest = {0};
    const json_t *sources = json_object_get(locator->map.json, "sources");
    for (uint32_t i = 0; i < json_array_size(sources); i++) {
        if (bytes_equal_text(source_map_file_name(&locator->map, i), place->file)) {
            rest = source_map_file_text(&locator->map, i);
        }
    }
    buffer_t file = {0};
    os_file_info_t info;
    problem_t ignored;
    if (!rest.size && os_file_info(place->file, &info) && info.is_regular &&
        os_read_file(place->file, SOURCE_LIMIT, &file, &ignored)) {
        rest = text_without_mark(buffer_bytes(&file));
    }
    bytes_t line = {0};
    uint32_t number = 0;
    while (number < place->line && text_take_line(&rest, &line)) {
        number++;
    }
    buffer_add_bytes(text, number == place->line ? text_trimmed(line) : (bytes_t){0});
    buffer_free(&file);
}
