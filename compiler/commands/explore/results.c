/* Turns the sketches that a search has left into its results. */
#include <inttypes.h>

#include "base/log.h"
#include "base/os_draft.h"
#include "base/os_program.h"
#include "base/path.h"
#include "commands/explore/finding.h"
#include "commands/explore/request.h"

/* For each finding. A count of frames keeps a run that was given --frames repeatable. */
enum { SHRINKING_SECONDS = 10, SHRINKING_FRAMES = 1000000 };

/* Whether it is named as only cartc would: the prefix, and then that many hexadecimal digits, or
 * any number of them if that is 0. */
static bool is_named(const char *path, const char *prefix, size_t digits)
{
    const char *name = path_name(path);
    size_t size = strlen(prefix);
    size_t found = strncmp(name, prefix, size) ? 0 : strspn(name + size, "0123456789abcdef");
    return found && (!digits || found == digits) && !strcmp(name + size + found, ".replay");
}

static char *picture_of(const request_t *request, bytes_t name)
{
    const console_t *console = request->workshop.ordinary.console;
    return alloc_format("%s/%.*s.%s", request->findings, BYTES_ARGS(name),
                        console->draw ? "png" : console->text_extension);
}

static void remove_finding(const request_t *request, const char *path)
{
    char *picture = picture_of(request, path_stem(path));
    if (is_named(path, FINDING_TRAP "-", 8) || is_named(path, FINDING_HANG "-", 8) ||
        is_named(path, FINDING_CHECK "-", 8) || is_named(path, FINDING_FAULT "-", 8)) {
        os_remove_file(path);
        os_remove_file(picture);
    }
    free(picture);
}

typedef struct {
    strings_t kept; /* paths */
    status_t status;
    size_t unconfirmed;
} tally_t;

/* A name depends on the build of the cart, so an old finding that still fails may get another. */
static void finish_one(request_t *request, const finding_t *finding, const char *old_path,
                       tally_t *tally)
{
    char *path =
        alloc_format("%s/%.*s.replay", request->findings, BYTES_ARGS(finding->report.name));
    char *picture = picture_of(request, finding->report.name);
    problem_t problem;
    bool is_repeat = strings_have(&tally->kept, path);
    bool is_kept =
        !is_repeat && finding_confirm(finding, &request->workshop, path, picture, &problem);
    bool is_slow_frame = !is_repeat && !is_kept && problem.status == STATUS_DIFFERS &&
                         bytes_equal_text(finding->report.kind, FINDING_HANG);
    if (is_kept) {
        strings_add(&tally->kept, path);
        bool is_check = bytes_equal_text(finding->report.kind, FINDING_CHECK);
        tally->status =
            is_check && tally->status != STATUS_TRAPPED ? STATUS_DIFFERS : STATUS_TRAPPED;
    } else if (!is_repeat) {
        log_notice("%s: %s", old_path, problem.text);
        tally->unconfirmed += !is_slow_frame;
    }
    if ((is_repeat || is_kept || is_slow_frame) && !strings_have(&tally->kept, old_path)) {
        remove_finding(request, old_path);
    }
    free(picture);
    free(path);
}

status_t findings_finish(request_t *request)
{
    strings_t paths = replays_in(request->findings);
    finding_t *findings = alloc_zeroed(paths.count, sizeof *findings);
    strings_t *commands = alloc_zeroed(paths.count, sizeof *commands);
    for (size_t i = 0; i < paths.count; i++) {
        commands[i] = finding_begin(&findings[i], &request->workshop, paths.items[i], i);
        if (request->frames.given) {
            strings_add_format(&commands[i], "--frames=%" PRIu64,
                               SHRINKING_FRAMES + request->frames.value / 4);
        } else {
            strings_add_format(&commands[i], "--seconds=%d", SHRINKING_SECONDS);
        }
    }
    os_result_t *results = workshop_run_all(commands, paths.count, request->jobs.value);
    os_forget_stop_request(); /* each shrinker has left the best that it had */
    tally_t tally = {0};
    for (size_t i = 0; i < paths.count; i++) {
        problem_t problem;
        if (!finding_read(&findings[i], &request->workshop, &results[i], &problem)) {
            log_notice("%s: %s", paths.items[i], problem.text);
            tally.unconfirmed++;
        } else if (findings[i].report.kind.size) {
            finish_one(request, &findings[i], paths.items[i], &tally);
        } else {
            log_notice("%s no longer fails%s", paths.items[i],
                       request->workshop.checks.count ? "" : ", or needs --checks");
        }
        os_result_free(&results[i]);
        finding_free(&findings[i]);
    }
    printf("%zu finding%s in %s", tally.kept.count, tally.kept.count == 1 ? "" : "s",
           request->findings);
    printf(tally.unconfirmed ? ", and %zu more that could not be confirmed\n" : "\n",
           tally.unconfirmed);
    fflush(stdout);
    strings_free(&tally.kept);
    strings_free(&paths);
    free(results);
    free(commands);
    free(findings);
    return tally.status || !tally.unconfirmed ? tally.status : STATUS_SYSTEM;
}

