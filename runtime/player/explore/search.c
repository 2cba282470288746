/* The search: again and again, go back to a leg that found something, and make an *outing* of
 * random input from there. */
#include <inttypes.h>

#include "base/os_files.h"
#include "base/path.h"
#include "player/explore/corpus.h"
#include "player/explore/hints.h"
#include "player/explore/inventor.h"
#include "player/explore/novelty.h"
#include "player/explore/task.h"
#include "player/explore/trail_file.h"

enum {
    LONGEST_PLAY = 3600 * FRAMES_PER_SECOND,
    LONGEST_RANDOM_PLAY = 300 * FRAMES_PER_SECOND,
    LONG_OUTING = 256, /* legs */
    LEGS_TO_A_REPEAT = 4,
    OUTINGS_TO_A_LONG_ONE = 128,
    RETRACED_BITS = 4,
    OUTINGS_TO_A_TRIAL = 16,
    OUTINGS_TO_A_NEW_GAME = 2048,
    SECONDS_BETWEEN_SHARING = 4,
    MOST_FINDINGS = 100,
};

typedef struct {
    const task_t *task;
    pilot_t *pilot;
    pcg32_t random;
    trail_t trail;
    inventor_t inventor;
    novelty_t novelty;
    hints_t hints;
    frontier_t frontier;
    corpus_t corpus;
    leg_t *latest; /* to find something new in memory */
    ARRAY_OF(failure_t) failures;
    strings_t imported; /* names in the corpus */
    uint64_t outings;
    int64_t reported_ns;
    int64_t shared_ns;
} search_t;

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

static bool is_guided(const search_t *search)
{
    return !search->task->is_random && !search->pilot->game->console->seats;
}

/* At the end of each new leg. Returns whether the search may go on. */
static bool take_stock(void *context)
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
    bool can_lead = is_guided(search) && !leg->is_over && leg->position < LONGEST_PLAY;
    bool has_new_code = reach_is_new(&search->pilot->reach);
    if (has_new_code) {
        corpus_note_new_code(&search->corpus);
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
    return !player_should_stop(search->pilot->player);
}

static bool start_new_game(search_t *search, problem_t *problem)
{
    const player_options_t *options = &search->pilot->player->options;
    game_start_t start = {
        .seed = options->seed.given || !search->outings ? options->seed.value
                                                        : pcg32_next(&search->random),
        .behaviour = BEHAVIOUR_LATEST,
        .parameters = options->parameters,
    };
    if (!trail_boot(&search->trail, &start, (bytes_t){0}, problem)) {
        return false;
    }
    take_stock(search);
    return true;
}

/* Plays the same frames twice, once with nothing held, to learn what does not depend on input. */
static void make_trial(search_t *search)
{
    trail_t *trail = &search->trail;
    game_t *game = search->pilot->game;
    leg_t *start = leg_hold(trail->here);
    uint32_t length = 1 + pcg32_below(&search->random, search->inventor.longest_hold);
    for (trial_stage_t stage = TRIAL_START; !trail->here->is_over; stage++) {
        novelty_try(&search->novelty, game, stage);
        if (stage == TRIAL_SECOND_END) {
            break;
        }
        trail_go_to(trail, start);
        frame_t frame = inventor_idle(&search->inventor, game->console);
        if (stage == TRIAL_FIRST_END || game->console->commands) {
            inventor_next(&search->inventor, game, &frame);
        }
        trail_extend(trail, &frame, length);
        if (trail->here->length < length || frame.is_restart) {
            break;
        }
    }
    take_stock(search);
    leg_release(trail, start);
}

/* What led here may well lead further. */
static void repeat_earlier_leg(search_t *search, frame_t *frame, uint64_t *length)
{
    const leg_t *leg = search->trail.here;
    for (uint32_t back = random_scale(&search->random, 5) - 1; back && leg->parent; back--) {
        leg = leg->parent;
    }
    if (leg->parent && !leg->is_restart) {
        *frame = (frame_t){.input = {leg->input, leg->input_size}};
        *length = leg->length;
    }
}

static void play_on(search_t *search, uint64_t legs, uint64_t last_position)
{
    trail_t *trail = &search->trail;
    for (; legs && !trail->here->is_over && trail->here->position < last_position &&
           !task_is_spent(search->task, search->pilot, 1);
         legs--) {
        frame_t frame;
        uint64_t length = inventor_next(&search->inventor, search->pilot->game, &frame);
        if (is_guided(search) && !pcg32_below(&search->random, LEGS_TO_A_REPEAT)) {
            repeat_earlier_leg(search, &frame, &length);
        }
        uint64_t room = last_position - trail->here->position;
        trail_extend(trail, &frame, (uint32_t)(length < room ? length : room));
        take_stock(search);
        if (!trail->here->is_over && !pcg32_below(&search->random, 64)) {
            inventor_choose_style(&search->inventor, search->pilot->game);
        }
    }
}

