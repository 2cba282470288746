#include "commands/explore/workshop.h"

#include <inttypes.h>

#include "base/os_files.h"
#include "base/os_program.h"
#include "base/path.h"
#include "base/text.h"

/* About a second's work. A frame that needs more is taken for a hang, until it has been timed. */
enum { FRAME_FUEL = 1000000000 };

const option_t workshop_options[] = {
    {"--checks", "FILE", "its `always` checks can fail too; may be repeated", OPTION_LIST,
     offsetof(workshop_t, checks), 0, 0},
    {"--time-limit", "SECONDS", "for a frame to last before it is a hang; 10 by default",
     OPTION_NUMBER, offsetof(workshop_t, time_limit), 1, 1000000},
    {0},
};

bool workshop_open(workshop_t *workshop, problem_t *problem)
{
    if (!project_make(&workshop->project, problem) || !(workshop->cache = cache_open(problem))) {
        return false;
    }
    workshop->explainer = (explainer_t){&workshop->build, .cache = workshop->cache};
    strings_free(&workshop->build.profiles);
    if (!pipeline_build(&workshop->build, (build_kind_t){.has_tools = true}, workshop->cache,
                        &workshop->ordinary, problem)) {
        return false;
    }
    build_options_t metered = workshop->build;
    uint64_t fuel = workshop->ordinary.identity.fuel;
    metered.fuel = (number_option_t){true, fuel ? fuel : FRAME_FUEL};
    metered.emit_c = NULL;
    metered.is_for_debugger = false;
    build_kind_t kind = {
        .has_tools = true, .is_quiet = true, .measures_coverage = true, .explores = true};
    return pipeline_build(&metered, kind, workshop->cache, &workshop->searcher, problem);
}

void workshop_free(workshop_t *workshop)
{
    explainer_free(&workshop->explainer);
    built_game_free(&workshop->searcher);
    built_game_free(&workshop->ordinary);
    cache_close(workshop->cache);
    strings_free(&workshop->checks);
    build_options_free(&workshop->build);
    project_file_free(&workshop->project);
}

char *workshop_scratch(const workshop_t *workshop, const char *name, size_t number)
{
    char *path = alloc_format("%s/%zu-%s", cache_scratch(workshop->cache), number, name);
    os_remove_file(path);
    return path;
}

strings_t workshop_task(const workshop_t *workshop, const strings_t *game_options,
                        const char *report)
{
    strings_t argv = {0};
    strings_add(&argv, workshop->searcher.executable);
    strings_add(&argv, "--explore");
    for (size_t i = 0; i < workshop->checks.count; i++) {
        strings_add_format(&argv, "--checks=%s", workshop->checks.items[i]);
    }
    strings_add_all(&argv, game_options);
    strings_add(&argv, "--");
    strings_add_format(&argv, "--report=%s", report);
    return argv;
}

strings_t workshop_recording(const workshop_t *workshop, const char *replay, const char *output)
{
    strings_t argv = {0};
    strings_add(&argv, workshop->ordinary.executable);
    strings_add(&argv, "--headless");
    strings_add(&argv, "--log-level=error");
    strings_add_format(&argv, "--time-limit=%" PRIu64, frame_time_limit(workshop->time_limit));
    strings_add_format(&argv, "--replay=%s", replay);
    strings_add_format(&argv, "--record=%s", output);
    return argv;
}

os_result_t *workshop_run_all(strings_t *commands, size_t count, size_t jobs)
{
    os_result_t *results = alloc_zeroed(count, sizeof *results);
    os_process_t **processes = alloc_zeroed(count, sizeof(os_process_t *));
    for (size_t started = 0, running = 0; started < count || running;) {
        if (started < count && running < jobs) {
            problem_t problem = {STATUS_SYSTEM, "it was stopped"};
            os_command_t command = {.argv = commands[started].items};
            processes[started] = os_stop_requested() ? NULL : os_process_start(&command, &problem);
            running += processes[started] != NULL;
            results[started] = (os_result_t){.exit_status = STATUS_SYSTEM};
            buffer_add_text(&results[started].errors, processes[started] ? "" : problem.text);
            strings_free(&commands[started++]);
            continue;
        }
        int ended = os_process_wait_any(processes, started, -1);
        os_result_free(&results[ended]);
        results[ended] = os_process_finish(processes[ended]);
        processes[ended] = NULL;
        running--;
    }
    free(processes);
    return results;
}

bool workshop_succeeded(const workshop_t *workshop, const os_result_t *result, problem_t *problem)
{
    bytes_t said = text_trimmed(buffer_bytes(&result->errors));
    take_title(&said, workshop->ordinary.title);
    said = said.size ? said : bytes_of_text("the game ended without saying why");
    return !result->exit_status ||
           FAIL(problem, result->exit_status == STATUS_BAD_INPUT ? STATUS_BAD_INPUT : STATUS_SYSTEM,
                "%.*s", BYTES_ARGS(said));
}

bool workshop_read_report(const char *path, const cbor_field_t *fields, void *record,
                          buffer_t *file)
{
    problem_t ignored;
    buffer_truncate(file, 0);
    if (!os_read_file(path, INT32_MAX, file, &ignored)) {
        return false;
    }
    cbor_cursor_t cursor = {.rest = buffer_bytes(file)};
    cbor_take_record(&cursor, fields, record);
    return !cursor.failed;
}
