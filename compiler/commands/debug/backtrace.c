#include "commands/debug/backtrace.h"

#include "base/os_files.h"
#include "base/text.h"
#include "wasm/debug/demangle.h"

enum {
    LONGEST_CYCLE = 16,
    FEWEST_FOLDED = 3,
    MOST_INNER_ROWS = 30,
    MOST_OUTER_ROWS = 10,
    LONGEST_TEXT = 200
};

/* A call; or, with a count, those that are not shown. */
typedef struct {
    trace_call_t call;
    size_t hidden_count;
    size_t cycle; /* if not 0, they repeat that many rows above */
    size_t input;
    source_places_t places;
} row_t;

typedef ARRAY_OF(row_t) rows_t;

/* How many calls after the first `cycle` at `start` go on repeating them, in whole cycles. */
static size_t count_repeats(const trace_record_t *record, size_t start, size_t cycle)
{
    const uint8_t *calls = record->calls.data + start * sizeof(trace_call_t);
    size_t size = cycle * sizeof(trace_call_t);
    size_t count = 0;
    while (start + count + 2 * cycle <= backtrace_length(record) &&
           !memcmp(calls, calls + size + count * sizeof(trace_call_t), size)) {
        count += cycle;
    }
    return count;
}

static rows_t fold_cycles(const trace_record_t *record)
{
    rows_t rows = {0};
    for (size_t at = 0; at < backtrace_length(record);) {
        row_t fold = {0};
        for (size_t cycle = 1; cycle <= LONGEST_CYCLE; cycle++) {
            size_t count = count_repeats(record, at, cycle);
            if (count >= FEWEST_FOLDED * cycle && count > fold.hidden_count + cycle) {
                fold = (row_t){.hidden_count = count, .cycle = cycle};
            }
        }
        for (size_t left = fold.cycle ? fold.cycle : 1; left; left--) {
            ARRAY_PUSH(&rows, (row_t){.call = backtrace_call(record, at++)});
        }
        if (fold.cycle) {
            ARRAY_PUSH(&rows, fold);
            at += fold.hidden_count;
        }
    }
    return rows;
}

/* For recursion that follows no pattern. The outer part starts at a call. */
static void fold_middle(rows_t *rows)
{
    if (rows->count <= MOST_INNER_ROWS + MOST_OUTER_ROWS + LONGEST_CYCLE) {
        return;
    }
    row_t fold = {0};
    size_t outer = rows->count - MOST_OUTER_ROWS;
    for (size_t i = outer; i < rows->count; i++) {
        outer = rows->items[i].cycle > i - outer ? i + 1 : outer;
    }
    for (size_t i = MOST_INNER_ROWS; i < outer; i++) {
        fold.hidden_count += rows->items[i].hidden_count ? rows->items[i].hidden_count : 1;
    }
    rows->items[MOST_INNER_ROWS] = fold;
    memmove(rows->items + MOST_INNER_ROWS + 1, rows->items + outer,
            (rows->count - outer) * sizeof(row_t));
    rows->count -= outer - MOST_INNER_ROWS - 1;
}

static code_site_t site_of(const program_t *program, trace_call_t call)
{
    return (code_site_t){program->functions.items[call.function].index, call.site};
}

/* Asks once for all the rows that are in one input. False if there are none. */
static bool locate(locator_t *locator, input_t *input, const program_t *program, rows_t *rows,
                   size_t number, const cache_t *cache)
{
    ARRAY_OF(code_site_t) sites = {0};
    ARRAY_OF(row_t *) owners = {0};
    for (row_t *row = rows->items; row < rows->items + rows->count; row++) {
        if (!row->hidden_count &&
            program->modules.items[program->functions.items[row->call.function].module].module ==
                &input->module) {
            row->input = number;
            ARRAY_PUSH(&sites, site_of(program, row->call));
            ARRAY_PUSH(&owners, row);
        }
    }
    if (!sites.count) {
        return false;
    }
    if (!locator->module) {
        demangle_function_names(&input->module, cache);
        locator_open(locator, &input->module, input->path, cache);
    }
    source_places_t *lists = locator_find(locator, sites.items, sites.count);
    for (size_t i = 0; i < owners.count; i++) {
        owners.items[i]->places = lists[i];
    }
    free(lists);
    free(owners.items);
    free(sites.items);
    return true;
}

