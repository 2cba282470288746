/* Exports that look meant for the console, but that nothing will ever call. */
#include <stdio.h>

#include "base/text.h"
#include "game/check/checker.h"
#include "wasm/code.h"

/* A cart may export thousands of names, of which a few warnings say enough. */
enum { MOST_WARNINGS = 8 };

typedef struct {
    checker_t *checker;
    bool *is_used; /* by function; NULL until it is needed, since that decodes all the code */
    size_t warning_count;
} search_t;

static void note_uses_in_code(bool *is_used, const program_module_t *linked)
{
    const module_t *module = linked->module;
    code_t code = {0};
    for (uint32_t function = module->import_counts[ITEM_FUNCTION];
         function < module->items[ITEM_FUNCTION].count; function++) {
        code_decode_valid(&code, module, function);
        for (size_t i = 0; i < code.instructions.count; i++) {
            const instruction_t *step = &code.instructions.items[i];
            if (step->op == OP_CALL || step->op == OP_RETURN_CALL || step->op == OP_REF_FUNC) {
                is_used[linked->numbers[ITEM_FUNCTION][step->index]] = true;
            }
        }
    }
    code_free(&code);
    if (module->start != NO_INDEX) {
        is_used[linked->numbers[ITEM_FUNCTION][module->start]] = true;
    }
}

static bool *find_used_functions(const program_t *program)
{
    bool *is_used = alloc_zeroed(program->functions.count, sizeof *is_used);
    for (size_t i = 0; i < program->modules.count; i++) {
        note_uses_in_code(is_used, &program->modules.items[i]);
    }
    for (size_t i = 0; i < program->segments.count; i++) {
        const program_segment_t *segment = &program->segments.items[i];
        for (size_t j = 0; segment->holds_functions && j < segment->count; j++) {
            if (segment->references[j]) {
                is_used[segment->references[j] - reference_to(0)] = true;
            }
        }
    }
    for (size_t i = 0; i < program->exports.count; i++) {
        if (program->exports.items[i].kind == ITEM_FUNCTION) {
            is_used[program->exports.items[i].number] = true;
        }
    }
    return is_used;
}

static bool is_bound(const program_t *program, const api_member_t *member)
{
    for (size_t i = 0; i < program->exports.count; i++) {
        if (!strcmp(program->exports.items[i].name, member->name)) {
            return true;
        }
    }
    return false;
}

/* One wrong letter, as in "udpate"; or what C++ makes of the name, as in "_Z6updatev". */
static bool is_slip_for(bytes_t name, const char *wanted)
{
    nearest_t nearest = {.typed = name};
    nearest_offer(&nearest, bytes_of_text(wanted));
    char mangled[80];
    size_t size = (size_t)snprintf(mangled, sizeof mangled, "_Z%zu%.64s", strlen(wanted), wanted);
    return nearest.distance <= 1 || (name.size > size && !memcmp(name.data, mangled, size));
}

/* Appends what to do about an export of that name, if it looks like a mistake. */
static void add_advice(const checker_t *checker, bytes_t name, buffer_t *advice)
{
    const console_t *console = checker->rules->console;
    for (const api_member_t *member = console->api->members; member->kind != API_MEMBER_END;
         member++) {
        if (member->kind == API_MEMBER_EXPORT && !is_bound(checker->program, member) &&
            is_slip_for(name, member->name)) {
            buffer_format(advice, "did you mean %s?", member->name);
            return;
        }
    }
    if (text_is_word(name, "draw") && console->frame_export) {
        buffer_format(advice, "the %s console has no draw, so call it from %s", console->name,
                      console->frame_export);
    }
}

static bool is_used(search_t *search, uint32_t function)
{
    if (!search->is_used) {
        search->is_used = find_used_functions(search->checker->program);
    }
    return search->is_used[function];
}

static void review_export(search_t *search, const program_module_t *linked, bytes_t name,
                          uint32_t index)
{
    buffer_t advice = {0};
    add_advice(search->checker, name, &advice);
    if (advice.size && !is_used(search, linked->numbers[ITEM_FUNCTION][index])) {
        buffer_t warning = {0};
        buffer_add_text(&warning, "export ");
        text_add_escaped(&warning, name);
        buffer_format(&warning, " is never called; %s", buffer_text(&advice));
        checker_warn(search->checker, linked->path, buffer_bytes(&warning));
        buffer_free(&warning);
        search->warning_count++;
    }
    buffer_free(&advice);
}

void checker_warn_of_idle_exports(checker_t *checker)
{
    search_t search = {.checker = checker};
    for (size_t i = 0; i < checker->program->modules.count; i++) {
        const program_module_t *linked = &checker->program->modules.items[i];
        const module_t *module = linked->module;
        for (size_t j = 0; j < module->exports.count && search.warning_count < MOST_WARNINGS; j++) {
            if (module->exports.items[j].kind == ITEM_FUNCTION) {
                review_export(&search, linked, module->export_names.names.items[j],
                              module->exports.items[j].index);
            }
        }
    }
    free(search.is_used);
}
