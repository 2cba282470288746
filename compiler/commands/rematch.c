#include "commands/tournament/rematch.h"

#include "base/os_program.h"
#include "base/text.h"
#include "commands/command.h"

extern const command_t command_rematch;

static bool rematch(const strings_t *operands, const build_options_t *build, const char *folder,
                    problem_t *problem)
{
    uint64_t number;
    if (operands->count != 2 || !text_to_u64(bytes_of_text(operands->items[1]), &number)) {
        return FAIL(problem, STATUS_BAD_INPUT, "give one results file and one match's number");
    }
    if (build->fuel.given || build->memory_limit.given) {
        return FAIL(problem, STATUS_BAD_INPUT, "--fuel and --max-memory come from the results");
    }
    recorded_match_t match = {.results_path = operands->items[0], .number = number};
    bool ok = recorded_match_find(&match, problem) && rematch_play(&match, build, folder, problem);
    recorded_match_free(&match);
    return ok;
}

static status_t run(int argc, char **argv)
{
    static const option_t options[] = {
        {"-o", "FOLDER", "where the replay and the logs go; by default, here", OPTION_TEXT, 0, 0,
         0},
        {0},
    };
    const char *folder = NULL;
    build_options_t build = {0};
    const option_group_t groups[] = {{options, &folder}, build_option_group(&build)};
    command_line_t line = {.groups = groups, .group_count = COUNT_OF(groups)};
    status_t status;
    problem_t problem;
    os_catch_stop_requests();
    if (command_parse(&command_rematch, &line, 2, argc, argv, &status) &&
        !rematch(&line.operands, &build, folder, &problem)) {
        status = problem_report(&problem);
    }
    strings_free(&line.operands);
    build_options_free(&build);
    return status;
}

const command_t command_rematch = {
    "rematch", "RESULTS.jsonl N [OPTIONS]",
    "Play a tournament's match N again, and write its replay and each bot's log.", .run = run};
