#include "commands/command.h"

#include <inttypes.h>
#include <signal.h>

#include "base/log.h"
#include "base/os_files.h"
#include "base/os_program.h"
#include "base/path.h"
#include "commands/debug/trace_reader.h"
#include "system/tools.h"

extern const command_t command_debug;

typedef struct {
    build_options_t build;
    project_file_t project;
    strings_t replays;
    number_option_t frame;
    bool wants_gdb;
    number_option_t time_limit;

    cache_t *cache;
    built_game_t game;
    trace_reader_t trace;
} request_t;

#define FIELD(name) offsetof(request_t, name)

static const option_t options[] = {
    {"--frame", "N", "stop as that frame begins, instead of at a trap", OPTION_NUMBER, FIELD(frame),
     0, (uint64_t)1 << 53},
    {"--gdb", NULL, "then open gdb there", OPTION_FLAG, FIELD(wants_gdb), 0, 0},
    {"--time-limit", "SECONDS", "a frame that takes longer has hung; 10 by default", OPTION_NUMBER,
     FIELD(time_limit), 1, 1000000},
    {0},
};

static void add_game_options(const request_t *request, bool has_time_limit, strings_t *argv)
{
    strings_add(argv, "--headless");
    strings_add_format(argv, "--replay=%s", request->replays.items[0]);
    if (request->frame.given) {
        strings_add_format(argv, "--trace-frame=%" PRIu64, request->frame.value);
    }
    if (has_time_limit) {
        strings_add_format(argv, "--time-limit=%" PRIu64, frame_time_limit(request->time_limit));
    }
}

static status_t play(request_t *request, problem_t *problem)
{
    trace_reader_begin(&request->trace, request->cache);
    strings_t argv = {0};
    strings_add(&argv, request->game.executable);
    add_game_options(request, true, &argv);
    strings_add_format(&argv, "--trace=%s", request->trace.path);
    os_result_t result;
    bool has_run =
        os_run(&(os_command_t){.argv = argv.items, .shares_terminal = true}, &result, problem);
    int status = result.exit_status;
    os_result_free(&result);
    strings_free(&argv);
    trace_reader_print(&request->trace, &request->game, request->cache, stdout);
    if (!has_run) {
        return problem_report(problem);
    }
    if (status < 0 && !os_stop_requested()) {
        log_notice("the game was stopped by a signal");
    }
    return request->trace.has_trap             ? STATUS_TRAPPED
           : request->trace.has_stop           ? STATUS_OK
           : status < 0 || os_stop_requested() ? STATUS_SYSTEM
                                               : (status_t)status;
}

/* The game handles its own faults, and then calls the function that has the breakpoint. The cart's
 * frame is found by the record that it holds: gdb's search by name misses a function that ends in a
 * call that never returns. */
static const char gdb_script[] = "handle SIGSEGV SIGBUS nostop noprint pass\n"
                                 "set print thread-events off\n"
                                 "break cartc_debugger_stop\n"
                                 "run\n"
                                 "set $call = *(void **)&cartc_debugger_call\n"
                                 "set $inner = $call + 1\n"
                                 "while $call < $inner || $sp <= $call\n"
                                 "  set $inner = $sp\n"
                                 "  up-silently\n"
                                 "end\n"
                                 "down-silently\n";

static bool open_gdb(const request_t *request, char *gdb, problem_t *problem)
{
    char *script = path_from(cache_scratch(request->cache), "open.gdb");
    bool has_script = os_write_file(script, bytes_of_text(gdb_script), 0, problem);
    strings_t argv = {0};
    strings_add(&argv, gdb);
    strings_add(&argv, "--quiet");
    strings_add_format(&argv, "--command=%s", script);
    free(script);
    if (request->trace.has_trap) {
        strings_add(&argv, "--eval-command=frame");
    } else { /* so that `next` goes on from the cart's line */
        strings_add(&argv, "--eval-command=down-silently");
        strings_add(&argv, "--eval-command=finish");
    }
    strings_add(&argv, "--args");
    strings_add(&argv, request->game.executable);
    add_game_options(request, request->trace.has_hang, &argv);
    os_command_t command = {.argv = argv.items, .shares_terminal = true};
    os_process_t *process = has_script ? os_process_start(&command, problem) : NULL;
    strings_free(&argv);
    if (process) {
        signal(SIGINT, SIG_IGN); /* Ctrl-C is now gdb's */
        os_result_t result = os_process_finish(process);
        os_result_free(&result);
    }
    return process;
}

static status_t conclude(request_t *request, status_t status, char *gdb)
{
    problem_t problem;
    if (request->trace.has_trap || request->trace.has_stop) {
        return !gdb || open_gdb(request, gdb, &problem) ? status : problem_report(&problem);
    }
    if (status == STATUS_OK && request->frame.given) {
        log_notice("%s: the cart is not called from frame %" PRIu64
                   " on; the replay may end sooner",
                   request->replays.items[0], request->frame.value);
        return STATUS_BAD_INPUT;
    }
    if (status == STATUS_OK) {
        puts("the replay ends without a trap; --frame N stops at a frame of it");
    }
    return status;
}

static bool prepare(request_t *request, const command_line_t *line, char **gdb, problem_t *problem)
{
    command_sort_operands(line, &request->build.inputs, &request->replays);
    if (request->replays.count != 1) {
        return FAIL(problem, STATUS_BAD_INPUT, "name one replay; usage: cartc debug %s",
                    command_debug.usage);
    }
    if (!command_find_cart(&command_debug, line, &request->project, &request->build.inputs,
                           problem) ||
        (request->wants_gdb && !(*gdb = tool_find("gdb", "gdb", problem)))) {
        return false;
    }
    request->build.is_for_debugger |= request->wants_gdb;
    strings_free(&request->build.profiles); /* a project's would only slow the build */
    build_kind_t kind = {.has_tools = true, .is_quick = true, .debugging = DEBUG_CHECKED};
    return project_make(&request->project, problem) && (request->cache = cache_open(problem)) &&
           pipeline_build(&request->build, kind, request->cache, &request->game, problem);
}

static status_t run(int argc, char **argv)
{
    request_t request = {0};
    option_group_t groups[] = {{options, &request}, build_option_group(&request.build)};
    command_line_t line = {.groups = groups, .group_count = COUNT_OF(groups)};
    status_t status;
    char *gdb = NULL;
    if (command_parse(&command_debug, &line, 0, argc, argv, &status)) {
        os_catch_stop_requests();
        problem_t problem;
        status = prepare(&request, &line, &gdb, &problem)
                     ? conclude(&request, play(&request, &problem), gdb)
                     : problem_report(&problem);
    }
    free(gdb);
    trace_reader_free(&request.trace);
    built_game_free(&request.game);
    cache_close(request.cache);
    strings_free(&request.replays);
    strings_free(&line.operands);
    build_options_free(&request.build);
    project_file_free(&request.project);
    return status;
}

const command_t command_debug = {
    "debug",
    "[FILE...] REPLAY [--frame N] [--gdb] [OPTIONS]",
    "Play a replay to its trap, and show the calls and the source lines that led there.",
    run,
    options,
};
