#include "base/log.h"
#include "base/os_process.h"
#include "base/os_threads.h"
#include "command.h"
#include "hosts/host_files.h"
#include "installation.h"
#include "native/pipeline.h"

#define WATCH_INTERVAL_NS (100 * NS_PER_MS)

extern const command_t command_run;

typedef struct {
    build_options_t build;
    strings_t game_options;
    bool watches;
} run_options_t;

static const option_t option_table[] = {
    {"--watch", NULL, "rebuild and restart whenever an input changes, until Ctrl-C", OPTION_FLAG,
     offsetof(run_options_t, watches), 0, 0},
    {0},
};

/* A build, and its run. The executable lasts as long as the cache is open. */
typedef struct {
    cache_t *cache;
    built_game_t game;
    os_process_t *process;
} launch_t;

static bool build(launch_t *launch, const run_options_t *options, problem_t *problem)
{
    build_kind_t kind = {.has_window = true, .has_tools = true, .is_quick = true};
    return pipeline_build(&options->build, kind, launch->cache, &launch->game, problem);
}

static bool start(launch_t *launch, const run_options_t *options, problem_t *problem)
{
    strings_t argv = {0};
    strings_add(&argv, launch->game.executable);
    strings_add_all(&argv, &options->game_options);
    launch->process =
        os_process_start(&(os_command_t){.argv = argv.items, .shares_terminal = true}, problem);
    strings_free(&argv);
    return launch->process != NULL;
}

/* Waits for the game, and returns its exit status. */
static status_t finish(launch_t *launch)
{
    os_result_t result = os_process_finish(launch->process);
    launch->process = NULL;
    int status = result.exit_status;
    os_result_free(&result);
    if (status < 0 && !os_stop_requested()) {
        log_notice("the game was stopped by a signal");
    }
    return status < 0 ? STATUS_SYSTEM : (status_t)status;
}

static void discard(launch_t *launch)
{
    if (launch->process) {
        os_process_stop(launch->process);
        finish(launch);
    }
    built_game_free(&launch->game);
    if (launch->cache) {
        cache_close(launch->cache);
    }
    *launch = (launch_t){0};
}

static status_t run_once(const run_options_t *options)
{
    problem_t problem;
    launch_t launch = {.cache = cache_open(&problem)};
    bool started =
        launch.cache && build(&launch, options, &problem) && start(&launch, options, &problem);
    status_t status = started ? finish(&launch) : problem_report(&problem);
    discard(&launch);
    return status;
}

typedef struct {
    strings_t paths;
    digest_t stamp; /* of all of them in order, as the latest build found them */
} watch_t;

static void watch_file(watch_t *watch, const char *path)
{
    for (size_t i = 0; path && i < watch->paths.count; i++) {
        if (!strcmp(watch->paths.items[i], path)) {
            return;
        }
    }
    if (path) {
        strings_add(&watch->paths, path);
        installation_add_file_stamp(&watch->stamp, path);
    }
}

static void watch_files(watch_t *watch, const strings_t *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        watch_file(watch, paths->items[i]);
    }
}

/* Whether anything has changed since the last call. */
static bool restamp(watch_t *watch)
{
    digest_t before = watch->stamp;
    watch->stamp = (digest_t){0};
    for (size_t i = 0; i < watch->paths.count; i++) {
        installation_add_file_stamp(&watch->stamp, watch->paths.items[i]);
    }
    return !digest_equal(before, watch->stamp);
}

static bool watch_host_headers(watch_t *watch, const strings_t *paths, cache_t *cache,
                               problem_t *problem)
{
    host_files_t hosts;
    bool ok = host_files_read(&hosts, paths, cache, problem);
    watch_files(watch, &hosts.sources);
    host_files_free(&hosts);
    return ok;
}

/* The game that is running is replaced only by one that has been built. */
static void rebuild(launch_t *current, watch_t *watch, const run_options_t *options)
{
    problem_t problem;
    launch_t next = {.cache = cache_open(&problem)};
    if (next.cache && watch_host_headers(watch, &options->build.hosts, next.cache, &problem) &&
        build(&next, options, &problem)) {
        discard(current);
        *current = next;
        if (!start(current, options, &problem)) {
            problem_report(&problem);
        }
        return;
    }
    problem_report(&problem);
    log_notice("the build failed; %swaiting for a change",
               current->process ? "the last game keeps running, " : "");
    discard(&next);
}

/* Returns once the files have changed and then settled, since a compiler writes in several steps.
 * False if asked to stop. */
static bool wait_for_change(launch_t *current, watch_t *watch)
{
    bool has_changed = false;
    while (!os_stop_requested()) {
        if (!current->process) {
            os_sleep_ns(WATCH_INTERVAL_NS);
        } else if (os_process_wait_any(&current->process, 1, WATCH_INTERVAL_NS) == 0 &&
                   !os_stop_requested()) {
            log_notice("the game ended with status %d; waiting for a change", finish(current));
        }
        if (restamp(watch)) {
            has_changed = true;
        } else if (has_changed) {
            log_notice("an input changed; rebuilding");
            return true;
        }
    }
    return false;
}

static status_t run_watching(const run_options_t *options)
{
    watch_t watch = {0};
    watch_files(&watch, &options->build.inputs);
    watch_files(&watch, &options->build.hosts);
    watch_files(&watch, &options->build.profiles);
    watch_file(&watch, options->build.font);
    watch_file(&watch, options->build.icon);
    launch_t current = {0};
    do {
        rebuild(&current, &watch, options);
    } while (wait_for_change(&current, &watch));
    discard(&current);
    strings_free(&watch.paths);
    return STATUS_OK;
}

/* The game does not know the files that it was built from, so it cannot spare them itself. */
static bool spares_inputs(const run_options_t *options, problem_t *problem)
{
    for (size_t i = 0; i < options->game_options.count; i++) {
        const char *argument = options->game_options.items[i];
        const char *equals = argument[0] == '-' ? strchr(argument, '=') : NULL;
        const char *path = equals ? equals + 1 : argument;
        build_options_t sources = options->build;
        sources.profiles = (strings_t){0}; /* replays, which the game may well play */
        if (!build_options_allow_output(&sources, path, problem)) {
            return false;
        }
    }
    return true;
}

static status_t run(int argc, char **argv)
{
    run_options_t options = {0};
    option_group_t groups[] = {{option_table, &options}, build_option_group(&options.build)};
    command_line_t line = {.groups = groups, .group_count = COUNT_OF(groups)};
    status_t status;
    if (command_parse(&command_run, &line, 1, argc, argv, &status)) {
        for (size_t i = 0; i < line.operands.count; i++) {
            bool is_input = i < line.operands_before_dashes;
            strings_add(is_input ? &options.build.inputs : &options.game_options,
                        line.operands.items[i]);
        }
        problem_t problem;
        if (!options.build.inputs.count) {
            log_notice("usage: cartc run %s", command_run.usage);
            status = STATUS_BAD_INPUT;
        } else if (!spares_inputs(&options, &problem)) {
            status = problem_report(&problem);
        } else {
            os_catch_stop_requests();
            status = options.watches ? run_watching(&options) : run_once(&options);
        }
    }
    strings_free(&options.game_options);
    build_options_free(&options.build);
    strings_free(&line.operands);
    return status;
}

const command_t command_run = {
    "run",
    "FILE... [--watch] [OPTIONS] [-- GAME OPTIONS]",
    "Build quickly, then play. The game's own options go after --.",
    run,
};
