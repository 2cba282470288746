#include "commands/run/watch.h"

#include "base/log.h"
#include "base/os_program.h"
#include "base/os_threads.h"
#include "system/file_stamp.h"

typedef struct {
    strings_t paths;
    digest_t stamp; /* of all of them in order, as the latest build found them */
} watch_t;

static void watch_file(watch_t *watch, const char *path)
{
    if (!path) {
        return;
    }
    for (size_t i = 0; i < watch->paths.count; i++) {
        if (!strcmp(watch->paths.items[i], path)) {
            return;
        }
    }
    strings_add(&watch->paths, path);
    file_stamp_add(&watch->stamp, path);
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
        file_stamp_add(&watch->stamp, watch->paths.items[i]);
    }
    return !digest_equal(before, watch->stamp);
}

/* The game that is running is replaced only by one that has been built. */
static void rebuild(launch_t *current, watch_t *watch, const launch_request_t *request)
{
    problem_t problem;
    launch_t next = {0};
    bool is_prepared = launch_prepare(&next, request, &problem);
    watch_files(watch, &next.host_sources);
    if (is_prepared && launch_build(&next, request, &problem)) {
        launch_discard(current);
        *current = next;
        if (!launch_start(current, request, &problem)) {
            problem_report(&problem);
        }
        return;
    }
    problem_report(&problem);
    log_notice("the build failed; %swaiting for a change",
               current->process ? "the last game keeps running, " : "");
    launch_discard(&next);
}

/* Returns once the files have changed and then settled, since a compiler writes in several steps.
 * False if asked to stop. */
static bool wait_for_change(launch_t *current, watch_t *watch)
{
    bool has_changed = false;
    while (!os_stop_requested()) {
        if (!current->process) {
            os_sleep_ns(LAUNCH_MOMENT_NS);
        } else if (launch_has_ended(current) && !os_stop_requested()) {
            log_notice("the game ended with status %d; waiting for a change",
                       launch_finish(current));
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

void watch_and_launch(const launch_request_t *request)
{
    watch_t watch = {0};
    watch_files(&watch, &request->build.inputs);
    watch_files(&watch, &request->build.hosts);
    watch_files(&watch, &request->build.profiles);
    watch_file(&watch, request->build.font);
    watch_file(&watch, request->build.icon);
    launch_t current = {0};
    do {
        rebuild(&current, &watch, request);
    } while (wait_for_change(&current, &watch));
    launch_discard(&current);
    strings_free(&watch.paths);
}
