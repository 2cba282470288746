#include "generate/debug/source_terms.h"

#include <ctype.h>

#include "base/log.h"
#include "base/text.h"
#include "generate/c_text.h"
#include "machine/trace.h"
#include "wasm/code.h"
#include "wasm/debug/demangle.h"

/* Whether generated C has a symbol of that name, or may call one. */
static bool is_taken(const char *symbol)
{
    static const char words[] =
        "memset memcpy memmove ceil ceilf floor floorf trunc truncf rint "
        "rintf sqrt sqrtf fabs fabsf copysign copysignf "
        "cart counters callees data names exports modules memories tables slots segments "
        "wrap_to_i32";
    static const char *const families[] = {"guest_", "trace_", "cartc_"};
    static const char *const numbered[] = {"f_",    "b_",      "call_",  "cart_", "find_",
                                           "tail_", "resume_", "export", "start"};
    bool is_found = text_lists_word(words, symbol);
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        is_found |= !strncmp(symbol, families[i], strlen(families[i]));
    }
    for (size_t i = 0; i < COUNT_OF(numbered); i++) {
        size_t size = strlen(numbered[i]);
        is_found |= !strncmp(symbol, numbered[i], size) && isdigit((unsigned char)symbol[size]);
    }
    return is_found;
}

/* Empty if the name has no word. */
static void add_symbol(buffer_t *symbol, bytes_t name)
{
    demangle_add_last_word(symbol, name);
    buffer_add_text(symbol, symbol->size && is_taken(buffer_text(symbol)) ? "_" : "");
}

static void choose_symbol(source_terms_t *terms, uint32_t function, bytes_t name, uint32_t index)
{
    buffer_t symbol = {0};
    add_symbol(&symbol, name);
    buffer_add_text(&symbol, symbol.size ? "" : "function");
    for (bool is_nameless = !name.size;
         is_nameless || name_set_find(&terms->symbols, buffer_bytes(&symbol)) != NO_INDEX;
         is_nameless = false) {
        buffer_format(&symbol, "_%u", index);
        buffer_add_text(&symbol, is_taken(buffer_text(&symbol)) ? "_" : "");
    }
    terms->functions[function].symbol =
        name_set_text(&terms->symbols, name_set_add(&terms->symbols, buffer_bytes(&symbol)));
    ARRAY_PUSH(&terms->symbol_owners, function);
    buffer_free(&symbol);
}

static source_line_t line_at(source_terms_t *terms, uint32_t site, const source_place_t *place)
{
    uint32_t file = name_set_add(&terms->files, bytes_of_text(place->file));
    return (source_line_t){site, name_set_text(&terms->files, file), place->line, NO_INDEX};
}

/* `places` are those of an instruction. Adds a call for each inlined function that it is the first
 * to enter from that place; `entered` has those that have been. */
static void enter_inlined(source_terms_t *terms, source_function_t *function, uint32_t site,
                          const source_places_t *places, name_set_t *entered)
{
    buffer_t path = {0};
    for (size_t i = places->count - 1; i-- > 0;) {
        const source_place_t *inlined = &places->items[i];
        const source_place_t *caller = inlined + 1;
        buffer_format(&path, "%u:%u %p ", caller->line, caller->column,
                      (const void *)inlined->function);
        size_t count = entered->names.count;
        buffer_t symbol = {0};
        add_symbol(&symbol, bytes_of_text(inlined->function ? inlined->function : ""));
        if (symbol.size && caller->line && inlined->line &&
            name_set_add(entered, buffer_bytes(&path)) == count) {
            source_line_t call = line_at(terms, site, caller);
            call.inlined = name_set_add(&terms->inlined_symbols, buffer_bytes(&symbol));
            if (call.inlined == terms->inlined_lines.count) {
                ARRAY_PUSH(&terms->inlined_lines, line_at(terms, 0, inlined));
            }
            ARRAY_PUSH(&function->lines, call);
        }
        buffer_free(&symbol);
    }
    buffer_free(&path);
}

