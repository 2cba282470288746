#include "commands/run/request.h"

#include "commands/command.h"

extern const command_t command_run;

const option_t launch_option_table[] = {
    {"--watch", NULL, "rebuild whenever a file changes, and go on from the same moment of play",
     OPTION_FLAG, offsetof(launch_request_t, watches), 0, 0},
    {0},
};

bool launch_spares_sources(const launch_request_t *request, const strings_t *host_sources,
                           problem_t *problem)
{
    build_options_t sources = request->build;
    sources.hosts = *host_sources;
    sources.profiles = (strings_t){0}; /* replays, which the game may well play */
    for (size_t i = 0; i < request->game_options.count; i++) {
        const char *argument = request->game_options.items[i];
        const char *equals = argument[0] == '-' ? strchr(argument, '=') : NULL;
        if (!build_options_allow_output(&sources, equals ? equals + 1 : argument, problem)) {
            return false;
        }
    }
    return true;
}

static command_line_t command_line_for(launch_request_t *request, option_group_t groups[2])
{
    groups[0] = (option_group_t){launch_option_table, request};
    groups[1] = build_option_group(&request->build);
    return (command_line_t){groups, 2, .advice = "the game's own options go after --"};
}

static bool complete(launch_request_t *request, const command_line_t *line, problem_t *problem)
{
    for (size_t i = 0; i < line->operands.count; i++) {
        bool is_input = i < line->operands_before_dashes;
        strings_add(is_input ? &request->build.inputs : &request->game_options,
                    line->operands.items[i]);
    }
    request->is_project = !request->build.inputs.count;
    return command_find_cart(&command_run, line, &request->project, &request->build.inputs,
                             problem) &&
           launch_spares_sources(request, &request->build.hosts, problem);
}

bool launch_request_read(launch_request_t *request, int argc, char **argv, status_t *status)
{
    *request = (launch_request_t){.argc = argc, .argv = argv};
    option_group_t groups[2];
    command_line_t line = command_line_for(request, groups);
    problem_t problem;
    bool ok = command_parse(&command_run, &line, 0, argc, argv, status);
    if (ok && !complete(request, &line, &problem)) {
        *status = problem_report(&problem);
        ok = false;
    }
    strings_free(&line.operands);
    return ok;
}

bool launch_request_read_again(launch_request_t *request, const launch_request_t *earlier,
                               problem_t *problem)
{
    *request = (launch_request_t){.argc = earlier->argc, .argv = earlier->argv};
    option_group_t groups[2];
    command_line_t line = command_line_for(request, groups);
    bool ok = options_parse(&line, request->argc, request->argv, problem) &&
              complete(request, &line, problem);
    strings_free(&line.operands);
    return ok;
}

void launch_request_free(launch_request_t *request)
{
    strings_free(&request->game_options);
    build_options_free(&request->build);
    project_file_free(&request->project);
}
