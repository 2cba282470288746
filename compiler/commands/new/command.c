#include "commands/command.h"
#include "base/log.h"
#include "commands/new/starter.h"
#include "hosts/console_registry.h"

extern const command_t command_new;

typedef struct {
    const char *console;
    const char *language;
} new_options_t;

static const option_t option_table[] = {
    {"--console", "NAME", "the console", OPTION_TEXT, offsetof(new_options_t, console), 0, 0},
    {"--lang", "LANG", "c (the default), rust, zig, assemblyscript or go", OPTION_TEXT,
     offsetof(new_options_t, language), 0, 0},
    {0},
};

static bool create(const strings_t *operands, const new_options_t *options, problem_t *problem)
{
    if (operands->count != 1 || !*operands->items[0] || !options->console) {
        return FAIL(problem, STATUS_BAD_INPUT, "usage: cartc new %s", command_new.usage);
    }
    const console_t *console = console_named(options->console, problem);
    const sdk_language_t *language =
        console ? sdk_language_named(options->language ? options->language : "c", problem) : NULL;
    if (!language || !starter_write(operands->items[0], console, language, problem)) {
        return false;
    }
    log_notice("wrote a game for %s to %s; in that folder, try `cartc run` and `cartc test`",
               console->name, operands->items[0]);
    return true;
}

static status_t run(int argc, char **argv)
{
    new_options_t options = {0};
    option_group_t group = {option_table, &options};
    command_line_t line = {.groups = &group, .group_count = 1};
    status_t status;
    if (command_parse(&command_new, &line, 1, argc, argv, &status)) {
        problem_t problem;
        status = create(&line.operands, &options, &problem) ? STATUS_OK : problem_report(&problem);
    }
    strings_free(&line.operands);
    return status;
}

const command_t command_new = {
    "new",
    "FOLDER --console NAME [--lang LANG]",
    "Start a game from a small working one.",
    .run = run,
};
