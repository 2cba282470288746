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
    recorded_match_t match = {.results_path = operands->items[0], .number = number};
    bool ok = recorded_match_allows(&options->build, problem) &&
              recorded_match_find(&match, problem) && rematch_play(&match, options, problem);
    recorded_match_free(&match);
    return ok;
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
    option_t *build_table = recorded_match_build_options(&options.build);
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
