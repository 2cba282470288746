#include "commands/command.h"
#include "commands/standings/site.h"
#include "commands/tournament/merge.h"
#include "commands/tournament/recorded.h"

extern const command_t command_standings;

typedef struct {
    bool json;
    bool csv;
    site_options_t site;
} form_t;

static bool check_form(const form_t *form, problem_t *problem)
{
    const site_options_t *site = &form->site;
    if (form->json && form->csv) {
        return FAIL(problem, STATUS_BAD_INPUT, "choose one of --json and --csv");
    }
    if (site->folder ? !*site->folder : site->has_logs) {
        return FAIL(problem, STATUS_BAD_INPUT, "give --html the folder for the site");
    }
    return recorded_match_allows(&site->build, problem);
}

static bool rank(const strings_t *paths, const form_t *form, problem_t *problem)
{
    highlights_t highlights = {0};
    merge_observer_t observer = {highlights_see, &highlights};
    tally_t *tally = merge_results(paths, form->site.folder ? &observer : NULL, problem);
    if (tally) {
        buffer_t text = {0};
        (form->json ? tally_add_json : form->csv ? tally_add_csv : tally_add_table)(tally, &text);
        fputs(buffer_text(&text), stdout);
        fflush(stdout);
        buffer_free(&text);
    }
    bool ok =
        tally && (!form->site.folder || site_publish(&form->site, tally, &highlights, problem));
    highlights_free(&highlights);
    tally_free(tally);
    return ok;
}

static status_t run(int argc, char **argv)
{
    static const option_t options[] = {
        {"--json", NULL, "print JSON instead of a table", OPTION_FLAG, offsetof(form_t, json), 0,
         0},
        {"--csv", NULL, "print CSV, which is safe to open in a spreadsheet", OPTION_FLAG,
         offsetof(form_t, csv), 0, 0},
        {"--html", "FOLDER", "also write a web site, with matches to watch", OPTION_TEXT,
         offsetof(form_t, site.folder), 0, 0},
        {"--logs", NULL, "put the bots' logs of those matches in the site", OPTION_FLAG,
         offsetof(form_t, site.has_logs), 0, 0},
        {0},
    };
    form_t form = {0};
    option_t *build_table = recorded_match_build_options(&form.site.build);
    const option_group_t groups[] = {{options, &form}, {build_table, &form.site.build}};
    command_line_t line = {.groups = groups, .group_count = COUNT_OF(groups)};
    status_t status;
    problem_t problem;
    if (command_parse(&command_standings, &line, 1, argc, argv, &status) &&
        !(check_form(&form, &problem) && rank(&line.operands, &form, &problem))) {
        status = problem_report(&problem);
    }
    strings_free(&line.operands);
    build_options_free(&form.site.build);
    free(build_table);
    return status;
}

const command_t command_standings = {
    "standings", "RESULTS.jsonl... [--json | --csv] [--html FOLDER] [OPTIONS]",
    "Merge a tournament's results, and rank the entrants by mean score.", .run = run};
