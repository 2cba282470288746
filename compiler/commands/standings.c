#include "commands/command.h"
#include "commands/tournament/merge.h"

extern const command_t command_standings;

static bool rank(const strings_t *paths, bool wants_json, problem_t *problem)
{
    tally_t *tally = merge_results(paths, problem);
    if (!tally) {
        return false;
    }
    buffer_t text = {0};
    (wants_json ? tally_add_json : tally_add_table)(tally, &text);
    fputs(buffer_text(&text), stdout);
    buffer_free(&text);
    tally_free(tally);
    return true;
}

static status_t run(int argc, char **argv)
{
    static const option_t options[] = {
        {"--json", NULL, "print JSON instead of a table", OPTION_FLAG, 0, 0, 0},
        {0},
    };
    bool wants_json = false;
    command_line_t line = {.groups = &(option_group_t){options, &wants_json}, .group_count = 1};
    status_t status;
    problem_t problem;
    if (command_parse(&command_standings, &line, 1, argc, argv, &status) &&
        !rank(&line.operands, wants_json, &problem)) {
        status = problem_report(&problem);
    }
    strings_free(&line.operands);
    return status;
}

const command_t command_standings = {
    "standings", "RESULTS.jsonl... [--json]",
    "Merge a tournament's results, and rank the entrants by mean score.", .run = run};
