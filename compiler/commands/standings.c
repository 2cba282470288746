#include "commands/command.h"
#include "commands/tournament/merge.h"

extern const command_t command_standings;

typedef struct {
    bool json;
    bool csv;
} form_t;

static bool rank(const strings_t *paths, form_t form, problem_t *problem)
{
    if (form.json && form.csv) {
        return FAIL(problem, STATUS_BAD_INPUT, "choose one of --json and --csv");
    }
    tally_t *tally = merge_results(paths, problem);
    if (!tally) {
        return false;
    }
    buffer_t text = {0};
    (form.json ? tally_add_json : form.csv ? tally_add_csv : tally_add_table)(tally, &text);
    fputs(buffer_text(&text), stdout);
    buffer_free(&text);
    tally_free(tally);
    return true;
}

static status_t run(int argc, char **argv)
{
    static const option_t options[] = {
        {"--json", NULL, "print JSON instead of a table", OPTION_FLAG, offsetof(form_t, json), 0,
         0},
        {"--csv", NULL, "print CSV, which is safe to open in a spreadsheet", OPTION_FLAG,
         offsetof(form_t, csv), 0, 0},
        {0},
    };
    form_t form = {0};
    command_line_t line = {.groups = &(option_group_t){options, &form}, .group_count = 1};
    status_t status;
    problem_t problem;
    if (command_parse(&command_standings, &line, 1, argc, argv, &status) &&
        !rank(&line.operands, form, &problem)) {
        status = problem_report(&problem);
    }
    strings_free(&line.operands);
    return status;
}

const command_t command_standings = {
    "standings", "RESULTS.jsonl... [--json | --csv]",
    "Merge a tournament's results, and rank the entrants by mean score.", .run = run};