/* Each job has chosen for itself, and earlier runs and other builds have left theirs. */
static bool choose(const request_t *request, const strings_t *present, strings_t *chosen,
                   problem_t *problem)
{
    char *folder = workshop_scratch(&request->workshop, "corpus", 0);
    char *report = workshop_scratch(&request->workshop, "choice.report", 0);
    strings_t argv = request_task(request, report, folder);
    for (size_t i = 0; i < present->count; i++) {
        if (is_named(present->items[i], CORPUS_LATEST, 0)) {
            strings_add(chosen, present->items[i]);
        } else {
            strings_add_format(&argv, "--replay=%s", present->items[i]);
        }
    }
    bool has_folder = os_make_folders(folder, problem);
    os_result_t *result = workshop_run_all(&argv, 1, 1);
    bool ok = has_folder && workshop_succeeded(&request->workshop, result, problem);
    strings_t sketches = replays_in(folder);
    strings_add_all(chosen, &sketches);
    strings_free(&sketches);
    os_result_free(result);
    free(result);
    free(report);
    free(folder);
    return ok;
}

/* Adds the paths that it has written. */
static bool record(const request_t *request, const strings_t *chosen, strings_t *written,
                   problem_t *problem)
{
    strings_t drafts = {0};
    strings_t *commands = alloc_zeroed(chosen->count, sizeof *commands);
    for (size_t i = 0; i < chosen->count; i++) {
        char *draft = workshop_scratch(&request->workshop, "corpus.replay", i);
        strings_add(&drafts, draft);
        commands[i] = workshop_recording(&request->workshop, chosen->items[i], draft);
        free(draft);
    }
    os_result_t *results = workshop_run_all(commands, chosen->count, request->jobs.value);
    bool ok = !os_stop_requested();
    for (size_t i = 0; i < chosen->count; i++) {
        char *path = path_from(request->corpus, path_name(chosen->items[i]));
        /* A job that did not run this time may have left a `latest` that now traps. */
        ok = ok &&
             (results[i].exit_status == STATUS_TRAPPED ||
              workshop_succeeded(&request->workshop, &results[i], problem)) &&
             os_copy_file(drafts.items[i], path, 0, problem);
        strings_add(written, path);
        free(path);
        os_result_free(&results[i]);
    }
    strings_free(&drafts);
    free(results);
    free(commands);
    return ok;
}

/* One from an earlier run may matter again, with other hints or once the cart is mended. */
static bool retire(const request_t *request, const char *path, problem_t *problem)
{
    if (!strings_have(&request->replays, path)) {
        os_remove_file(path);
        return true;
    }
    char *spare = path_from(request->spares, path_name(path));
    bool ok = os_make_folders(request->spares, problem) &&
              (os_move(path, spare) || os_file_failure(problem, "write", spare));
    free(spare);
    return ok;
}

bool corpus_finish(const request_t *request, problem_t *problem)
{
    strings_t present = replays_in(request->corpus);
    strings_t chosen = {0};
    strings_t written = {0};
    bool ok =
        choose(request, &present, &chosen, problem) && record(request, &chosen, &written, problem);
    for (size_t i = 0; ok && i < present.count; i++) {
        ok = !is_named(present.items[i], "", 16) || strings_have(&written, present.items[i]) ||
             retire(request, present.items[i], problem);
    }
    if (ok) {
        printf("%zu replay%s in %s\n", written.count, written.count == 1 ? "" : "s",
               request->corpus);
    } else if (os_stop_requested()) {
        problem_set(problem, STATUS_SYSTEM, "%s has not been tidied; run this again to finish",
                    request->corpus);
    }
    strings_free(&written);
    strings_free(&chosen);
    strings_free(&present);
    return ok;
}
