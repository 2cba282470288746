#include "commands/run/launch.h"

#include "base/log.h"
#include "base/os_files.h"
#include "base/os_program.h"
#include "base/path.h"
#include "hosts/host_files.h"

bool launch_prepare(launch_t *launch, const launch_request_t *request, problem_t *problem)
{
    launch->cache = cache_open(problem);
    return launch->cache &&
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
    if (launch->watched) {
        strings_add_format(&argv, "--watched=%s", launch->watched);
    }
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

bool launch_has_ended(launch_t *launch, int64_t timeout_ns)
{
    /* The game goes on to report a trap in its own words, which should come first. */
    os_file_info_t info;
    bool has_news = os_file_info(launch->trace.path, &info) && info.size > launch->trace.done;
    bool has_ended = os_process_wait_any(&launch->process, 1, timeout_ns) == 0;
    if (has_news && !has_ended && !launch->owns_terminal) {
        trace_reader_print(&launch->trace, &launch->game, launch->cache, stderr);
    }
    return has_ended;
}

status_t launch_finish(launch_t *launch)
{
    while (!launch_has_ended(launch, 100 * NS_PER_MS)) {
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

void launch_stop(launch_t *launch)
{
    if (launch->process) {
        os_process_stop(launch->process);
        launch_finish(launch);
    }
}

void launch_discard(launch_t *launch)
{
    launch_stop(launch);
    trace_reader_free(&launch->trace);
    built_game_free(&launch->game);
    strings_free(&launch->host_sources);
    cache_close(launch->cache);
    *launch = (launch_t){0};
}
