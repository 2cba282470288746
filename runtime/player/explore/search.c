/* What a search keeps of each leg, and how it shares that. */
#include "player/explore/search.h"

#include <inttypes.h>

#include "base/os_files.h"
#include "base/path.h"
#include "player/explore/trail_file.h"

enum { SECONDS_BETWEEN_SHARING = 4, MOST_FINDINGS = 100 };

static void stop_unless(search_t *search, bool ok, const problem_t *problem)
{
    if (!ok) {
        player_fail(search->pilot->player, problem);
        player_stop(search->pilot->player);
    }
}

static bool is_known(const search_t *search, const failure_t *failure)
{
    for (size_t i = 0; i < search->failures.count; i++) {
        const failure_t *known = &search->failures.items[i];
        if (known->cause == failure->cause && known->place == failure->place) {
            return true;
        }
    }
    return search->failures.count >= MOST_FINDINGS;
}

static void keep_findings(void *context)
{
    search_t *search = context;
    for (size_t i = 0; search->task->findings && i < search->pilot->failures.count; i++) {
        const failure_t *failure = &search->pilot->failures.items[i];
        if (!is_known(search, failure)) {
            ARRAY_PUSH(&search->failures, *failure);
            char *name = failure_name(failure, search->pilot->player->cart);
            char *path = alloc_format("%s/%s.replay", search->task->findings, name);
            problem_t problem;
            stop_unless(search,
                        os_file_info(path, NULL) ||
                            trail_write(&search->trail, search->trail.here, path, &problem),
                        &problem);
            free(path);
            free(name);
        }
    }
}

static void report(search_t *search)
{
    buffer_t best = {0};
    if (search->hints.best.kind) {
        reading_describe(&search->hints.best, &best);
    }
    const reach_t *reach = &search->pilot->reach;
    explore_report_t report = {.frames = search->pilot->frames,
                               .reached = {reach->ever, reach->count},
                               .places = search->hints.place_count,
                               .best = buffer_bytes(&best)};
    problem_t problem;
    stop_unless(search, task_report(search->task, &report, &problem), &problem);
    buffer_free(&best);
    search->reported_ns = os_now_ns();
}

bool search_take_stock(void *context)
{
    search_t *search = context;
    game_t *game = search->pilot->game;
    leg_t *leg = search->trail.here;
    if (os_now_ns() - search->reported_ns > NS_PER_SECOND / 2) {
        report(search);
    }
    if (game->outcome.phase == GAME_TRAPPED) {
        return !player_should_stop(search->pilot->player);
    }
    frontier_t *frontier = &search->frontier;
    bool can_lead = search_is_guided(search) && !leg->is_over && leg->position < LONGEST_PLAY;
    reach_t *reach = &search->pilot->reach;
    uint32_t old_holders = leg->holders;
    if (can_lead) {
        reach_find_nearer(reach);
        for (size_t i = 0; i < reach->nearer.count; i++) {
            frontier_add_for_branch(frontier, reach->nearer.items[i]);
        }
    }
    bool has_new_code = reach_is_new(reach);
    if (has_new_code) {
        corpus_note_new_code(&search->corpus);
        frontier_drop_closed_branches(frontier);
    }
    if (has_new_code && can_lead) {
        frontier_add(frontier, &frontier->code);
    }
    uint32_t old_count = search->hints.place_count;
    leg->place = hints_find_place(&search->hints, game);
    if (leg->place > old_count && !leg->is_over) {
        frontier_add(frontier, &frontier->places);
    }
    if (hints_beat_best(&search->hints, game)) {
        leg_put(&search->trail, &search->corpus.best, leg);
        if (can_lead) {
            frontier_add(frontier, &frontier->scores);
        }
    }
    if (can_lead && search->task->findings) {
        novelty_look(&search->novelty, game, has_new_code);
        for (size_t i = 0; i < search->novelty.novel.count; i++) {
            frontier_add_for_word(frontier, search->novelty.novel.items[i]);
            leg_put(&search->trail, &search->latest, leg);
        }
    }
    if (can_lead && search->task->findings && leg->holders > old_holders) {
        trail_remember_if_far(&search->trail);
    }
    return !player_should_stop(search->pilot->player);
}

