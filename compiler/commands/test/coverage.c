#include "commands/test/coverage.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/os_files.h"
#include "base/text.h"
#include "generate/debug/counters.h"
#include "generate/features/simplify.h"
#include "wasm/debug/demangle.h"
#include "wasm/debug/locator.h"

enum { MOST_NAMED = 5 };

/* An instruction, or the entry of a function. */
typedef struct {
    counted_t counted;
    bool is_entry;
} probe_t;

typedef struct {
    size_t size;
    char *text;
} idle_function_t;

typedef struct {
    const counts_t *counts;
    lcov_t lcov;
    uint32_t next_counter;
    uint32_t next_holder;
    uint32_t next_branch;
    ARRAY_OF(idle_function_t) idle;
    bool has_source;

    name_set_t files;              /* as the debug information names them */
    ARRAY_OF(uint32_t) real_files; /* by those: the number of each one's full path, or NO_INDEX */

    /* Of the current module. */
    locator_t locator;
    ARRAY_OF(code_site_t) sites;
    ARRAY_OF(probe_t) probes;
} reporter_t;

static void list_probes(reporter_t *reporter, const program_t *program,
                        const program_module_t *linked)
{
    const module_t *module = linked->module;
    code_t code = {0};
    const items_t *functions = &module->items[ITEM_FUNCTION];
    reporter->sites.count = reporter->probes.count = 0;
    for (uint32_t index = module->import_counts[ITEM_FUNCTION]; index < functions->count; index++) {
        decode_simplified(&code, program, linked->numbers[ITEM_FUNCTION][index]);
        ARRAY_PUSH(&reporter->sites, (code_site_t){index, 0});
        ARRAY_PUSH(&reporter->probes,
                   (probe_t){{reporter->next_counter, .begins_block = true}, true});
        counted_t *counted = counters_assign(&code, &reporter->next_counter);
        for (size_t i = 0; i < code.instructions.count; i++) {
            if (counted[i].block != NO_INDEX) {
                ARRAY_PUSH(&reporter->sites, (code_site_t){index, code.instructions.items[i].site});
                ARRAY_PUSH(&reporter->probes, (probe_t){.counted = counted[i]});
            }
        }
        free(counted);
    }
    code_free(&code);
}

/* NO_INDEX for a place whose file is not at hand, such as one of a standard library. */
static uint32_t file_of(reporter_t *reporter, const source_place_t *place)
{
    uint32_t number = name_set_add(&reporter->files, bytes_of_text(place->file));
    if (number == reporter->real_files.count) {
        os_file_info_t info;
        char *path =
            os_file_info(place->file, &info) && info.is_regular ? os_real_path(place->file) : NULL;
        ARRAY_PUSH(&reporter->real_files,
                   path ? name_set_add(&reporter->lcov.names, bytes_of_text(path)) : NO_INDEX);
        free(path);
    }
    return place->line ? reporter->real_files.items[number] : NO_INDEX;
}

static void add_function_name(const reporter_t *reporter, code_site_t site, buffer_t *name)
{
    bytes_t known = module_function_name(reporter->locator.module, site.function);
    if (!known.size) {
        buffer_format(name, "function %u", site.function);
    }
    buffer_add_bytes(name, known);
}

static void note_if_idle(reporter_t *reporter, size_t at, const hit_t *hit,
                         const source_place_t *place)
{
    if (hit->count) {
        return;
    }
    buffer_t text = {0};
    text_add_escaped(&text, reporter->lcov.names.names.items[hit->function]);
    if (place) {
        buffer_add_text(&text, " at ");
        text_add_escaped(&text, bytes_of_text(path_name(place->file)));
        buffer_format(&text, ":%u", place->line);
    }
    size_t size = reporter->locator.module->items[ITEM_FUNCTION]
                      .items[reporter->sites.items[at].function]
                      .code.size;
    ARRAY_PUSH(&reporter->idle, (idle_function_t){size, alloc_string(buffer_text(&text))});
    buffer_free(&text);
}

static void add_ways(reporter_t *reporter, const counted_t *counted, hit_t hit)
{
    hit.kind = HIT_BRANCH;
    hit.holder = reporter->next_branch;
    reporter->next_branch += counted->way_count != 0;
    hit.is_unreached = !hit.count;
    for (hit.way = 0; hit.way < counted->way_count; hit.way++) {
        hit.count = counts_at(reporter->counts, counted->first_way + hit.way);
        ARRAY_PUSH(&reporter->lcov.hits, hit);
    }
}

/* The caller has set the hit's file and line. `function` is NULL for the module's own name. */
static hit_t add_line(reporter_t *reporter, size_t at, hit_t hit, const char *function,
                      bool counts_for_function)
{
    buffer_t name = {0};
    if (function) {
        buffer_add_text(&name, function);
    } else {
        add_function_name(reporter, reporter->sites.items[at], &name);
    }
    hit.function = name_set_add(&reporter->lcov.names, buffer_bytes(&name));
    buffer_free(&name);
    hit.holder = reporter->next_holder;
    hit.count = counts_at(reporter->counts, reporter->probes.items[at].counted.block);
    if (counts_for_function) {
        hit.kind = HIT_FUNCTION;
        ARRAY_PUSH(&reporter->lcov.hits, hit);
    }
    hit.kind = HIT_LINE;
    ARRAY_PUSH(&reporter->lcov.hits, hit);
    return hit;
}

