#include "base/text.h"
#include "commands/command.h"
#include "pipeline.h"

static bool check(const build_options_t *options, problem_t *problem)
{
    cache_t *cache = cache_open(problem);
    if (!cache) {
        return false;
    }
    const console_t *console;
    bool fits = pipeline_check(options, cache, &console, problem);
    cache_close(cache);
    for (size_t i = 0; fits && i < options->inputs.count; i++) {
        buffer_t path = {0};
        text_add_escaped(&path, bytes_of_text(options->inputs.items[i]));
        printf("%s: fits the %s console\n", buffer_text(&path), console->name);
        buffer_free(&path);
    }
    return fits;
}

extern const command_t command_check;

static status_t run(int argc, char **argv)
{
    build_options_t options = {0};
    project_file_t project = {0};
    const option_group_t groups[] = {build_option_group(&options)};
    command_line_t line = {.groups = groups, .group_count = COUNT_OF(groups)};
    status_t status;
    bool is_parsed = command_parse(&command_check, &line, 0, argc, argv, &status);
    options.inputs = line.operands;
    problem_t problem;
    if (is_parsed &&
        !(command_find_cart(&command_check, &line, &project, &options.inputs, &problem) &&
          project_make(&project, &problem) && check(&options, &problem))) {
        status = problem_report(&problem);
    }
    build_options_free(&options);
    project_file_free(&project);
    return status;
}

const command_t command_check = {
    "check", "[FILE...] [OPTIONS]",
    "Say which console a cart is for, and every import or export that does not fit it.",
    .run = run};
