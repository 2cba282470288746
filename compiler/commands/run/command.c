#include "commands/command.h"
#include "base/os_program.h"
#include "commands/run/watch.h"

static status_t launch_once(const launch_request_t *request)
{
    problem_t problem;
    launch_t launch = {0};
    bool started =
        project_make(&request->project, &problem) && launch_prepare(&launch, request, &problem) &&
        launch_build(&launch, request, &problem) && launch_start(&launch, request, &problem);
    status_t status = started ? launch_finish(&launch) : problem_report(&problem);
    launch_discard(&launch);
    return status;
}

static status_t run(int argc, char **argv)
{
    launch_request_t request;
    status_t status;
    if (launch_request_read(&request, argc, argv, &status)) {
        os_catch_stop_requests();
        status = request.watches ? watch_and_launch(&request) : launch_once(&request);
    }
    launch_request_free(&request);
    return status;
}

const command_t command_run = {
    "run",
    "[FILE...] [--watch] [OPTIONS] [-- GAME OPTIONS]",
    "Build quickly, then play. The game's own options go after --.",
    run,
    launch_option_table,
};
