#include "base/text.h"
#include "game/check/checker.h"

item_kind_t checker_export_kind(const api_member_t *member)
{
    switch (member->kind) {
    case API_MEMBER_EXPORT:
        return ITEM_FUNCTION;
    case API_MEMBER_EXPORT_GLOBAL:
        return ITEM_GLOBAL;
    case API_MEMBER_EXPORT_MEMORY:
        return ITEM_MEMORY;
    default:
        return ITEM_KIND_COUNT;
    }
}

static void bind_signature(const console_t *console, const api_member_t *member, signature_t found,
                           program_export_t *bound, buffer_t *mistake)
{
    api_signature_t declared = api_signature(member);
    bound->takes_values = !strcmp(found.parameters, declared.parameters);
    bound->gives_values = !strcmp(found.results, declared.results);
    /* A result that nothing reads is harmless, but seats are held to their engine's validator. */
    bool is_harmless = bound->takes_values && !declared.results[0] && !console->seats;
    if (!console->links_by_name && !is_harmless) {
        checker_compare(found, member, mistake);
    }
}

static void bind_export(checker_t *checker, const api_member_t *member, uint32_t module_number,
                        const export_t *export)
{
    const program_module_t *linked = &checker->program->modules.items[module_number];
    const module_t *module = linked->module;
    item_kind_t kind = checker_export_kind(member);
    program_export_t bound = {member->name, module_number, kind,
                              .number = linked->numbers[export->kind][export->index]};
    buffer_t mistake = {0};
    if (export->kind != kind) {
        buffer_format(&mistake, "is a %s, but should be a %s", item_kind_name(export->kind),
                      item_kind_name(kind));
    } else if (kind == ITEM_FUNCTION) {
        bind_signature(checker->rules->console, member,
                       module_function_signature(module, export->index), &bound, &mistake);
    } else if (kind == ITEM_GLOBAL && module->items[kind].items[export->index].type.letter != 'i') {
        buffer_format(
            &mistake, "is %s, but should be i32",
            type_name(&module->types, module->items[kind].items[export->index].type).text);
    }
    if (mistake.size) {
        checker_report(checker, linked->path, "export %s %s", member->name, buffer_text(&mistake));
    } else if (kind != ITEM_MEMORY) {
        ARRAY_PUSH(&checker->program->exports, bound);
    }
    buffer_free(&mistake);
}

char *checker_nearest_export(const module_t *module, bytes_t name)
{
    enum { MOST_COMPARED = 10000 };
    const name_set_t *names = &module->export_names;
    nearest_t nearest = {.typed = name};
    for (size_t i = 0; i < names->names.count && i < MOST_COMPARED; i++) {
        nearest_offer(&nearest, names->names.items[i]);
    }
    buffer_t escaped = {0};
    if (nearest_is_close(&nearest)) {
        text_add_escaped(&escaped, nearest.best);
    }
    return (char *)escaped.data;
}

static void report_missing(checker_t *checker, const api_member_t *member)
{
    const program_module_t *last =
        &checker->program->modules.items[checker->program->modules.count - 1];
    buffer_t detail = {0};
    if (member->kind == API_MEMBER_EXPORT) {
        api_signature_t letters = api_signature(member);
        signature_describe((signature_t){letters.parameters, letters.results}, &detail);
    }
    char *nearest = checker_nearest_export(last->module, bytes_of_text(member->name));
    if (nearest) {
        buffer_format(&detail, "; it exports %s", nearest);
    }
    free(nearest);
    checker_report(checker, last->path, "missing export: the %s console needs a %s named %s%s",
                   checker->rules->console->name, item_kind_name(checker_export_kind(member)),
                   member->name, buffer_text(&detail));
    buffer_free(&detail);
}

/* The console gets the last module's, so a library may use the same name for its own ends. */
static void bind_member(checker_t *checker, const api_member_t *member)
{
    for (uint32_t i = (uint32_t)checker->program->modules.count; i-- > 0;) {
        const export_t *export =
            module_export(checker->program->modules.items[i].module, bytes_of_text(member->name));
        if (export) {
            bind_export(checker, member, i, export);
            return;
        }
    }
    if (member->is_required) {
        report_missing(checker, member);
    }
}

/* What toolchains export to set a module up. Any signature will do. */
static void bind_initialiser(checker_t *checker, const char *name)
{
    program_t *program = checker->program;
    for (uint32_t i = 0; i < program->modules.count; i++) {
        const program_module_t *linked = &program->modules.items[i];
        const export_t *export = module_export(linked->module, bytes_of_text(name));
        if (export && export->kind == ITEM_FUNCTION) {
            uint32_t function = linked->numbers[ITEM_FUNCTION][export->index];
            ARRAY_PUSH(&program->exports,
                       (program_export_t){name, i, ITEM_FUNCTION, function, false, false});
        }
    }
}

void checker_bind_exports(checker_t *checker)
{
    const api_class_t *api = checker->rules->console->api;
    for (const api_member_t *member = api->members; member->kind != API_MEMBER_END; member++) {
        if (checker_export_kind(member) != ITEM_KIND_COUNT) {
            bind_member(checker, member);
        }
    }
    bind_initialiser(checker, "_initialize");
    bind_initialiser(checker, "_start");
}