static void play(search_t *search, const frame_t *frame, uint32_t length)
{
    if (length && !search->trail.here->is_over && !player_should_stop(search->pilot->player)) {
        trail_extend(&search->trail, frame, length);
        take_stock(search);
    }
}

/* The newest state may be doomed, like a jump that falls short. So this starts a few legs earlier,
 * and plays them again with a change or two. */
static void retrace(search_t *search, leg_t *end)
{
    leg_t *legs[1 << RETRACED_BITS];
    uint32_t count = 0;
    leg_t *start = leg_hold(end);
    for (uint32_t left = random_scale(&search->random, RETRACED_BITS);
         left && start->parent && !start->parent->is_over; left--, start = start->parent) {
        legs[count++] = start;
    }
    trail_go_to(&search->trail, start);
    inventor_choose_style(&search->inventor, search->pilot->game);
    for (uint32_t i = count; i--;) {
        frame_t frame = {.is_restart = legs[i]->is_restart,
                         .input = {legs[i]->input, legs[i]->input_size}};
        uint32_t length = legs[i]->length;
        uint32_t other_length = pcg32_below(&search->random, 2 * length + 1);
        bool changes = i + 1 == count || !pcg32_below(&search->random, count);
        inventor_follow(&search->inventor, search->pilot->game->console, &frame);
        play(search, &frame, changes ? other_length : length);
        if (changes && other_length < length && !search->trail.here->is_over &&
            pcg32_below(&search->random, 4)) {
            inventor_vary(&search->inventor, search->pilot->game, &frame);
            play(search, &frame, length - other_length);
        }
    }
    leg_release(&search->trail, end);
}

static bool make_outing(search_t *search, problem_t *problem)
{
    const console_t *console = search->pilot->player->cart->console;
    bool goes_back = search->outings % OUTINGS_TO_A_NEW_GAME && is_guided(search);
    leg_t *leg = goes_back ? frontier_choose(&search->frontier) : NULL;
    bool retraces = leg && pcg32_below(&search->random, 2);
    if (retraces) {
        retrace(search, leg);
    } else if (leg) {
        trail_go_to(&search->trail, leg);
    } else if (!start_new_game(search, problem)) {
        return false;
    }
    search->outings++;
    if (search->trail.here->is_over || !game_is_running(search->pilot->game)) {
        search->pilot->frames++; /* or --frames would never run out */
        return true;
    }
    inventor_choose_style(&search->inventor, search->pilot->game);
    if (!is_guided(search)) {
        play_on(search, UINT64_MAX,
                console->default_frames ? console->default_frames : LONGEST_RANDOM_PLAY);
        return true;
    }
    if (leg && !retraces && !pcg32_below(&search->random, OUTINGS_TO_A_TRIAL)) {
        make_trial(search);
    }
    if (search->trail.here->parent) {
        frame_t last = leg_frame(search->trail.here, 0);
        inventor_follow(&search->inventor, console, &last);
    }
    bool is_long = !leg || !pcg32_below(&search->random, OUTINGS_TO_A_LONG_ONE);
    play_on(search, is_long ? LONG_OUTING : random_scale(&search->random, 4), LONGEST_PLAY);
    return true;
}

static bool write_corpus(search_t *search, problem_t *problem)
{
    char *latest = alloc_format("%s/" CORPUS_LATEST "%" PRIu64 ".replay", search->task->corpus,
                                search->task->job.value);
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
    for (size_t i = 0; i < paths.count && os_now_ns() < end_ns; i++) {
        const char *name = path_name(paths.items[i]);
        problem_t ignored;
        if (path_has_extension(name, "replay") && !strings_have(&search->imported, name) &&
            !strings_have(&search->corpus.written, name) &&
            trail_read(&search->trail, paths.items[i], take_stock, search, &ignored)) {
            strings_add(&search->imported, name);
        }
    }
    strings_free(&paths);
}

static bool share(search_t *search, problem_t *problem)
{
    if (os_now_ns() - search->shared_ns < SECONDS_BETWEEN_SHARING * NS_PER_SECOND) {
        return true;
    }
    bool ok = write_corpus(search, problem);
    if (search->task->has_peers && is_guided(search)) {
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
        if (!trail_read(&search->trail, task.replays.items[i], take_stock, search, problem)) {
            return false;
        }
        strings_add(&search->imported, path_name(task.replays.items[i]));
    }
    /* The limits are for the search itself, and an unfinished reading must replace nothing. */
    task.frames.value += search->pilot->frames;
    task.start_ns = search->shared_ns = os_now_ns();
    if (player_should_stop(search->pilot->player)) {
        return true;
    }
    const task_t *given = search->task;
    search->task = &task;
    bool ok = true;
    while (ok && task.findings && !task_is_spent(&task, search->pilot, 1)) {
        ok = make_outing(search, problem) && share(search, problem);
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