static void add_lines(source_terms_t *terms, source_function_t *function, const code_site_t *sites,
                      const source_places_t *lists, size_t count)
{
    name_set_t entered = {0};
    for (size_t i = 0; i < count; i++) {
        if (!lists[i].count || !lists[i].items[0].line) {
            continue;
        }
        if (i) {
            enter_inlined(terms, function, sites[i].offset, &lists[i], &entered);
        }
        source_line_t line = line_at(terms, sites[i].offset, &lists[i].items[0]);
        const source_line_t *last =
            function->lines.count ? &function->lines.items[function->lines.count - 1] : NULL;
        if (!last || last->line != line.line || last->file != line.file ||
            last->inlined != NO_INDEX) {
            ARRAY_PUSH(&function->lines, line);
        }
    }
    if (!function->lines.count) {
        ARRAY_PUSH(&function->lines,
                   line_at(terms, 0, &(source_place_t){.file = TRACE_NO_SOURCE, .line = 1}));
    }
    name_set_free(&entered);
}

typedef ARRAY_OF(code_site_t) code_sites_t;

/* The start of each function, and then its instructions. */
static code_sites_t list_sites(const module_t *module)
{
    code_sites_t sites = {0};
    code_t code = {0};
    const items_t *functions = &module->items[ITEM_FUNCTION];
    for (uint32_t index = module->import_counts[ITEM_FUNCTION]; index < functions->count; index++) {
        code_decode_valid(&code, module, index);
        ARRAY_PUSH(&sites, (code_site_t){index, 0});
        for (size_t i = 0; i < code.instructions.count; i++) {
            ARRAY_PUSH(&sites, (code_site_t){index, code.instructions.items[i].site});
        }
    }
    code_free(&code);
    return sites;
}

static void find_in_module(source_terms_t *terms, const program_module_t *linked,
                           const cache_t *cache)
{
    locator_t locator;
    locator_open(&locator, linked->module, linked->path, cache);
    code_sites_t sites = list_sites(linked->module);
    source_places_t *lists = locator_find(&locator, sites.items, sites.count);
    for (size_t first = 0, end = 0; first < sites.count; first = end) {
        uint32_t index = sites.items[first].function;
        while (end < sites.count && sites.items[end].function == index) {
            end++;
        }
        const char *known =
            lists[first].count ? lists[first].items[lists[first].count - 1].function : NULL;
        bytes_t name = known ? bytes_of_text(known) : module_function_name(linked->module, index);
        uint32_t function = linked->numbers[ITEM_FUNCTION][index];
        choose_symbol(terms, function, name, index);
        add_lines(terms, &terms->functions[function], sites.items + first, lists + first,
                  end - first);
    }
    if (locator.hindrance.status) {
        log_notice("warning: %s", locator.hindrance.text);
    }
    source_places_free(lists, sites.count);
    free(sites.items);
    locator_close(&locator);
}

void source_terms_find(source_terms_t *terms, const program_t *program, const cache_t *cache)
{
    *terms = (source_terms_t){alloc_zeroed(program->functions.count, sizeof *terms->functions),
                              .function_count = program->functions.count};
    for (size_t i = 0; i < program->modules.count; i++) {
        find_in_module(terms, &program->modules.items[i], cache);
    }
}

void source_terms_free(source_terms_t *terms)
{
    for (size_t i = 0; i < terms->function_count; i++) {
        free(terms->functions[i].lines.items);
    }
    free(terms->functions);
    name_set_free(&terms->symbols);
    free(terms->symbol_owners.items);
    free(terms->inlined_lines.items);
    name_set_free(&terms->inlined_symbols);
    name_set_free(&terms->files);
}

void source_line_add_directive(const source_line_t *line, buffer_t *c)
{
    buffer_format(c, "\n#line %u ", line->line < INT32_MAX ? line->line : INT32_MAX);
    c_add_string(c, bytes_of_text(line->file));
    buffer_add_text(c, "\n");
}
