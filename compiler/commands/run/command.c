#include "commands/command.h"
#include "base/os_program.h"
#include "commands/run/watch.h"

extern const command_t command_run;

static const option_t option_table[] = {
    {"--watch", NULL, "rebuild and restart whenever an input changes, until Ctrl-C", OPTION_FLAG, 0,
     0, 0},
    {0},
};

static status_t launch_once(const launch_request_t *request)
{
    problem_t problem;
    launch_t launch = {0};
    bool started = launch_prepare(&launch, request, &problem) &&
                   launch_build(&launch, request, &problem) &&
                   launch_start(&launch, request, &problem);
    status_t status = started ? launch_finish(&launch) : problem_report(&problem);
    launch_discard(&launch);
    return status;
}

static void sort_operands(const command_line_t *line, launch_request_t *request)
{
    for (size_t i = 0; i < line->operands.count; i++) {
        bool is_input = i < line->operands_before_dashes;
        strings_add(is_input ? &request->build.inputs : &request->game_options,
                    line->operands.items[i]);
    }
}

static status_t run(int argc, char **argv)
{
    bool watches = false;
    launch_request_t request = {0};
    option_group_t groups[] = {{option_table, &watches}, build_option_group(&request.build)};
    command_line_t line = {.groups = groups,
                           .group_count = COUNT_OF(groups),
                           .advice = "the game's own options go after --"};
    status_t status;
    if (command_parse(&command_run, &line, 0, argc, argv, &status)) {
        problem_t problem;
        os_catch_stop_requests();
        sort_operands(&line, &request);
        if (!command_find_cart(&command_run, &line, &request.project, &request.build.inputs,
                               &problem) ||
            !launch_spares_sources(&request, &request.build.hosts, &problem)) {
            status = problem_report(&problem);
        } else if (watches) {
            watch_and_launch(&request);
        } else {
            status = launch_once(&request);
        }
    }
    strings_free(&request.game_options);
    build_options_free(&request.build);
    project_file_free(&request.project);
    strings_free(&line.operands);
    return status;
}

const command_t command_run = {
    "run",
    "[FILE...] [--watch] [OPTIONS] [-- GAME OPTIONS]",
    "Build quickly, then play. The game's own options go after --.",
    run,
    option_table,
};