static char *latest_path(const search_t *search)
{
    return alloc_format("%s/" CORPUS_LATEST "%" PRIu64 ".replay", search->task->corpus,
                        search->task->job.value);
}

static bool write_corpus(search_t *search, problem_t *problem)
{
    char *latest = latest_path(search);
    bool ok = corpus_write(&search->corpus, &search->frontier.places, search->hints.place_count,
                           problem) &&
              (!search->latest || trail_write(&search->trail, search->latest, latest, problem));
    free(latest);
    return ok;
}

/* Plays what the other jobs have found, for a small part of the time. A file may have gone. */
static void import(search_t *search)
{
    strings_t paths = os_paths_in(search->task->corpus);
    int64_t end_ns = os_now_ns() + SECONDS_BETWEEN_SHARING * NS_PER_SECOND / 8;
    char *own = latest_path(search);
    for (size_t i = 0; i < paths.count && os_now_ns() < end_ns; i++) {
        const char *name = path_name(paths.items[i]);
        bool is_new = strncmp(name, CORPUS_LATEST, strlen(CORPUS_LATEST)) != 0
                          ? !strings_have(&search->imported, name) &&
                                !strings_have(&search->corpus.written, name)
                          : strcmp(name, path_name(own)) != 0;
        problem_t ignored;
        if (is_new && path_has_extension(name, "replay") &&
            trail_read(&search->trail, paths.items[i], search_take_stock, search, &ignored) &&
            !strings_have(&search->imported, name)) {
            strings_add(&search->imported, name);
        }
    }
    free(own);
    strings_free(&paths);
}

static bool share(search_t *search, problem_t *problem)
{
    if (os_now_ns() - search->shared_ns < SECONDS_BETWEEN_SHARING * NS_PER_SECOND) {
        return true;
    }
    bool ok = write_corpus(search, problem);
    if (search->task->has_peers && search_is_guided(search)) {
        import(search);
    }
    search->shared_ns = os_now_ns();
    return ok;
}

static bool run(search_t *search, problem_t *problem)
{
    task_t task = *search->task;
    if (!hints_bind(&search->hints, search->pilot->player->cart, &task.tracked, task.maximised,
                    problem)) {
        return false;
    }
    for (size_t i = 0; i < task.replays.count; i++) {
        if (!trail_read(&search->trail, task.replays.items[i], search_take_stock, search,
                        problem)) {
            return false;
        }
        strings_add(&search->imported, path_name(task.replays.items[i]));
    }
    /* The limits are for the search itself, and an unfinished reading must replace nothing. */
    task.frames.value += search->pilot->effort;
    task.start_ns = search->shared_ns = os_now_ns();
    if (player_should_stop(search->pilot->player)) {
        return true;
    }
    const task_t *given = search->task;
    search->task = &task;
    bool ok = true;
    while (ok && task.findings && !task_is_spent(&task, search->pilot, 1)) {
        ok = search_make_outing(search, problem) && share(search, problem);
    }
    search->task = given;
    report(search);
    return ok && write_corpus(search, problem);
}

bool task_search(const task_t *task, pilot_t *pilot, problem_t *problem)
{
    search_t search = {task, pilot, .random = pcg32_seeded(task->seed.value, task->job.value)};
    search.trail = (trail_t){pilot, .on_failure = keep_findings, .context = &search};
    search.inventor.random = &search.random;
    search.frontier = (frontier_t){&search.trail, .random = &search.random};
    search.corpus = (corpus_t){&search.trail, .folder = task->corpus};
    bool ok = run(&search, problem);
    leg_release(&search.trail, search.latest);
    leg_release(&search.trail, search.roamer);
    corpus_free(&search.corpus);
    frontier_free(&search.frontier);
    trail_free(&search.trail);
    hints_free(&search.hints);
    novelty_free(&search.novelty);
    inventor_free(&search.inventor);
    free(search.failures.items);
    strings_free(&search.imported);
    return ok;
}
