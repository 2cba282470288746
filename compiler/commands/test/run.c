/* Runs the built game on each replay: once to judge it and, if it differs, again for each picture,
 * so that a replay that passes is never rasterised. */
#include <inttypes.h>

#include "base/os_files.h"
#include "base/os_program.h"
#include "base/text.h"
#include "commands/test/job.h"
#include "commands/test/pictures.h"
#include "commands/test/prepend.h"
#include "system/process.h"

enum { REPORT_LIMIT = 1 << 20 };

static void add_judging_arguments(const job_t *job, strings_t *argv)
{
    strings_add_format(argv, "--%s=%s", job->plan->updates ? "replay" : "verify", job_input(job));
    for (size_t i = 0; i < job->test->checks.count; i++) {
        strings_add_format(argv, "--checks=%s", job->test->checks.items[i]);
    }
    if (job->plan->prepended) {
        strings_add_format(argv, "--checks-delay=%" PRIu64, prepend_length(job->plan->prepended));
    }
    os_remove_file(job->counts_path);
    if (job->plan->counts) {
        strings_add_format(argv, "--counts=%s", job->counts_path);
    }
    if (job->plan->updates) {
        strings_add_format(argv, "--record=%s", job->draft_path);
    }
}

static void add_picture_arguments(const job_t *job, strings_t *argv)
{
    picture_role_t role = job->stage == STAGE_ACTUAL ? PICTURE_ACTUAL : PICTURE_EXPECTED;
    char *path = picture_path(job->test->path, job->plan->console, role);
    strings_add_format(argv, "--replay=%s", job_input(job));
    strings_add_format(argv, "--frames=%" PRIu64, job->picture_position);
    strings_add_format(argv, "--screenshot=%s", path);
    free(path);
}

static os_process_t *start_stage(job_t *job)
{
    strings_t argv = {0};
    strings_add(&argv,
                (job->stage == STAGE_EXPECTED ? job->plan->baseline : job->plan->game)->executable);
    strings_add(&argv, "--headless");
    strings_add(&argv, "--log-level=error");
    strings_add_format(&argv, "--time-limit=%" PRIu64, job->plan->time_limit);
    strings_add_format(&argv, "--report=%s", job->report_path);
    (job->stage == STAGE_JUDGE ? add_judging_arguments : add_picture_arguments)(job, &argv);
    os_remove_file(job->report_path);
    problem_t problem;
    os_process_t *process = os_process_start(&(os_command_t){.argv = argv.items}, &problem);
    if (!process) {
        test_case_fail(job->test, problem.status, bytes_of_text(problem.text));
        job->test->is_done = true;
    }
    strings_free(&argv);
    return process;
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
    if (is_actual && job->plan->baseline && !job->plan->prepended) {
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
        job->stage == STAGE_JUDGE ? job_judge(job, &report, status) : after_picture(job, &report);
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
    problem_t problem;
    const test_plan_t *plan = job->plan;
    if (plan->prepended &&
        !prepend_write(plan->prepended, plan->console, test->path, job->prepended_path, &problem)) {
        test_case_fail(test, problem.status, bytes_of_text(problem.text));
        test->is_done = true;
        return NULL;
    }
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
                          .draft_path = alloc_format("%s/test-%zu.replay", plan->scratch, i),
                          .prepended_path = alloc_format("%s/test-%zu.prepended", plan->scratch, i),
                          .counts_path = alloc_format("%s/test-%zu.counts", plan->scratch, i)};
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
            if (suite->items[printed].is_done &&
                (!plan->is_rehearsal || suite->items[printed].status)) {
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
        free(jobs[i].prepended_path);
        free(jobs[i].counts_path);
    }
    free(jobs);
    free(processes);
}
