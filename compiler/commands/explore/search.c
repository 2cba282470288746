/* The jobs of a search, and their progress. */
#include <inttypes.h>

#include "base/log.h"
#include "base/os_files.h"
#include "base/os_program.h"
#include "base/os_streams.h"
#include "base/os_threads.h"
#include "base/path.h"
#include "commands/explore/request.h"
#include "commands/test/counts.h"
#include "native/progress.h"

enum { SECONDS_BETWEEN_LOGS = 30 };

strings_t replays_in(const char *folder)
{
    strings_t paths = os_paths_in(folder);
    strings_t replays = {0};
    for (size_t i = 0; i < paths.count; i++) {
        if (path_has_extension(paths.items[i], "replay") && path_name(paths.items[i])[0] != '.') {
            strings_add(&replays, paths.items[i]);
        }
    }
    strings_free(&paths);
    return replays;
}

strings_t request_task(const request_t *request, const char *report, const char *corpus)
{
    strings_t argv = workshop_task(&request->workshop, &request->game_options, report);
    strings_add_format(&argv, "--corpus=%s", corpus);
    for (size_t i = 0; i < request->tracked.count; i++) {
        strings_add_format(&argv, "--track=%s", request->tracked.items[i]);
    }
    if (request->maximised) {
        strings_add_format(&argv, "--maximise=%s", request->maximised);
    }
    return argv;
}

static os_process_t *start_job(const request_t *request, uint64_t job, const char *report,
                               problem_t *problem)
{
    uint64_t jobs = request->jobs.value;
    strings_t argv = request_task(request, report, request->corpus);
    strings_add_format(&argv, "--findings=%s", request->findings);
    strings_add_format(&argv, "--seed=%" PRIu64, request->seed.value);
    strings_add_format(&argv, "--job=%" PRIu64, job);
    if (request->seconds.given) {
        strings_add_format(&argv, "--seconds=%" PRIu64, request->seconds.value);
    }
    if (request->frames.given) {
        uint64_t frames = request->frames.value;
        strings_add_format(&argv, "--frames=%" PRIu64, frames / jobs + (job < frames % jobs));
    }
    if (jobs > 1) {
        strings_add(&argv, "--peers");
    }
    if (request->is_random) {
        strings_add(&argv, "--random");
    }
    for (size_t i = 0; i < request->replays.count; i++) {
        strings_add_format(&argv, "--replay=%s", request->replays.items[i]);
    }
    os_process_t *process = os_process_start(&(os_command_t){.argv = argv.items}, problem);
    strings_free(&argv);
    return process;
}

static void describe(const request_t *request, const strings_t *reports, int64_t elapsed_ns,
                     buffer_t *text)
{
    uint64_t frames = 0;
    uint64_t places = 0;
    counts_t counts = {0};
    buffer_t file = {0};
    buffer_t best = {0};
    for (size_t i = 0; i < reports->count; i++) {
        explore_report_t report = {0};
        if (!workshop_read_report(reports->items[i], explore_report_fields, &report, &file)) {
            continue;
        }
        if (!counts.items) {
            counts = (counts_t){alloc_zeroed(report.reached.size, sizeof(uint64_t)),
                                report.reached.size};
        }
        for (size_t j = 0; j < counts.count && j < report.reached.size; j++) {
            counts.items[j] += report.reached.data[j];
        }
        frames += report.frames;
        places = report.places > places ? report.places : places;
        char *number = alloc_format("%.*s", BYTES_ARGS(report.best));
        if (*number && (!best.size || strtold(number, NULL) > strtold(buffer_text(&best), NULL))) {
            buffer_set(&best, report.best);
        }
        free(number);
    }
    coverage_tally_t blocks = counts_tally(&counts, &request->workshop.searcher.design);
    buffer_format(text, "%" PRIu64 " frames, %.0f a second; %" PRIu64 " of %" PRIu64 " blocks",
                  frames, (double)frames * NS_PER_SECOND / (double)elapsed_ns, (uint64_t)blocks.hit,
                  (uint64_t)blocks.found);
    if (request->tracked.count) {
        buffer_format(text, "; %" PRIu64 " place%s", places, places == 1 ? "" : "s");
    }
    if (best.size) {
        buffer_format(text, "; best %s", buffer_text(&best));
    }
    buffer_free(&best);
    buffer_free(&file);
    free(counts.items);
}

static void show_progress(const request_t *request, const strings_t *reports, progress_t *progress,
                          int64_t *logged_ns)
{
    int64_t elapsed_ns = os_now_ns() - progress->start_ns;
    bool is_due = elapsed_ns - *logged_ns >= SECONDS_BETWEEN_LOGS * NS_PER_SECOND;
    if (!is_due && !os_is_terminal(stderr)) {
        return;
    }
    buffer_t text = {0};
    describe(request, reports, elapsed_ns, &text);
    strings_t found = replays_in(request->findings);
    buffer_format(&text, "; %zu found", found.count);
    if (os_is_terminal(stderr)) {
        progress_show(progress, "%s", buffer_text(&text));
    } else {
        log_notice("%s", buffer_text(&text));
        *logged_ns = elapsed_ns;
    }
    strings_free(&found);
    buffer_free(&text);
}

bool search_run(const request_t *request, problem_t *problem)
{
    size_t jobs = request->jobs.value;
    os_process_t **processes = alloc_zeroed(jobs, sizeof(os_process_t *));
    strings_t reports = {0};
    progress_t progress = progress_begin();
    bool ok = true;
    size_t running = 0;
    for (; running < jobs && ok; running += ok) {
        char *report = workshop_scratch(&request->workshop, "search.report", running);
        strings_add(&reports, report);
        ok = (processes[running] = start_job(request, running, report, problem));
        free(report);
    }
    for (int64_t logged_ns = 0; running;) {
        for (size_t i = 0; !ok && i < jobs; i++) {
            if (processes[i]) {
                os_process_stop(processes[i]);
            }
        }
        int ended = os_process_wait_any(processes, jobs, NS_PER_SECOND);
        if (ended < 0) {
            show_progress(request, &reports, &progress, &logged_ns);
            continue;
        }
        os_result_t result = os_process_finish(processes[ended]);
        processes[ended] = NULL;
        running--;
        /* One that was slow to stop has still left all but its last seconds. */
        ok =
            ok && (os_stop_requested() || workshop_succeeded(&request->workshop, &result, problem));
        os_result_free(&result);
    }
    progress_erase(&progress);
    if (ok) {
        buffer_t text = {0};
        describe(request, &reports, os_now_ns() - progress.start_ns, &text);
        printf("played %s\n", buffer_text(&text));
        fflush(stdout);
        buffer_free(&text);
    }
    strings_free(&reports);
    free(processes);
    return ok;
}
