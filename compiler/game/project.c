#include "game/project.h"

#include "base/os_files.h"
#include "base/text.h"
#include "system/process.h"

enum { PROJECT_FILE_LIMIT = 1 << 20 };

typedef ARRAY_OF(project_key_t) keys_t;

static const char *key_of(const option_t *option)
{
    return strncmp(option->name, "--", 2) ? NULL : option->name + 2;
}

static project_form_t form_of(const option_t *option)
{
    return option->kind != OPTION_LIST             ? PROJECT_TEXT
           : strcmp(option->name, "--target") != 0 ? PROJECT_PATHS
                                                   : PROJECT_NAMES;
}

static void add_key(keys_t *keys, project_key_t key)
{
    for (size_t i = 0; i < keys->count; i++) {
        if (!strcmp(keys->items[i].name, key.name)) {
            keys->items[i] = key.form == PROJECT_TEXT ? keys->items[i] : key;
            return;
        }
    }
    ARRAY_PUSH(keys, key);
}

bool project_read(project_file_t *project, const option_t *const *tables, problem_t *problem)
{
    keys_t keys = {0};
    add_key(&keys, (project_key_t){"files", PROJECT_PATHS});
    add_key(&keys, (project_key_t){"replays", PROJECT_PATHS});
    add_key(&keys, (project_key_t){"sources", PROJECT_PATHS});
    add_key(&keys, (project_key_t){"make", PROJECT_COMMAND});
    for (; *tables; tables++) {
        for (const option_t *option = *tables; option->name; option++) {
            const char *name = key_of(option);
            if (name) {
                add_key(&keys, (project_key_t){name, form_of(option)});
            }
        }
    }
    ARRAY_PUSH(&keys, (project_key_t){0});
    buffer_t text = {0};
    bool ok = os_read_file(PROJECT_FILE_NAME, PROJECT_FILE_LIMIT, &text, problem) &&
              project_file_parse(buffer_bytes(&text), keys.items, project, problem);
    buffer_free(&text);
    free(keys.items);
    return ok;
}

static bool is_one_of(const char *value, const char *words)
{
    bytes_t rest = bytes_of_text(words);
    for (bytes_t word; text_take_word(&rest, &word);) {
        if (word.size == strlen(value) && !strncasecmp(value, (const char *)word.data, word.size)) {
            return true;
        }
    }
    return false;
}

static bool fill(const option_t *option, void *field, const strings_t *values, problem_t *problem)
{
    if (option->kind == OPTION_FLAG) {
        *(bool *)field = is_one_of(values->items[0], "yes true on 1");
        return *(bool *)field || is_one_of(values->items[0], "no false off 0") ||
               FAIL(problem, STATUS_BAD_INPUT, "%s takes yes or no, not '%s'", key_of(option),
                    values->items[0]);
    }
    for (size_t i = 0; i < values->count; i++) {
        if (!options_store(option, field, values->items[i], problem)) {
            return false;
        }
    }
    return true;
}

bool project_fill_options(const project_file_t *project, const command_line_t *line,
                          problem_t *problem)
{
    for (size_t i = 0; i < line->group_count; i++) {
        for (const option_t *option = line->groups[i].options; option->name; option++) {
            const project_setting_t *setting =
                key_of(option) ? project_file_find(project, key_of(option)) : NULL;
            void *field = (char *)line->groups[i].fields + option->offset;
            if (setting && setting->form == form_of(option) && !options_is_set(option, field) &&
                !fill(option, field, &setting->values, problem)) {
                problem_add_context(problem, PROJECT_FILE_NAME ":%u", setting->line);
                return false;
            }
        }
    }
    return true;
}

void project_add_values(const project_file_t *project, const char *key, strings_t *values)
{
    const project_setting_t *setting = project_file_find(project, key);
    if (setting) {
        strings_add_all(values, &setting->values);
    }
}

bool project_make(const project_file_t *project, problem_t *problem)
{
    const project_setting_t *make = project_file_find(project, "make");
    if (!make) {
        return true;
    }
    const char *name = make->values.items[0];
    char *program = os_find_program(name);
    if (!program) {
        return FAIL(problem, STATUS_SYSTEM, PROJECT_FILE_NAME ":%u: the program '%s' was not found",
                    make->line, name);
    }
    /* A Makefile can then call this very cartc, wherever it is. */
    char *own_path = os_executable_path();
    setenv("CARTC", own_path ? own_path : "cartc", true);
    free(own_path);
    os_command_t command = {.program = program, .argv = make->values.items};
    os_result_t result;
    bool ok = os_run(&command, &result, problem);
    fputs(buffer_text(&result.output), stderr);
    fputs(buffer_text(&result.errors), stderr);
    ok = ok &&
         (!result.exit_status ||
          FAIL(problem, STATUS_BAD_INPUT,
               PROJECT_FILE_NAME ":%u: %s failed, so the cart was not rebuilt", make->line, name));
    os_result_free(&result);
    free(program);
    return ok;
}
