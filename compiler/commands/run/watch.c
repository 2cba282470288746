#include "commands/run/watch.h"

#include "base/log.h"
#include "base/os_program.h"
#include "commands/run/changes.h"

#define LOOK_NS (20 * NS_PER_MS)
/* An editor or a compiler writes in several steps. */
#define SETTLING_NS (40 * NS_PER_MS)

enum {
    MOST_MAKES = 3,
    RESTS_PER_LOOK = 20, /* so that looking at a large tree keeps no core busy */
};

typedef struct {
    launch_request_t *request; /* that the running game was built from */
    cache_t *cache;            /* in whose scratch folder each game leaves its play for the next */
    changes_t changes;
    launch_t current;
} watch_t;

/* A source that changes meanwhile was either saved by the author or written by `make`. Making again
 * serves both, and the limit is for a rule that writes one every time. */
static bool make_until_settled(changes_t *changes, const launch_request_t *request,
                               problem_t *problem)
{
    bool is_made;
    int count = 0;
    do {
        is_made = project_make(&request->project, problem);
    } while (changes_in_sources(changes) && ++count < MOST_MAKES && !os_stop_requested());
    return is_made;
}

static bool build(watch_t *watch, launch_request_t *request, launch_t *next, problem_t *problem)
{
    if (!launch_request_read_again(request, watch->request, problem)) {
        return false;
    }
    changes_follow_sources(&watch->changes, request);
    bool is_made = make_until_settled(&watch->changes, request, problem);
    changes_follow_inputs(&watch->changes, request);
    bool is_prepared = is_made && launch_prepare(next, request, problem);
    changes_add_inputs(&watch->changes, &next->host_sources);
    return is_prepared && launch_build(next, request, problem);
}

/* The game that is running is replaced only by one that has been built. */
static void rebuild(watch_t *watch)
{
    problem_t problem;
    launch_request_t request = {0};
    launch_t launch = {.watched = cache_scratch(watch->cache)};
    if (build(watch, &request, &launch, &problem)) {
        launch_stop(&watch->current);
        if (!os_stop_requested() && !launch_start(&launch, &request, &problem)) {
            problem_report(&problem);
        }
        launch_t old_launch = watch->current;
        launch_request_t old_request = *watch->request;
        watch->current = launch;
        *watch->request = request;
        launch = old_launch;
        request = old_request;
    } else if (!os_stop_requested()) {
        problem_report(&problem);
        log_notice("the build failed; %swaiting for a change",
                   watch->current.process ? "the last game keeps running, " : "");
    }
    launch_discard(&launch);
    launch_request_free(&request);
}

static void rest(launch_t *current, int64_t time_ns)
{
    if (!current->process) {
        os_sleep_ns(time_ns);
    } else if (launch_has_ended(current, time_ns) && !os_stop_requested()) {
        log_notice("the game ended with status %d; waiting for a change", launch_finish(current));
    }
}

/* Returns once the files have changed and then settled. False if asked to stop. */
static bool wait_for_change(watch_t *watch)
{
    bool has_changed = false;
    int64_t rest_ns = LOOK_NS;
    while (!os_stop_requested()) {
        rest(&watch->current, has_changed ? SETTLING_NS : rest_ns);
        int64_t start_ns = os_now_ns();
        bool is_changing = changes_in_sources(&watch->changes);
        is_changing |= changes_in_inputs(&watch->changes);
        if (has_changed && !is_changing) {
            log_notice("a file changed; rebuilding");
            return true;
        }
        has_changed = is_changing;
        rest_ns = (os_now_ns() - start_ns) * RESTS_PER_LOOK;
        rest_ns = rest_ns < LOOK_NS ? LOOK_NS : rest_ns < NS_PER_SECOND ? rest_ns : NS_PER_SECOND;
    }
    return false;
}

status_t watch_and_launch(launch_request_t *request)
{
    problem_t problem;
    watch_t watch = {request, .cache = cache_open(&problem)};
    if (!watch.cache) {
        return problem_report(&problem);
    }
    if (project_file_find(&request->project, "make") &&
        !project_file_find(&request->project, "sources")) {
        log_notice(PROJECT_FILE_NAME " has no sources to watch; add a line such as: sources = *.c");
    }
    changes_follow_sources(&watch.changes, request);
    do {
        rebuild(&watch);
    } while (wait_for_change(&watch));
    launch_discard(&watch.current);
    changes_free(&watch.changes);
    cache_close(watch.cache);
    return STATUS_OK;
}
