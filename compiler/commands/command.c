#include "commands/command.h"

#include "base/os_files.h"
#include "base/path.h"
#include "command_list.h"
#include "game/build_options.h"

#define DECLARE(name) extern const command_t command_##name;
COMMAND_LIST(DECLARE)
#define ADDRESS(name) &command_##name,
const command_t *const all_commands[] = {COMMAND_LIST(ADDRESS) NULL};

bool command_parse(const command_t *command, command_line_t *line, size_t least_operands, int argc,
                   char **argv, status_t *status)
{
    problem_t problem;
    bool parsed = options_parse(line, argc, argv, &problem);
    if (line->wants_help) {
        printf("usage: cartc %s %s\n\n%s\n\n", command->name, command->usage, command->summary);
        options_print_help(line, stdout);
        *status = STATUS_OK;
        return false;
    }
    if (parsed && line->operands.count < least_operands) {
        parsed =
            FAIL(&problem, STATUS_BAD_INPUT, "usage: cartc %s %s", command->name, command->usage);
    }
    *status = parsed ? STATUS_OK : problem_report(&problem);
    return parsed;
}

void command_sort_operands(const command_line_t *line, strings_t *carts, strings_t *others)
{
    for (size_t i = 0; i < line->operands.count; i++) {
        const char *path = line->operands.items[i];
        bool is_cart = path_has_extension(path, "wasm") || path_has_extension(path, "wat");
        strings_add(is_cart ? carts : others, path);
    }
}

bool command_read_project(const command_line_t *line, project_file_t *project, problem_t *problem)
{
    const option_t *tables[COUNT_OF(all_commands) + 1] = {build_option_group(NULL).options};
    size_t count = 1;
    for (const command_t *const *command = all_commands; *command; command++) {
        tables[count] = (*command)->project_options;
        count += tables[count] != NULL;
    }
    return project_read(project, tables, problem) && project_fill_options(project, line, problem);
}

bool command_find_cart(const command_t *command, const command_line_t *line,
                       project_file_t *project, strings_t *files, problem_t *problem)
{
    if (files->count) {
        return true;
    }
    if (!os_file_info(PROJECT_FILE_NAME, NULL)) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "no .wasm or .wat file is named, and there is no " PROJECT_FILE_NAME
                    " here; usage: cartc %s %s",
                    command->name, command->usage);
    }
    if (!command_read_project(line, project, problem)) {
        return false;
    }
    project_add_values(project, "files", files);
    return files->count ||
           FAIL(problem, STATUS_BAD_INPUT,
                PROJECT_FILE_NAME " names no cart; add a line such as: files = game.wasm");
}
