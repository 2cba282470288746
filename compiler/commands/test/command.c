#include "commands/command.h"
#include "base/log.h"
#include "base/os_files.h"
#include "base/os_program.h"
#include "base/text.h"
#include "commands/test/coverage.h"
#include "commands/test/prepend.h"
#include "commands/test/suite.h"
#include "pipeline.h"
#include "system/outputs.h"
#include "system/process.h"

extern const command_t command_test;

typedef struct {
    build_options_t build;
    project_file_t project;
    strings_t places;
    bool update;
    const char *prepend;
    script_t script; /* which that names */
    bool forbids_traps;
    const char *coverage;
    strings_t baseline;
    const char *junit;
    number_option_t jobs;
    shard_t shard;
    number_option_t time_limit;
} request_t;

#define FIELD(name) offsetof(request_t, name)

static const option_t options[] = {
    {"--update", NULL, "accept the new output, and keep the input", OPTION_FLAG, FIELD(update), 0,
     0},
    {"--prepend", "SCRIPT", "with --update: put this input before that of every replay",
     OPTION_TEXT, FIELD(prepend), 0, 0},
    {"--no-traps", NULL, "fail a replay that ends in a trap, even as recorded", OPTION_FLAG,
     FIELD(forbids_traps), 0, 0},
    {"--coverage", "FILE.info", "measure what the replays run, and write that as LCOV", OPTION_TEXT,
     FIELD(coverage), 0, 0},
    {"--baseline", "OLD.wasm", "the cart as it was, for expected pictures; once for each file",
     OPTION_LIST, FIELD(baseline), 0, 0},
    {"--junit", "XML", "also write the results there", OPTION_TEXT, FIELD(junit), 0, 0},
    {"--jobs", "N", "replays at a time; by default, one for each core", OPTION_NUMBER, FIELD(jobs),
     1, 1024},
    {"--shard", "I/N", "run only part I of N", OPTION_SHARD, FIELD(shard), 0, 0},
    {"--time-limit", "SECONDS", "for any one frame; 10 by default", OPTION_NUMBER,
     FIELD(time_limit), 1, 1000000},
    {0},
};

static bool find_inputs(const command_line_t *line, request_t *request, problem_t *problem)
{
    command_sort_operands(line, &request->build.inputs, &request->places);
    if (!command_find_cart(&command_test, line, &request->project, &request->build.inputs,
                           problem)) {
        return false;
    }
    if (!request->places.count) {
        project_add_values(&request->project, "replays", &request->places);
    }
    return (request->places.count ||
            FAIL(problem, STATUS_BAD_INPUT, "no replay or folder is named%s; usage: cartc test %s",
                 request->project.count ? ", nor under replays in " PROJECT_FILE_NAME : "",
                 command_test.usage)) &&
           project_make(&request->project, problem);
}

/* The path may be NULL. */
static bool allow_report(const request_t *request, const char *path, problem_t *problem)
{
    return !path ||
           (os_check_destination(path, problem) &&
            build_options_allow_output(&request->build, path, problem) &&
            output_spares_all(path, &request->places, problem) &&
            output_spares_all(path, &request->baseline, problem) &&
            output_spares(path, request->prepend, problem) &&
            output_spares(path, PROJECT_FILE_NAME, problem) &&
            (!(path_has_extension(path, "replay") || path_has_extension(path, "checks")) ||
             FAIL(problem, STATUS_BAD_INPUT,
                  "%s: that is the name of a replay or its checks, not of a report", path)));
}

static bool read_prepended(request_t *request, problem_t *problem)
{
    buffer_t saved_game = {0};
    bool ok = !request->prepend ||
              ((request->update || FAIL(problem, STATUS_BAD_INPUT,
                                        "--prepend changes the replays, so it needs --update")) &&
               script_read(request->prepend, &request->script, &saved_game, problem) &&
               (!saved_game.size ||
                FAIL(problem, STATUS_BAD_INPUT,
                     "%s: it has a saved game, but each replay keeps its own", request->prepend)));
    buffer_free(&saved_game);
    return ok;
}

/* Whether writing there loses nothing but an earlier report. */
static bool is_free_for_report(const char *path)
{
    static const char start[] = "<?xml";
    char found[sizeof start] = "";
    os_file_info_t info;
    if (!os_file_info(path, &info) || !info.is_regular || !info.size) {
        return true;
    }
    problem_t ignored;
    FILE *stream = os_open_stream(path, &ignored);
    bool is_xml = stream && fread(found, 1, strlen(start), stream) && !strcmp(found, start);
    if (stream) {
        fclose(stream);
    }
    return is_xml;
}

/* A CI server would take a missing or stale report for success. The inputs are not all known after
 * a bad command line, nor until the headers of host files have been listed. */
static void leave_error_report(const request_t *request, bool knows_inputs, const problem_t *cause)
{
    problem_t problem;
    if (request->junit && allow_report(request, request->junit, &problem) &&
        ((knows_inputs && !request->build.hosts.count) || is_free_for_report(request->junit)) &&
        !junit_write_error(cause, request->junit, &problem)) {
        problem_report(&problem);
    }
}