/* False if none of the module's source is at hand. */
static bool add_source(reporter_t *reporter)
{
    size_t count_before = reporter->lcov.hits.count;
    source_places_t *lists =
        locator_find(&reporter->locator, reporter->sites.items, reporter->sites.count);
    for (size_t at = 0; at < reporter->sites.count; at++) {
        const probe_t *probe = &reporter->probes.items[at];
        reporter->next_holder += probe->is_entry;
        for (size_t i = 0; i < lists[at].count; i++) {
            const source_place_t *place = &lists[at].items[i];
            bool is_inlined = i + 1 < lists[at].count;
            hit_t hit = {.file = file_of(reporter, place), .line = place->line};
            if (hit.file == NO_INDEX) {
                continue;
            }
            hit = add_line(reporter, at, hit, place->function, is_inlined || probe->is_entry);
            if (probe->is_entry && !is_inlined) {
                note_if_idle(reporter, at, &hit, place);
            }
            if (!i) {
                add_ways(reporter, &probe->counted, hit);
            }
        }
    }
    source_places_free(lists, reporter->sites.count);
    return reporter->lcov.hits.count > count_before;
}

static bool add_listing(reporter_t *reporter, const char *path, problem_t *problem)
{
    buffer_t listing = {0};
    hit_t hit = {.file = name_set_add(&reporter->lcov.names, bytes_of_text(path))};
    for (size_t at = 0; at < reporter->sites.count; at++) {
        const probe_t *probe = &reporter->probes.items[at];
        reporter->next_holder += probe->is_entry;
        if (probe->counted.begins_block) {
            hit.line++;
            hit = add_line(reporter, at, hit, NULL, probe->is_entry);
            text_add_escaped(&listing, probe->is_entry
                                           ? reporter->lcov.names.names.items[hit.function]
                                           : bytes_of_text("    block"));
            buffer_format(&listing, " at %#x\n",
                          locator_file_offset(&reporter->locator, reporter->sites.items[at]));
        }
        if (probe->is_entry) {
            note_if_idle(reporter, at, &hit, NULL);
        }
        add_ways(reporter, &probe->counted, hit);
    }
    bool ok = os_write_file(path, buffer_bytes(&listing), 0, problem);
    buffer_free(&listing);
    return ok;
}

static bool add_module(reporter_t *reporter, const program_t *program,
                       const program_module_t *linked, const cache_t *cache, const char *listing,
                       problem_t *problem)
{
    locator_open(&reporter->locator, linked->module, linked->path, cache);
    list_probes(reporter, program, linked);
    bool has_source = add_source(reporter);
    reporter->has_source |= has_source;
    if (!has_source) {
        const problem_t *hindrance = &reporter->locator.hindrance;
        log_notice("%s%s", hindrance->status ? hindrance->text : linked->path,
                   hindrance->status ? "" : ": its source files are not at hand");
        log_notice("its blocks are listed in %s instead", listing);
    }
    bool ok = has_source || add_listing(reporter, listing, problem);
    locator_close(&reporter->locator);
    return ok;
}

static void print_tally(const char *things, coverage_tally_t tally)
{
    if (tally.found) {
        uint64_t thousandths = 1000 * tally.hit / tally.found; /* so that 100% means all */
        printf("  %-10s%5.1f%%  %" PRIu64 " of %" PRIu64 "\n", things, (double)thousandths / 10,
               tally.hit, tally.found);
    }
}

static int by_falling_size(const void *left, const void *right)
{
    const idle_function_t *one = left;
    const idle_function_t *other = right;
    return one->size != other->size ? (one->size < other->size) - (one->size > other->size)
                                    : strcmp(one->text, other->text);
}

static void print_summary(reporter_t *reporter, const design_t *design)
{
    const coverage_tally_t *tallies = reporter->lcov.tallies;
    puts("coverage:");
    print_tally("lines", reporter->has_source ? tallies[HIT_LINE] : (coverage_tally_t){0});
    print_tally("branches", tallies[HIT_BRANCH]);
    print_tally("functions", tallies[HIT_FUNCTION]);
    print_tally("blocks", counts_tally(reporter->counts, design));
    if (reporter->idle.count) {
        puts("the largest functions never entered:");
        qsort(reporter->idle.items, reporter->idle.count, sizeof(idle_function_t), by_falling_size);
    }
    for (size_t i = 0; i < reporter->idle.count && i < MOST_NAMED; i++) {
        printf("  %s, %zu bytes\n", reporter->idle.items[i].text, reporter->idle.items[i].size);
    }
}

bool coverage_report(const counts_t *counts, design_t *design, const cache_t *cache,
                     const char *path, problem_t *problem)
{
    reporter_t reporter = {.counts = counts};
    for (size_t i = 0; i < design->inputs.count; i++) {
        demangle_function_names(&design->inputs.items[i].module, cache);
    }
    char *folder = path_folder(path);
    char *real_folder = os_real_path(folder);
    bool ok = true;
    for (size_t guest = 0; guest < design->guests.count; guest++) {
        const program_t *program = &design->guests.items[guest].program;
        for (size_t i = 0; ok && i < program->modules.count; i++) {
            char *listing = alloc_format("%s/%s.%zu.txt", real_folder ? real_folder : folder,
                                         path_name(path), guest + i);
            ok =
                add_module(&reporter, program, &program->modules.items[i], cache, listing, problem);
            free(listing);
        }
    }
    buffer_t text = {0};
    lcov_write(&reporter.lcov, &text);
    ok = ok && os_write_file(path, buffer_bytes(&text), 0, problem);
    if (ok) {
        print_summary(&reporter, design);
    }
    for (size_t i = 0; i < reporter.idle.count; i++) {
        free(reporter.idle.items[i].text);
    }
    free(reporter.idle.items);
    free(reporter.sites.items);
    free(reporter.probes.items);
    free(reporter.real_files.items);
    name_set_free(&reporter.files);
    lcov_free(&reporter.lcov);
    buffer_free(&text);
    free(real_folder);
    free(folder);
    return ok;
}
