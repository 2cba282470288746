/* Runs the built game on each replay: once to judge it and, if it differs, again for each picture,
 * so that a replay that passes is never rasterised. */
#include <inttypes.h>

#include "base/os_draft.h"
#include "base/os_program.h"
#include "base/text.h"
#include "commands/test/pictures.h"
#include "system/process.h"
#include "timeline/format/replay.h"
#include "timeline/format/test_report.h"

enum { REPORT_LIMIT = 1 << 20 };

typedef enum { STAGE_JUDGE, STAGE_ACTUAL, STAGE_EXPECTED, STAGE_DONE } stage_t;

/* One of the jobs that run side by side. */
typedef struct {
    const test_plan_t *plan;
    char *report_path;
    char *draft_path;
    test_case_t *test;
    stage_t stage;
    int64_t start_ns;
    uint64_t difference_position;
} job_t;

static void add_judging_arguments(const job_t *job, strings_t *argv)
{
    strings_add_format(argv, "--%s=%s", job->plan->updates ? "replay" : "verify", job->test->path);
    if (job->plan->updates) {
        strings_add_format(argv, "--record=%s", job->draft_path);
    }
}

static void add_picture_arguments(const job_t *job, strings_t *argv)
{
    picture_role_t role = job->stage == STAGE_ACTUAL ? PICTURE_ACTUAL : PICTURE_EXPECTED;
    char *path = picture_path(job->test->path, job->plan->console, role);
    strings_add_format(argv, "--replay=%s", job->test->path);
    strings_add_format(argv, "--frames=%" PRIu64, job->difference_position);
    strings_add_format(argv, "--screenshot=%s", path);
    free(path);
}

static void fail(test_case_t *test, status_t status, bytes_t message)
{
    /* The game names the file first, as the case's line already does. */
    size_t named = strlen(test->path) + 2;
    if (message.size > named && !memcmp(message.data, test->path, named - 2) &&
        message.data[named - 2] == ':') {
        message = (bytes_t){message.data + named, message.size - named};
    }
    bytes_t line = {0};
    text_take_line(&message, &line);
    test->status = status;
    buffer_set(&test->message, line);
}

static os_process_t *start_stage(job_t *job)
{
    strings_t argv = {0};
    strings_add(&argv, job->stage == STAGE_EXPECTED ? job->plan->baseline : job->plan->game);
    strings_add(&argv, "--headless");
    strings_add(&argv, "--log-level=error");
    strings_add_format(&argv, "--time-limit=%" PRIu64, job->plan->time_limit);
    strings_add_format(&argv, "--report=%s", job->report_path);
    (job->stage == STAGE_JUDGE ? add_judging_arguments : add_picture_arguments)(job, &argv);
    os_remove_file(job->report_path);
    problem_t problem;
    os_process_t *process = os_process_start(&(os_command_t){.argv = argv.items}, &problem);
    if (!process) {
        fail(job->test, problem.status, bytes_of_text(problem.text));
        job->test->is_done = true;
    }
    strings_free(&argv);
    return process;
}

static void note_passed(test_case_t *test, const test_report_t *report)
{
    buffer_format(&test->message, "%" PRIu64 " frame%s", report->length,
                  report->length == 1 ? "" : "s");
}

/* The status of a game that repeats a trap would hide a failure to record. */
static bool check_draft(const char *path, problem_t *problem)
{
    container_t file;
    replay_t replay;
    replay_summary_t summary;
    bool is_whole = false;
    if (container_open(&file, path, problem)) {
        is_whole = replay_open(&replay, &file, &summary, problem) && !summary.is_cut_short;
        replay_close(&replay);
    } else {
        container_close(&file);
    }
    return is_whole ||
           FAIL(problem, STATUS_SYSTEM, "not updated, because %s could not be written", path);
}

/* Leaves a file alone that is still right, whichever release wrote it. */
static bool replace_replay(const job_t *job, const test_report_t *report, problem_t *problem)
{
    if (!report->differs && !report->changes.size && !report->compares_output_only) {
        return true;
    }
    job->test->was_updated =
        check_draft(job->draft_path, problem) &&
        os_copy_file(job->draft_path, job->test->path, OS_WRITE_SYNCED, problem);
    return job->test->was_updated;
}

static bool may_update(const test_report_t *report, status_t status, problem_t *problem)
{
    bool repeats_trap = status == STATUS_TRAPPED && !report->was_interrupted;
    if (report->has_new_trap) {
        return FAIL(problem, STATUS_DIFFERS, "not updated, because %.*s",
                    BYTES_ARGS(report->failure));
    }
    if (status && !repeats_trap) {
        return FAIL(problem, status, "%.*s", BYTES_ARGS(report->failure));
    }
    if (report->is_cut_short) {
        return FAIL(problem, STATUS_BAD_INPUT, "not updated, because the file was cut short");
    }
    return report->position >= report->input_length ||
           FAIL(problem, STATUS_DIFFERS,
                "not updated, because the game now ends after %" PRIu64 " of its %" PRIu64
                " frames and the rest of the input would be lost; to accept that, record it anew "
                "with --headless --replay OLD --record NEW",
                report->position, report->length);
}