static status_t fail_early(const request_t *request, const problem_t *cause)
{
    status_t status = problem_report(cause);
    leave_error_report(request, true, cause);
    return status;
}

static bool measures_coverage(const request_t *request)
{
    return request->coverage || (request->update && request->baseline.count);
}

static bool build_games(const request_t *request, cache_t *cache, built_game_t *game,
                        built_game_t *baseline, problem_t *problem)
{
    build_kind_t kind = {.has_tools = true,
                         .measures_coverage = measures_coverage(request),
                         .output = request->junit};
    build_options_t old = request->build;
    old.inputs = request->baseline;
    old.profiles = (strings_t){0};
    old.emit_c = NULL;
    return pipeline_build(&request->build, kind, cache, game, problem) &&
           (!request->coverage ||
            output_spares_all(request->coverage, &game->design.hosts.sources, problem)) &&
           (!request->prepend ||
            prepend_check(&request->script, request->prepend, game->console, problem)) &&
           (!old.inputs.count || pipeline_build(&old, kind, cache, baseline, problem));
}

/* A second try would put the input twice before those that had been updated, so all or none are. */
static bool rehearse(test_suite_t *suite, test_plan_t plan)
{
    plan.is_rehearsal = true;
    suite_run(suite, &plan);
    bool has_passed = true;
    for (size_t i = 0; i < suite->count; i++) {
        has_passed &= suite->items[i].is_done && !suite->items[i].status;
        suite->items[i].was_updated = false;
    }
    if (has_passed) {
        suite_reset(suite);
    } else {
        log_notice("no replay was changed, since --prepend must suit them all");
    }
    return has_passed;
}

static status_t run_suite(const request_t *request, test_suite_t *suite, built_game_t *game,
                          const built_game_t *baseline, cache_t *cache)
{
    explainer_t explainer = {&request->build, .cache = cache};
    counts_t counts = {0};
    test_plan_t plan = {
        .console = game->console,
        .game = game,
        .baseline = baseline->executable ? baseline : NULL,
        .scratch = cache_scratch(cache),
        .updates = request->update,
        .forbids_traps = request->forbids_traps,
        .prepended = request->prepend ? &request->script : NULL,
        .counts = measures_coverage(request) ? &counts : NULL,
        .jobs = request->jobs.given ? request->jobs.value : os_processor_count(),
        .time_limit = frame_time_limit(request->time_limit),
        .explainer = &explainer,
    };
    if (!plan.prepended || rehearse(suite, plan)) {
        suite_run(suite, &plan);
    }
    problem_t problem;
    bool is_covered = !request->coverage || os_stop_requested() ||
                      coverage_report(&counts, &game->design, cache, request->coverage, &problem);
    status_t status = suite_conclude(suite);
    status = is_covered ? status : problem_report(&problem);
    if (request->junit && !suite_write_junit(suite, game->title, request->junit, &problem)) {
        status = problem_report(&problem);
    }
    explainer_free(&explainer);
    free(counts.items);
    return status;
}

static status_t build_and_run(const request_t *request, test_suite_t *suite, cache_t *cache)
{
    built_game_t game = {0};
    built_game_t baseline = {0};
    problem_t problem;
    status_t status = build_games(request, cache, &game, &baseline, &problem)
                          ? run_suite(request, suite, &game, &baseline, cache)
                          : fail_early(request, &problem);
    built_game_free(&game);
    built_game_free(&baseline);
    return status;
}

static status_t test(request_t *request, const command_line_t *line)
{
    test_suite_t suite = {0};
    problem_t problem;
    bool is_ready =
        find_inputs(line, request, &problem) && allow_report(request, request->junit, &problem) &&
        allow_report(request, request->coverage, &problem) && read_prepended(request, &problem) &&
        suite_find(&request->places, request->shard, &suite, &problem);
    os_catch_stop_requests();
    cache_t *cache = is_ready ? cache_open(&problem) : NULL;
    status_t status = cache ? build_and_run(request, &suite, cache) : fail_early(request, &problem);
    cache_close(cache);
    suite_free(&suite);
    return status;
}

static status_t run(int argc, char **argv)
{
    request_t request = {0};
    option_group_t groups[] = {{options, &request}, build_option_group(&request.build)};
    command_line_t line = {.groups = groups, .group_count = COUNT_OF(groups)};
    status_t status;
    if (command_parse(&command_test, &line, 0, argc, argv, &status)) {
        status = test(&request, &line);
    } else if (status) {
        leave_error_report(&request, false, &(problem_t){status, "the command line is wrong"});
    }
    strings_free(&line.operands);
    strings_free(&request.places);
    strings_free(&request.baseline);
    free(request.script.items);
    build_options_free(&request.build);
    project_file_free(&request.project);
    return status;
}

const command_t command_test = {
    "test",
    "[FILE...] [REPLAY|FOLDER...] [OPTIONS]",
    "Build a game, then check that its replays still play the same.",
    run,
    options,
};
