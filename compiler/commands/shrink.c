#include "base/log.h"
#include "base/os_files.h"
#include "base/os_program.h"
#include "commands/command.h"
#include "commands/explore/finding.h"
#include "system/outputs.h"

enum { DEFAULT_SECONDS = 60 };

extern const command_t command_shrink;

typedef struct {
    workshop_t workshop;
    const char *output;
    number_option_t seconds;
    strings_t replays;
} request_t;

static const option_t options[] = {
    {"-o", "REPLAY", "where to write the result", OPTION_TEXT, offsetof(request_t, output), 0, 0},
    {"--seconds", "N", "the longest that it may try; 60 by default", OPTION_NUMBER,
     offsetof(request_t, seconds), 1, 1000000},
    {0},
};

static bool prepare(request_t *request, const command_line_t *line, problem_t *problem)
{
    workshop_t *workshop = &request->workshop;
    command_sort_operands(line, &workshop->build.inputs, &request->replays);
    if (request->replays.count != 1 || !request->output) {
        return FAIL(problem, STATUS_BAD_INPUT, "name one replay, and -o; usage: cartc shrink %s",
                    command_shrink.usage);
    }
    return command_find_cart(&command_shrink, line, &workshop->project, &workshop->build.inputs,
                             problem) &&
           os_check_destination(request->output, problem) &&
           build_options_allow_output(&workshop->build, request->output, problem) &&
           output_spares_all(request->output, &request->replays, problem) &&
           output_spares_all(request->output, &workshop->checks, problem) &&
           output_spares(request->output, PROJECT_FILE_NAME, problem) &&
           workshop_open(workshop, problem) &&
           output_spares_all(request->output, &workshop->ordinary.design.hosts.sources, problem);
}

static bool shrink(request_t *request, problem_t *problem)
{
    workshop_t *workshop = &request->workshop;
    const char *replay = request->replays.items[0];
    finding_t finding;
    strings_t argv = finding_begin(&finding, workshop, replay, 0);
    strings_add_format(&argv, "--seconds=%d",
                       request->seconds.given ? (int)request->seconds.value : DEFAULT_SECONDS);
    os_result_t *result = workshop_run_all(&argv, 1, 1);
    os_forget_stop_request(); /* the shrinker has left the best that it had */
    bool ok = finding_read(&finding, workshop, result, problem) &&
              (finding.report.kind.size ||
               FAIL(problem, STATUS_BAD_INPUT, "%s: it does not trap or hang%s", replay,
                    workshop->checks.count ? ", or fail an `always` check"
                                           : "; for a failed check, give --checks FILE")) &&
              finding_confirm(&finding, workshop, request->output, NULL, problem);
    os_result_free(result);
    free(result);
    finding_free(&finding);
    return ok;
}

static status_t run(int argc, char **argv)
{
    request_t request = {0};
    option_group_t groups[] = {{options, &request},
                               {workshop_options, &request.workshop},
                               build_option_group(&request.workshop.build)};
    command_line_t line = {groups, .group_count = COUNT_OF(groups)};
    status_t status;
    if (command_parse(&command_shrink, &line, 0, argc, argv, &status)) {
        os_catch_stop_requests();
        problem_t problem;
        status = prepare(&request, &line, &problem) && shrink(&request, &problem)
                     ? STATUS_OK
                     : problem_report(&problem);
    }
    strings_free(&line.operands);
    strings_free(&request.replays);
    workshop_free(&request.workshop);
    return status;
}

const command_t command_shrink = {
    "shrink",
    "[FILE...] REPLAY -o REPLAY [OPTIONS]",
    "Make a failing replay shorter, with fewer presses and the same failure.",
    run,
    NULL,
};
