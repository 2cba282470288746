#include "commands/command.h"
#include "commands/inspect/inspect.h"

extern const command_t command_inspect;

static bool inspect(const strings_t *paths, bool as_script, problem_t *problem)
{
    if (paths->count > 1) {
        return FAIL(problem, STATUS_BAD_INPUT, "inspect takes one file");
    }
    container_t file;
    if (!container_open(&file, paths->items[0], problem)) {
        container_close(&file);
        return false;
    }
    return (as_script ? inspect_as_script : inspect_as_json)(&file, stdout, problem);
}

static status_t run(int argc, char **argv)
{
    static const option_t options[] = {
        {"--script", NULL, "print a replay's input as an input script", OPTION_FLAG, 0, 0, 0},
        {0},
    };
    bool as_script = false;
    command_line_t line = {.groups = &(option_group_t){options, &as_script}, .group_count = 1};
    status_t status;
    problem_t problem;
    if (command_parse(&command_inspect, &line, 1, argc, argv, &status) &&
        !inspect(&line.operands, as_script, &problem)) {
        status = problem_report(&problem);
    }
    strings_free(&line.operands);
    return status;
}

const command_t command_inspect = {
    "inspect",
    "FILE [--script]",
    "Print a replay, a snapshot or a saved game as JSON.",
    .run = run,
};
