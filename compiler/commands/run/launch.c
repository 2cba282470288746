#include "commands/run/launch.h"

#include "base/log.h"
#include "base/os_files.h"
#include "base/os_program.h"
#include "base/path.h"
#include "hosts/host_files.h"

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

bool launch_prepare(launch_t *launch, const launch_request_t *request, problem_t *problem)
{
    launch->cache = cache_open(problem);
    return launch->cache && project_make(&request->project, problem) &&
           host_files_list(&request->build.hosts, launch->cache, &launch->host_sources, problem) &&
           launch_spares_sources(request, &launch->host_sources, problem);
}

bool launch_build(launch_t *launch, const launch_request_t *request, problem_t *problem)
{
    build_kind_t kind = {
        .has_window = true, .has_tools = true, .is_quick = true, .debugging = DEBUG_TRACED};
    return pipeline_build(&request->build, kind, launch->cache, &launch->game, problem);
}

bool launch_start(launch_t *launch, const launch_request_t *request, problem_t *problem)
{
    strings_t argv = {0};
    /* The name that a build would give it, since the one in the cache is a hash. */
    strings_add_format(&argv, "%.*s", BYTES_ARGS(path_stem(request->build.inputs.items[0])));
    trace_reader_begin(&launch->trace, launch->cache);
    strings_add_format(&argv, "--trace=%s", launch->trace.path);
    strings_add_all(&argv, &request->game_options);
    for (size_t i = 0; i < request->game_options.count; i++) {
        launch->owns_terminal |= !strcmp(request->game_options.items[i], "--terminal");
    }
    os_command_t command = {
        .program = launch->game.executable, .argv = argv.items, .shares_terminal = true};
    launch->process = os_process_start(&command, problem);
    strings_free(&argv);
    return launch->process != NULL;
}

bool launch_has_ended(launch_t *launch)
{
    /* The game goes on to report a trap in its own words, which should come first. */
    os_file_info_t info;
    bool has_news = os_file_info(launch->trace.path, &info) && info.size > launch->trace.done;
    bool has_ended = os_process_wait_any(&launch->process, 1, LAUNCH_MOMENT_NS) == 0;
    if (has_news && !has_ended && !launch->owns_terminal) {
        trace_reader_print(&launch->trace, &launch->game, launch->cache, stderr);
    }
    return has_ended;
}

status_t launch_finish(launch_t *launch)
{
    while (!launch_has_ended(launch)) {
    }
    os_result_t result = os_process_finish(launch->process);
    if (!os_stop_requested() || result.exit_status == STATUS_TRAPPED) {
        trace_reader_print(&launch->trace, &launch->game, launch->cache, stderr);
    }
    launch->process = NULL;
    int status = result.exit_status;
    os_result_free(&result);
    if (status < 0 && !os_stop_requested()) {
        log_notice("the game was stopped by a signal");
    }
    return status < 0 ? STATUS_SYSTEM : (status_t)status;
}

void launch_discard(launch_t *launch)
{
    if (launch->process) {
        os_process_stop(launch->process);
        launch_finish(launch);
    }
    trace_reader_free(&launch->trace);
    built_game_free(&launch->game);
    strings_free(&launch->host_sources);
    cache_close(launch->cache);
    *launch = (launch_t){0};
}