static void update(const job_t *job, const test_report_t *report, status_t status)
{
    test_case_t *test = job->test;
    problem_t problem;
    if (!may_update(report, status, &problem) || !replace_replay(job, report, &problem)) {
        fail(test, problem.status, bytes_of_text(problem.text));
    } else if (!test->was_updated) {
        note_passed(test, report);
    } else if (report->changes.size) {
        buffer_format(&test->message, "%.*s changed", BYTES_ARGS(report->changes));
    } else {
        buffer_add_text(&test->message, "no frame changed; its state hashes are now this build's");
    }
    if (!test->status && report->position < report->length) {
        buffer_format(&test->message, "; the game now ends after %" PRIu64 " frames",
                      report->position);
    }
}

static stage_t judge(job_t *job, const test_report_t *report, status_t status)
{
    test_case_t *test = job->test;
    if (job->plan->updates) {
        update(job, report, status);
    } else if (status) {
        fail(test, status, report->failure);
    } else {
        note_passed(test, report);
    }
    test->compared_output_only = report->compares_output_only && !job->plan->updates;
    job->difference_position = report->difference_position;
    if (report->has_trapped) {
        explainer_add_lines(job->plan->explainer, test->path, job->plan->time_limit,
                            &test->details);
    }
    return test->status && report->differs ? STAGE_ACTUAL : STAGE_DONE;
}

static bytes_t last_line(bytes_t text)
{
    bytes_t last = bytes_of_text("the game ended without saying why");
    for (bytes_t line; text_take_line(&text, &line);) {
        last = line.size ? line : last;
    }
    return last;
}

/* Where the game could not leave a report, its last words stand in. */
static status_t read_report(const job_t *job, const os_result_t *result, buffer_t *file,
                            test_report_t *report)
{
    problem_t ignored;
    bool was_read = os_read_file(job->report_path, REPORT_LIMIT, file, &ignored);
    cbor_cursor_t cursor = {.rest = buffer_bytes(file)};
    cbor_take_record(&cursor, test_report_fields, report);
    if (!report->failure.size) {
        report->failure = last_line(buffer_bytes(&result->errors));
    }
    int status = result->exit_status;
    bool is_ours = status >= STATUS_OK && status <= STATUS_SYSTEM;
    return is_ours && (status || (was_read && !cursor.failed)) ? (status_t)status : STATUS_SYSTEM;
}

static stage_t after_picture(const job_t *job, const test_report_t *report)
{
    bool is_actual = job->stage == STAGE_ACTUAL;
    char *path = picture_path(job->test->path, job->plan->console,
                              is_actual ? PICTURE_ACTUAL : PICTURE_EXPECTED);
    if (!os_file_info(path, NULL)) {
        strings_add_format(&job->test->details, "no picture: %.*s", BYTES_ARGS(report->failure));
    } else if (!is_actual && report->differs) {
        strings_add(&job->test->details, "the baseline does not match this replay either");
    }
    free(path);
    if (is_actual && job->plan->baseline) {
        return STAGE_EXPECTED;
    }
    pictures_conclude(job->test, job->plan->console);
    return STAGE_DONE;
}

static os_process_t *finish_stage(job_t *job, os_process_t *process)
{
    os_result_t result = os_process_finish(process);
    if (os_stop_requested()) { /* the game may have stopped early too, so believe nothing */
        os_result_free(&result);
        return NULL;
    }
    buffer_t file = {0};
    test_report_t report = {0};
    status_t status = read_report(job, &result, &file, &report);
    job->stage =
        job->stage == STAGE_JUDGE ? judge(job, &report, status) : after_picture(job, &report);
    buffer_free(&file);
    os_result_free(&result);
    job->test->duration_ns = os_now_ns() - job->start_ns;
    job->test->is_done = job->stage == STAGE_DONE;
    return job->test->is_done ? NULL : start_stage(job);
}

static os_process_t *start_case(job_t *job, test_case_t *test)
{
    job->test = test;
    job->stage = STAGE_JUDGE;
    job->start_ns = os_now_ns();
    pictures_remove(test->path, job->plan->console);
    return start_stage(job);
}

void suite_run(test_suite_t *suite, const test_plan_t *plan)
{
    size_t count = plan->jobs < suite->count ? plan->jobs : suite->count;
    job_t *jobs = alloc_zeroed(count, sizeof *jobs);
    os_process_t **processes = alloc_zeroed(count, sizeof(os_process_t *));
    for (size_t i = 0; i < count; i++) {
        jobs[i] = (job_t){.plan = plan,
                          .report_path = alloc_format("%s/test-%zu.report", plan->scratch, i),
                          .draft_path = alloc_format("%s/test-%zu.replay", plan->scratch, i)};
    }
    size_t started = 0;
    size_t printed = 0;
    for (bool is_busy = true; is_busy;) {
        is_busy = false;
        for (size_t i = 0; i < count; i++) {
            while (!processes[i] && started < suite->count && !os_stop_requested()) {
                processes[i] = start_case(&jobs[i], &suite->items[started++]);
            }
            is_busy |= processes[i] != NULL;
        }
        for (; printed < started && (suite->items[printed].is_done || !is_busy); printed++) {
            if (suite->items[printed].is_done) {
                test_case_print(&suite->items[printed]);
            }
        }
        int ended = is_busy ? os_process_wait_any(processes, count, -1) : -1;
        if (ended >= 0) {
            processes[ended] = finish_stage(&jobs[ended], processes[ended]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        free(jobs[i].report_path);
        free(jobs[i].draft_path);
    }
    free(jobs);
    free(processes);
}
