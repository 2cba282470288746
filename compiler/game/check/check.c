#include "game/check/checker.h"
#include "game/whole_program.h"

enum { MOST_MISTAKES = 100, MOST_MEMORIES = 1000 /* each reserves 8 GiB of addresses */ };

bool checker_has_room(const checker_t *checker)
{
    return checker->findings->mistakes.count < MOST_MISTAKES;
}

void checker_report(checker_t *checker, const char *path, const char *format, ...)
{
    checker->findings->mistake_count++;
    if (!checker_has_room(checker)) {
        return;
    }
    buffer_t line = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&line, format, arguments);
    va_end(arguments);
    strings_add_format(&checker->findings->mistakes, "%s: %s", path, buffer_text(&line));
    buffer_free(&line);
}

void checker_warn(checker_t *checker, const char *path, bytes_t warning)
{
    uint32_t number = name_set_add(&checker->warnings, warning);
    if (number == checker->warned_paths.count) {
        ARRAY_PUSH(&checker->warned_paths, (buffer_t){0});
    }
    buffer_t *paths = &checker->warned_paths.items[number];
    buffer_format(paths, "%s%s", paths->size ? ", " : "", path);
}

static void finish_warnings(checker_t *checker)
{
    for (uint32_t i = 0; i < checker->warned_paths.count; i++) {
        buffer_t *paths = &checker->warned_paths.items[i];
        strings_add_format(&checker->findings->warnings, "%s: warning: %s", buffer_text(paths),
                           name_set_text(&checker->warnings, i));
        buffer_free(paths);
    }
    free(checker->warned_paths.items);
    name_set_free(&checker->warnings);
}

void checker_compare(signature_t found, const api_member_t *declared, buffer_t *mistake)
{
    api_signature_t letters = api_signature(declared);
    signature_t right = {letters.parameters, letters.results};
    if (signature_equal(found, right)) {
        return;
    }
    buffer_add_text(mistake, "is ");
    signature_describe(found, mistake);
    buffer_add_text(mistake, ", but should be ");
    signature_describe(right, mistake);
}

const api_member_t *checker_find_member(const api_class_t *owner, api_member_kind_t kind,
                                        bytes_t name)
{
    for (const api_member_t *member = owner->members; member->kind != API_MEMBER_END; member++) {
        if (member->kind == kind && bytes_equal_text(name, member->name)) {
            return member;
        }
    }
    return NULL;
}

static void check_initial_sizes(checker_t *checker)
{
    const program_t *program = checker->program;
    uint64_t bytes = program->has_heap ? program->objects.size - HEAP_FIRST_OBJECT : 0;
    size_t culprit = program->modules.count - 1;
    for (size_t i = 0; i < program->memories.count && bytes <= checker->rules->memory_limit; i++) {
        bytes += program->memories.items[i].limits.initial * GUEST_PAGE_SIZE;
        culprit = program->memories.items[i].module;
    }
    if (bytes > checker->rules->memory_limit) {
        checker_report(checker, program->modules.items[culprit].path,
                       "it starts with %.6g MiB of memory, over the limit of %.6g MiB; "
                       "raise that with --max-memory",
                       (double)bytes / (1 << 20), (double)checker->rules->memory_limit / (1 << 20));
    }
    uint64_t elements = 0;
    for (size_t i = 0; i < program->tables.count; i++) {
        const program_storage_t *table = &program->tables.items[i];
        elements += table->limits.initial;
        if (elements > GUEST_TABLE_LIMIT) {
            checker_report(checker, program->modules.items[table->module].path,
                           "its tables start with %llu elements, over the limit of %d",
                           (unsigned long long)elements, GUEST_TABLE_LIMIT);
            break;
        }
    }
}

static void check_whole_program(checker_t *checker)
{
    const program_t *program = checker->program;
    const char *path = program->modules.items[program->modules.count - 1].path;
    if (program->memories.count > MOST_MEMORIES) {
        checker_report(checker, path, "the modules have %zu memories, over the limit of %d",
                       program->memories.count, MOST_MEMORIES);
    }
    if (program->has_too_many_objects) {
        checker_report(checker, path,
                       "its constant expressions make objects that are over the limit of %d MiB",
                       CONSTANT_OBJECTS_LIMIT >> 20);
    }
}

void check_guest(const check_rules_t *rules, const input_t *const *inputs, size_t count,
                 program_t *program, findings_t *findings)
{
    checker_t checker = {.rules = rules, .program = program, .findings = findings};
    size_t earlier_mistakes = findings->mistake_count;
    uint32_t pages = rules->console->memory_pages;
    if (pages) {
        ARRAY_PUSH(&program->memories, (program_storage_t){.limits = {pages, pages, true}});
    }
    for (size_t i = 0; i < count; i++) {
        program_begin_module(program, &inputs[i]->module, inputs[i]->path);
        checker_bind_imports(&checker);
        program_finish_module(program);
    }
    checker_bind_exports(&checker);
    if (findings->mistake_count == earlier_mistakes) {
        whole_program_survey(program);
        checker_warn_of_idle_exports(&checker);
    }
    check_initial_sizes(&checker);
    check_whole_program(&checker);
    finish_warnings(&checker);
}

void findings_free(findings_t *findings)
{
    strings_free(&findings->mistakes);
    strings_free(&findings->warnings);
}
