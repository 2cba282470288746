#include "commands/standings/films.h"

#include <inttypes.h>

#include "base/log.h"
#include "commands/tournament/rules.h"

/* With the largest map, a film then fits in what is kept of a process's output. */
enum { MOVE_LIMIT = 8000000 };

/* A match that is being played. */
typedef struct {
    const json_t *sitting;
    recorded_match_t match;
    lone_match_t plan;
    uint32_t guests[SEAT_LIMIT];
    strings_t log_paths;
    buffer_t film;
} take_t;

typedef struct {
    const filming_t *filming;
    cache_t *cache;
    built_game_t game;
    strings_t bots;                   /* the game's guests */
    uint32_t guest_of[ENTRANT_LIMIT]; /* from 1; 0 for an entrant that is not needed */
    ARRAY_OF(const json_t *) playable;
    size_t slot_count;
    take_t *takes;
    os_process_t **workers; /* NULL in a slot that is free */
} studio_t;

static bool open_match(take_t *take, const json_t *sitting, problem_t *problem)
{
    recorded_match_t *match = &take->match;
    take->sitting = sitting;
    match->results_path = json_string_value(json_object_get(sitting, "results"));
    if (!recorded_match_take(match, json_object_get(sitting, "line"), problem)) {
        return false;
    }
    const char *map = rules_map(match->record.rules);
    if (*map &&
        strcmp(map, digest_hex(digest_of(game_options_map(&match->game_options))).text) != 0) {
        return FAIL(problem, STATUS_BAD_INPUT, "the map of match %" PRIu64 " has changed",
                    match->number);
    }
    return match->record.frames_played <= MOVE_LIMIT / match->record.seat_count ||
           FAIL(problem, STATUS_BAD_INPUT, "match %" PRIu64 " has more than the limit of %d moves",
                match->number, MOVE_LIMIT);
}

static void close_match(take_t *take)
{
    recorded_match_free(&take->match);
    strings_free(&take->log_paths);
    buffer_free(&take->film);
    memset(take, 0, sizeof *take);
}

static void enlist_bots(studio_t *self, const recorded_match_t *match)
{
    for (size_t seat = 0; seat < match->bots.count; seat++) {
        uint32_t *guest = &self->guest_of[match->record.entrant_numbers[seat]];
        if (!*guest) {
            strings_add(&self->bots, match->bots.items[seat]);
            *guest = (uint32_t)self->bots.count;
        }
    }
}

static bool find_playable(studio_t *self, problem_t *problem)
{
    const filming_t *filming = self->filming;
    problem_t obstacle = {0};
    const char *page;
    json_t *sitting;
    bool ok = true;
    json_object_foreach(filming->matches, page, sitting)
    {
        problem_t cause;
        if (open_match(self->takes, sitting, &cause)) {
            enlist_bots(self, &self->takes->match);
            ARRAY_PUSH(&self->playable, sitting);
        } else {
            obstacle = cause;
            footage_t none = {sitting, .log_paths = &(strings_t){0}};
            ok = ok && filming->take(filming->context, &none, problem);
        }
        close_match(self->takes);
    }
    size_t all = json_object_size(filming->matches);
    if (self->playable.count < all) {
        log_notice("warning: %zu of the site's %zu matches cannot be watched: %s",
                   all - self->playable.count, all, obstacle.text);
    }
    return ok;
}

/* The matches differ only in their maps, so one game serves for them all. */
static bool build_game(studio_t *self, problem_t *problem)
{
    build_options_t options = *self->filming->build;
    options.inputs = self->bots;
    self->cache = cache_open(problem);
    bool ok = self->cache && open_match(self->takes, self->playable.items[0], problem) &&
              recorded_match_build(&self->takes->match, options, (build_kind_t){.is_quiet = true},
                                   self->cache, &self->game, problem);
    close_match(self->takes);
    return ok;
}

static bool start_take(studio_t *self, size_t slot, const json_t *sitting, problem_t *problem)
{
    take_t *take = &self->takes[slot];
    if (!open_match(take, sitting, problem)) {
        return false;
    }
    const match_record_t *record = &take->match.record;
    for (size_t seat = 0; seat < record->seat_count; seat++) {
        take->guests[seat] = self->guest_of[record->entrant_numbers[seat]] - 1;
        if (self->filming->keeps_logs) {
            strings_add_format(&take->log_paths, "%s/%zu-%zu.log", cache_scratch(self->cache), slot,
                               seat);
        }
    }
    take->plan = recorded_match_plan(&take->match, &self->game, &take->log_paths, self->cache);
    take->plan.guests = take->guests;
    take->plan.film = &take->film;
    self->workers[slot] = worker_start_match(&take->plan, slot, problem);
    return self->workers[slot];
}

static bool finish_take(studio_t *self, size_t slot, problem_t *problem)
{
    take_t *take = &self->takes[slot];
    match_record_t *record = &take->match.record;
    uint64_t recorded = results_outcome_hash(record);
    bool ok = worker_finish_match(&take->plan, self->workers[slot], &record->frames_played,
                                  record->results, problem);
    self->workers[slot] = NULL;
    footage_t footage = {take->sitting, buffer_bytes(&take->film), &take->log_paths,
                         results_outcome_hash(record) != recorded};
    ok = ok && self->filming->take(self->filming->context, &footage, problem);
    close_match(take);
    return ok;
}

static bool play_all(studio_t *self, problem_t *problem)
{
    size_t started = 0;
    bool ok = true;
    for (size_t finished = 0; ok && finished < self->playable.count; finished++) {
        for (size_t slot = 0; ok && slot < self->slot_count; slot++) {
            if (!self->workers[slot] && started < self->playable.count) {
                ok = start_take(self, slot, self->playable.items[started++], problem);
            }
        }
        ok = ok &&
             finish_take(self, (size_t)os_process_wait_any(self->workers, self->slot_count, -1),
                         problem);
    }
    return ok;
}

bool films_make(const filming_t *filming, problem_t *problem)
{
    studio_t *self = alloc_zeroed(1, sizeof *self);
    self->filming = filming;
    self->slot_count = os_processor_count();
    self->takes = alloc_zeroed(self->slot_count, sizeof *self->takes);
    self->workers = alloc_zeroed(self->slot_count, sizeof(os_process_t *));
    bool ok = find_playable(self, problem) &&
              (!self->playable.count || (build_game(self, problem) && play_all(self, problem)));
    for (size_t slot = 0; slot < self->slot_count; slot++) {
        if (self->workers[slot]) {
            os_process_stop(self->workers[slot]);
            os_result_t result = os_process_finish(self->workers[slot]);
            os_result_free(&result);
        }
        close_match(&self->takes[slot]);
    }
    built_game_free(&self->game);
    cache_close(self->cache);
    strings_free(&self->bots);
    free(self->playable.items);
    free(self->takes);
    free(self->workers);
    free(self);
    return ok;
}
