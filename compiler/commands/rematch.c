#include "commands/tournament/rematch.h"

#include "base/os_program.h"
#include "base/text.h"
#include "commands/command.h"

extern const command_t command_rematch;

static bool rematch(const strings_t *operands, const rematch_options_t *options, problem_t *problem)
{
    uint64_t number;
    if (operands->count != 2 || !text_to_u64(bytes_of_text(operands->items[1]), &number)) {
        return FAIL(problem, STATUS_BAD_INPUT, "give one results file and one match's number");
    }
    if (options->build.fuel.given || options->build.memory_limit.given) {
        return FAIL(problem, STATUS_BAD_INPUT, "--fuel and --max-memory come from the results");
    }
    recorded_match_t match = {.results_path = operands->items[0], .number = number};
    bool ok = recorded_match_find(&match, problem) && rematch_play(&match, options, problem);
    recorded_match_free(&match);
    return ok;
}

/* The other options of a build are taken too, but the match decides all that they could. */
static option_t *copy_with_less_help(const option_t *options)
{
    ARRAY_OF(option_t) copy = {0};
    for (; options->name; options++) {
        ARRAY_PUSH(&copy, *options);
        if (!text_lists_word("-O --cc --host", options->name)) {
            copy.items[copy.count - 1].help = NULL;
        }
    }
    ARRAY_PUSH(&copy, (option_t){0});
    return copy.items;
}

static status_t run(int argc, char **argv)
{
    static const option_t table[] = {
        {"--watch", NULL, "then show the match in a window", OPTION_FLAG,
         offsetof(rematch_options_t, watches), 0, 0},
        {"-o", "FOLDER", "where the replay and the logs go; by default, here", OPTION_TEXT,
         offsetof(rematch_options_t, folder), 0, 0},
        {0},
    };
    rematch_options_t options = {0};
    option_t *build_table = copy_with_less_help(build_option_group(&options.build).options);
    const option_group_t groups[] = {{table, &options}, {build_table, &options.build}};
    command_line_t line = {.groups = groups, .group_count = COUNT_OF(groups)};
    status_t status;
    problem_t problem;
    os_catch_stop_requests();
    if (command_parse(&command_rematch, &line, 2, argc, argv, &status) &&
        !rematch(&line.operands, &options, &problem)) {
        status = problem_report(&problem);
    }
    strings_free(&line.operands);
    build_options_free(&options.build);
    free(build_table);
    return status;
}

const command_t command_rematch = {
    "rematch", "RESULTS.jsonl N [--watch] [OPTIONS]",
    "Play a tournament's match N again, and write its replay and each bot's log.", .run = run};
