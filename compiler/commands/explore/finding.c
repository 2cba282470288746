#include "commands/explore/finding.h"

#include <inttypes.h>

#include "base/os_draft.h"
#include "base/os_program.h"
#include "base/path.h"
#include "base/text.h"
#include "timeline/format/test_report.h"

strings_t finding_begin(finding_t *finding, const workshop_t *workshop, const char *replay,
                        size_t number)
{
    *finding = (finding_t){.report_path = workshop_scratch(workshop, "shrunk.report", number),
                           .shrunk_path = workshop_scratch(workshop, "shrunk.replay", number)};
    strings_t argv = workshop_task(workshop, &(strings_t){0}, finding->report_path);
    strings_add_format(&argv, "--replay=%s", replay);
    strings_add_format(&argv, "--shrunk=%s", finding->shrunk_path);
    return argv;
}

bool finding_read(finding_t *finding, const workshop_t *workshop, const os_result_t *result,
                  problem_t *problem)
{
    return workshop_succeeded(workshop, result, problem) &&
           (workshop_read_report(finding->report_path, explore_report_fields, &finding->report,
                                 &finding->report_file) ||
            FAIL(problem, STATUS_SYSTEM, "the shrinker left no report"));
}

/* Running out of the searcher's fuel is a hang only if the frame then takes too long. */
static bool is_the_same(const finding_t *finding, const workshop_t *workshop,
                        const test_report_t *played, problem_t *problem)
{
    if (bytes_equal_text(finding->report.kind, FINDING_HANG) && !workshop->ordinary.identity.fuel) {
        return (played->has_trapped && played->was_interrupted) ||
               FAIL(problem, STATUS_DIFFERS,
                    "it is no hang: the frame is slow, but ends within %" PRIu64
                    " s; a larger --fuel lets the search go past it",
                    frame_time_limit(workshop->time_limit));
    }
    bytes_t failure = finding->report.failure;
    bool fails_too = !bytes_equal_text(finding->report.kind, FINDING_CHECK) ||
                     (played->failed_checks.size &&
                      memmem(played->failed_checks.data, played->failed_checks.size, failure.data,
                             failure.size));
    return (fails_too && !played->differs && !played->was_interrupted) ||
           FAIL(problem, STATUS_DIFFERS, "an ordinary build plays it differently");
}

static const char *plural(uint64_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}

static void print(const finding_t *finding, workshop_t *workshop, const char *path,
                  const char *picture)
{
    const explore_report_t *report = &finding->report;
    strings_t lines = {0};
    strings_add_format(&lines, "%s: %.*s", path, BYTES_ARGS(report->failure));
    if (workshop->ordinary.console->pack_input) {
        strings_add_format(
            &lines, "%" PRIu64 " frame%s and %" PRIu64 " press%s, from %" PRIu64 " and %" PRIu64,
            report->frames, plural(report->frames, "s"), report->presses,
            plural(report->presses, "es"), report->old_frames, report->old_presses);
    } else if (workshop->ordinary.console->commands) {
        strings_add_format(&lines, "%" PRIu64 " command%s, from %" PRIu64, report->frames,
                           plural(report->frames, "s"), report->old_frames);
    }
    if (!bytes_equal_text(report->kind, FINDING_CHECK) && !os_stop_requested()) {
        explainer_add_lines(&workshop->explainer, path, frame_time_limit(workshop->time_limit),
                            &lines);
    }
    if (picture && os_file_info(picture, NULL)) {
        strings_add_format(&lines, "picture: %s", picture);
    }
    buffer_t text = {0};
    for (size_t i = 0; i < lines.count; i++) {
        buffer_add_text(&text, i ? "  " : "");
        text_add_escaped(&text, bytes_of_text(lines.items[i]));
        buffer_add_byte(&text, '\n');
    }
    fputs(buffer_text(&text), stdout);
    fflush(stdout);
    buffer_free(&text);
    strings_free(&lines);
}

bool finding_confirm(const finding_t *finding, workshop_t *workshop, const char *path,
                     const char *picture, problem_t *problem)
{
    char *recorded = workshop_scratch(workshop, "confirmed.replay", 0);
    char *report_path = workshop_scratch(workshop, "confirmed.report", 0);
    strings_t argv = workshop_recording(workshop, finding->shrunk_path, recorded);
    strings_add_format(&argv, "--report=%s", report_path);
    for (size_t i = 0; i < workshop->checks.count; i++) {
        strings_add_format(&argv, "--checks=%s", workshop->checks.items[i]);
    }
    if (picture) {
        strings_add_format(&argv, "--screenshot=%s", picture);
    }
    os_result_t *result = workshop_run_all(&argv, 1, 1);
    test_report_t played = {0};
    buffer_t file = {0};
    bool has_played = !os_stop_requested() && result->exit_status != STATUS_SYSTEM &&
                      workshop_read_report(report_path, test_report_fields, &played, &file);
    result->exit_status = has_played ? STATUS_OK : STATUS_SYSTEM;
    bool ok = workshop_succeeded(workshop, result, problem) &&
              is_the_same(finding, workshop, &played, problem) &&
              os_copy_file(recorded, path, OS_WRITE_SYNCED, problem);
    if (ok) {
        print(finding, workshop, path, picture);
    } else if (picture) {
        os_remove_file(picture);
    }
    buffer_free(&file);
    os_result_free(result);
    free(result);
    free(report_path);
    free(recorded);
    return ok;
}

void finding_free(finding_t *finding)
{
    free(finding->report_path);
    free(finding->shrunk_path);
    buffer_free(&finding->report_file);
}
