/* What a game's report of a replay means for its test. */
#include <inttypes.h>

#include "base/os_draft.h"
#include "base/text.h"
#include "commands/test/job.h"
#include "commands/test/prepend.h"
#include "timeline/format/replay.h"

void test_case_fail(test_case_t *test, status_t status, bytes_t message)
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

static void note_passed(test_case_t *test, const test_report_t *report)
{
    buffer_format(&test->message, "%" PRIu64 " frame%s", report->length,
                  report->length == 1 ? "" : "s");
    if (report->check_count) {
        buffer_format(&test->message, ", %" PRIu64 " check%s", report->check_count,
                      report->check_count == 1 ? "" : "s");
    }
    buffer_add_text(&test->message, report->ignores_output ? ", output off" : "");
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
        (job->plan->is_rehearsal ||
         os_copy_file(job->draft_path, job->test->path, OS_WRITE_SYNCED, problem));
    return job->test->was_updated;
}

static bool may_update(const test_report_t *report, status_t status, problem_t *problem)
{
    bool repeats_trap = status == STATUS_TRAPPED && !report->was_interrupted;
    if (report->has_new_trap) {
        return FAIL(problem, STATUS_DIFFERS, "not updated, because %.*s",
                    BYTES_ARGS(report->failure));
    }
    if (report->failed_checks.size && (status == STATUS_DIFFERS || repeats_trap)) {
        return FAIL(problem, STATUS_DIFFERS, "not updated, because a check fails");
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

static void list_moved_checks(test_case_t *test, uint64_t delay)
{
    checks_t checks = {0};
    problem_t ignored;
    bool is_read = test_case_read_checks(test, &checks, &ignored);
    for (size_t i = 0; is_read && i < checks.checks.count; i++) {
        const check_t *check = &checks.checks.items[i];
        if (check->moment == CHECK_AT_FRAME) {
            strings_add_format(&test->details, "%s:%u: change 'at %" PRIu64 "' to 'at %" PRIu64 "'",
                               check->path, check->line, check->frame, check->frame + delay);
        }
    }
    checks_free(&checks);
}

static double share_of_blocks(const built_game_t *game, const char *path)
{
    counts_t counts = {0};
    counts_add_file(&counts, path);
    coverage_tally_t tally = counts_tally(&counts, &game->design);
    free(counts.items);
    return tally.found ? (double)tally.hit / (double)tally.found : 0;
}

/* Only the baseline can say what the replay used to cover. Call it before the file is replaced. */
static void warn_of_lost_coverage(const job_t *job)
{
    const test_plan_t *plan = job->plan;
    double now = share_of_blocks(plan->game, job->counts_path);
    os_remove_file(job->counts_path);
    strings_t argv = {0};
    strings_add(&argv, plan->baseline->executable);
    strings_add(&argv, "--headless");
    strings_add_format(&argv, "--time-limit=%" PRIu64, plan->time_limit);
    strings_add_format(&argv, "--replay=%s", job->test->path);
    strings_add_format(&argv, "--counts=%s", job->counts_path);
    os_result_t result;
    problem_t ignored;
    double then = os_run(&(os_command_t){.argv = argv.items}, &result, &ignored)
                      ? share_of_blocks(plan->baseline, job->counts_path)
                      : 0;
    if (now < then * 2 / 3) {
        strings_add_format(&job->test->details,
                           "warning: it now runs %.0f%% of the cart's blocks, where it ran %.0f%% "
                           "of the baseline's; if it no longer gets into the game, see --prepend",
                           100 * now, 100 * then);
    }
    os_result_free(&result);
    strings_free(&argv);
}

static void update(const job_t *job, const test_report_t *report, status_t status)
{
    test_case_t *test = job->test;
    problem_t problem;
    bool may = may_update(report, status, &problem);
    if (may && job->plan->baseline && report->changes.size && !job->plan->is_rehearsal) {
        warn_of_lost_coverage(job);
    }
    if (!may || !replace_replay(job, report, &problem)) {
        test_case_fail(test, problem.status, bytes_of_text(problem.text));
    } else if (!test->was_updated) {
        note_passed(test, report);
    } else if (job->plan->prepended) {
        uint64_t length = prepend_length(job->plan->prepended);
        buffer_format(&test->message, "%" PRIu64 " frame%s put before it", length,
                      length == 1 ? "" : "s");
        list_moved_checks(test, length);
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

static void list_failed_checks(test_case_t *test, bytes_t lines)
{
    for (bytes_t line; text_take_line(&lines, &line);) {
        if (!bytes_equal(line, buffer_bytes(&test->message))) {
            strings_add_format(&test->details, "%.*s", BYTES_ARGS(line));
        }
    }
}

stage_t job_judge(job_t *job, const test_report_t *report, status_t status)
{
    const test_plan_t *plan = job->plan;
    test_case_t *test = job->test;
    if (plan->counts && !plan->is_rehearsal) {
        counts_add_file(plan->counts, job->counts_path);
    }
    bool still_traps = report->has_trapped && !report->has_new_trap && !report->was_interrupted;
    if (still_traps && plan->forbids_traps) {
        test_case_fail(test, STATUS_DIFFERS,
                       bytes_of_text("still traps, which --no-traps forbids"));
    } else if (plan->updates) {
        update(job, report, status);
    } else if (status) {
        test_case_fail(test, status, report->failure);
    } else {
        note_passed(test, report);
    }
    buffer_add_text(&test->message, still_traps && !test->status ? "; still traps" : "");
    test->compared_output_only =
        report->compares_output_only && !plan->updates && !report->ignores_output;
    list_failed_checks(test, report->failed_checks);
    if (report->has_trapped && (test->status || !plan->is_rehearsal)) {
        explainer_add_lines(plan->explainer, job_input(job), plan->time_limit, &test->details);
    }
    job->picture_position =
        report->failed_checks.size ? report->check_position : report->difference_position;
    return test->status && (report->differs || report->failed_checks.size) ? STAGE_ACTUAL
                                                                           : STAGE_DONE;
}