static void add_text(buffer_t *line, bytes_t text)
{
    text_add_escaped(line,
                     (bytes_t){text.data, text.size < LONGEST_TEXT ? text.size : LONGEST_TEXT});
    buffer_add_text(line, text.size > LONGEST_TEXT ? "..." : "");
}

/* From the current folder, if it is below that. */
static void add_path(buffer_t *line, const char *path)
{
    char *here = os_real_path(".");
    size_t size = here ? strlen(here) : 0;
    path += size > 1 && !strncmp(path, here, size) && path[size] == '/' ? size + 1 : 0;
    text_add_escaped(line, bytes_of_text(path + (strncmp(path, "./", 2) ? 0 : 2)));
    free(here);
}

static void add_place(const locator_t *locator, const char *path, code_site_t site,
                      const source_place_t *place, bool is_inlined, strings_t *lines)
{
    buffer_t line = {0};
    bytes_t name = place->function ? bytes_of_text(place->function)
                                   : module_function_name(locator->module, site.function);
    buffer_format(&line, name.size ? "  " : "  function %u", site.function);
    add_text(&line, name);
    buffer_add_text(&line, " at ");
    add_path(&line, place->line ? place->file : path);
    if (place->line) {
        buffer_format(&line, place->column ? ":%u:%u" : ":%u", place->line, place->column);
    } else {
        buffer_format(&line, "+%#x", locator_file_offset(locator, site));
    }
    strings_add_format(lines, "%s%s", buffer_text(&line), is_inlined ? " (inlined)" : "");
    buffer_t source = {0};
    if (place->line) {
        locator_add_source_line(locator, place, &source);
    }
    if (source.size) {
        buffer_set(&line, bytes_of_text("      "));
        for (size_t i = 0; i < source.size; i++) {
            source.data[i] = source.data[i] == '\t' ? ' ' : source.data[i];
        }
        add_text(&line, buffer_bytes(&source));
        strings_add(lines, buffer_text(&line));
    }
    buffer_free(&source);
    buffer_free(&line);
}

static void add_row(const backtracer_t *backtracer, const design_t *design,
                    const program_t *program, const row_t *row, strings_t *lines)
{
    if (row->cycle == 1) {
        strings_add_format(lines, "  ... that call %zu more times", row->hidden_count);
    } else if (row->cycle) {
        strings_add_format(lines, "  ... those %zu calls %zu more times", row->cycle,
                           row->hidden_count / row->cycle);
    } else if (row->hidden_count) {
        strings_add_format(lines, "  ... %zu more calls", row->hidden_count);
    }
    size_t count = row->hidden_count ? 0 : row->places.count ? row->places.count : 1;
    for (size_t i = 0; i < count; i++) {
        add_place(&backtracer->locators[row->input], design->inputs.items[row->input].path,
                  site_of(program, row->call),
                  row->places.count ? &row->places.items[i] : &(source_place_t){0}, i + 1 < count,
                  lines);
    }
}

void backtrace_add_lines(backtracer_t *backtracer, design_t *design, const trace_record_t *record,
                         const cache_t *cache, strings_t *lines)
{
    if (!backtracer->locators) {
        *backtracer = (backtracer_t){alloc_zeroed(design->inputs.count, sizeof(locator_t)),
                                     design->inputs.count};
    }
    const program_t *program = &design->guests.items[record->guest].program;
    rows_t rows = fold_cycles(record);
    fold_middle(&rows);
    strings_t notes = {0};
    for (size_t i = 0; i < design->inputs.count; i++) {
        locator_t *locator = &backtracer->locators[i];
        bool is_first_use = !locator->module;
        if (locate(locator, &design->inputs.items[i], program, &rows, i, cache) && is_first_use &&
            locator->hindrance.status) {
            buffer_t note = {0};
            text_add_escaped(&note, bytes_of_text(locator->hindrance.text));
            strings_add(&notes, buffer_text(&note));
            buffer_free(&note);
        }
    }
    for (size_t i = 0; i < rows.count; i++) {
        add_row(backtracer, design, program, &rows.items[i], lines);
        free(rows.items[i].places.items);
    }
    strings_add_all(lines, &notes);
    strings_free(&notes);
    free(rows.items);
}

void backtracer_free(backtracer_t *backtracer)
{
    for (size_t i = 0; i < backtracer->count; i++) {
        locator_close(&backtracer->locators[i]);
    }
    free(backtracer->locators);
    *backtracer = (backtracer_t){0};
}
