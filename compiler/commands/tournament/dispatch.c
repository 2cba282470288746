#include "commands/tournament/dispatch.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/os_program.h"
#include "base/os_streams.h"
#include "base/os_threads.h"

/* Long enough to hide the start of a process, and short enough to lose to an interruption. */
#define BATCH_NS (250 * NS_PER_MS)
#define TERMINAL_PROGRESS_NS (200 * NS_PER_MS)
#define LOGGED_PROGRESS_NS (10 * NS_PER_SECOND)

/* How far the other jobs may run ahead of a slow batch. */
enum { SLOTS_PER_JOB = 4 };

/* A batch between its start and its recording. */
typedef struct {
    uint64_t first_match;
    uint32_t match_count;
    int64_t started_ns;
    buffer_t outcomes;
} slot_t;

typedef struct {
    const dispatch_t *plan;
    size_t slot_count;
    slot_t *slots;          /* a ring */
    os_process_t **workers; /* of each slot; NULL once it has finished */
    size_t running;
    uint64_t batches_started;
    uint64_t batches_recorded;
    uint64_t next_match;
    uint64_t stride; /* between the numbers of the shard's matches */
    uint64_t batch_size;

    uint64_t total; /* these count the shard's matches */
    uint64_t resumed;
    uint64_t handed_out;
    uint64_t recorded;
    int64_t began_ns;
    int64_t shown_ns;
    bool is_on_terminal;

    batch_t batch;
    match_record_t record;
} dispatcher_t;

static uint64_t at_most(uint64_t value, uint64_t limit)
{
    return value < limit ? value : limit;
}

/* The shard's first match from this one on that is still to be played, or else one past the end. */
static uint64_t unplayed_from(const dispatcher_t *self, uint64_t match)
{
    while (match <= self->plan->season->schedule.match_count &&
           ledger_held(self->plan->ledger, match)) {
        match += self->stride;
    }
    return match;
}

static void count_matches(dispatcher_t *self)
{
    const dispatch_t *plan = self->plan;
    shard_t shard = plan->ledger->shard.count ? plan->ledger->shard : (shard_t){1, 1};
    uint64_t all = plan->season->schedule.match_count;
    self->stride = at_most(shard.count, all);
    self->next_match = unplayed_from(self, shard.index);
    self->total = shard.index > all ? 0 : (all - shard.index) / self->stride + 1;
    for (uint64_t i = 0; plan->ledger->found && i < self->total; i++) {
        self->resumed += ledger_held(plan->ledger, shard.index + i * self->stride);
    }
    self->handed_out = self->recorded = self->resumed;
}

static bool start_batch(dispatcher_t *self, problem_t *problem)
{
    const dispatch_t *plan = self->plan;
    uint64_t left = self->total - self->handed_out;
    /* Towards the end, smaller batches keep every job busy. */
    uint64_t size = at_most(self->batch_size, (left + plan->job_count - 1) / plan->job_count);
    size_t index = self->batches_started++ % self->slot_count;
    self->slots[index] = (slot_t){self->next_match, (uint32_t)size, os_now_ns(), {0}};
    self->handed_out += size;

    batch_t *batch = &self->batch;
    batch->match_count = (uint32_t)size;
    season_t *season = plan->season;
    parameter_list_t *parameters[VENUE_LIMIT];
    uint32_t lists[VENUE_LIMIT] = {0}; /* for each map, 1 + its place among those */
    batch->list_count = 0;
    for (size_t i = 0; i < size; i++) {
        uint32_t map = schedule_map(&season->schedule, self->next_match);
        if (!lists[map]) {
            parameters[batch->list_count] = &season->venues.items[map].options.parameters;
            lists[map] = ++batch->list_count;
        }
        batch->lists[i] = lists[map] - 1;
        batch->seeds[i] = schedule_seed(&season->schedule, self->next_match);
        schedule_seat(&season->schedule, self->next_match, &batch->guests[i * batch->seat_count]);
        self->next_match = unplayed_from(self, self->next_match + self->stride);
    }
    char *path = alloc_format("%s/batch-%zu", plan->scratch_folder, index);
    worker_game_t game = {plan->executable, season->entrants.count, parameters};
    self->workers[index] = worker_start(&game, batch, path, &(strings_t){0}, problem);
    self->running += self->workers[index] != NULL;
    free(path);
    return self->workers[index] != NULL;
}

static bool start_batches(dispatcher_t *self, problem_t *problem)
{
    while (self->handed_out < self->total && self->running < self->plan->job_count &&
           self->batches_started - self->batches_recorded < self->slot_count) {
        if (!start_batch(self, problem)) {
            return false;
        }
    }
    return true;
}

static bool finish_batch(dispatcher_t *self, size_t index, problem_t *problem)
{
    slot_t *slot = &self->slots[index];
    uint64_t elapsed_ns = 1 + (uint64_t)(os_now_ns() - slot->started_ns);
    uint64_t fitting = 1 + slot->match_count * (uint64_t)BATCH_NS / elapsed_ns;
    self->batch_size =
        at_most(at_most(fitting, 4 * self->batch_size), BATCH_SEAT_LIMIT / self->batch.seat_count);
    os_process_t *worker = self->workers[index];
    self->workers[index] = NULL;
    self->running--;
    return worker_finish(worker, &slot->outcomes, problem);
}

static bool record_batch(dispatcher_t *self, const slot_t *slot, problem_t *problem)
{
    const dispatch_t *plan = self->plan;
    match_record_t *record = &self->record;
    archive_t archive = archive_loading_from(buffer_bytes(&slot->outcomes));
    record->number = slot->first_match;
    for (size_t i = 0; i < slot->match_count; i++) {
        season_describe(plan->season, record->number, record);
        batch_sync_outcome(&record->frames_played, record->results, record->seat_count, &archive);
        if (archive.error) {
            return FAIL(problem, STATUS_SYSTEM, "a match's result is unreadable: %s",
                        archive.error);
        }
        if (!ledger_add(plan->ledger, record, problem)) {
            return false;
        }
        record->number = unplayed_from(self, record->number + self->stride);
    }
    return ledger_flush(plan->ledger, problem);
}

static bool record_batches(dispatcher_t *self, problem_t *problem)
{
    for (; self->batches_recorded < self->batches_started; self->batches_recorded++) {
        size_t index = self->batches_recorded % self->slot_count;
        if (self->workers[index]) {
            break;
        }
        if (!record_batch(self, &self->slots[index], problem)) {
            return false;
        }
        self->recorded += self->slots[index].match_count;
        buffer_free(&self->slots[index].outcomes);
    }
    return true;
}

static void show_progress(dispatcher_t *self)
{
    int64_t now_ns = os_now_ns();
    int64_t interval_ns = self->is_on_terminal ? TERMINAL_PROGRESS_NS : LOGGED_PROGRESS_NS;
    if (now_ns - self->shown_ns < interval_ns) {
        return;
    }
    self->shown_ns = now_ns;
    buffer_t text = {0};
    buffer_format(&text, "%" PRIu64 " of %" PRIu64 " matches", self->recorded, self->total);
    if (self->recorded > self->resumed) {
        double rate = (double)(self->recorded - self->resumed) * (double)NS_PER_SECOND /
                      (double)(now_ns - self->began_ns);
        buffer_format(&text, ", %.1f a second, %.0f s to go", rate,
                      (double)(self->total - self->recorded) / rate);
    }
    if (self->is_on_terminal) {
        fprintf(stderr, "\r%s\033[K", buffer_text(&text));
    } else {
        log_notice("%s", buffer_text(&text));
    }
    buffer_free(&text);
}

static bool play_all(dispatcher_t *self, problem_t *problem)
{
    bool ok = start_batches(self, problem);
    while (ok && self->running && !os_stop_requested()) {
        int ended = os_process_wait_any(self->workers, self->slot_count, TERMINAL_PROGRESS_NS);
        /* Start before recording, so that no core waits; and after, as it frees slots. */
        ok = ended < 0 ||
             (finish_batch(self, (size_t)ended, problem) && start_batches(self, problem) &&
              record_batches(self, problem) && start_batches(self, problem));
        show_progress(self);
    }
    if (self->is_on_terminal) {
        fputs("\r\033[K", stderr);
    }
    if (os_stop_requested() && self->recorded < self->total) {
        return FAIL(problem, STATUS_SYSTEM,
                    "interrupted with %" PRIu64 " of %" PRIu64
                    " matches in %s; the same command resumes",
                    self->recorded, self->total, self->plan->ledger->path);
    }
    return ok && ledger_sync(self->plan->ledger, problem);
}

static void dispatcher_free(dispatcher_t *self)
{
    for (size_t i = 0; i < self->slot_count; i++) {
        if (self->workers[i]) {
            os_process_stop(self->workers[i]);
        }
    }
    for (size_t i = 0; i < self->slot_count; i++) {
        if (self->workers[i]) {
            os_result_t result = os_process_finish(self->workers[i]);
            os_result_free(&result);
        }
        buffer_free(&self->slots[i].outcomes);
    }
    free(self->slots);
    free(self->workers);
    free(self);
}

bool dispatch_run(const dispatch_t *plan, problem_t *problem)
{
    dispatcher_t *self = alloc_zeroed(1, sizeof *self);
    self->plan = plan;
    self->slot_count = SLOTS_PER_JOB * plan->job_count;
    self->slots = alloc_zeroed(self->slot_count, sizeof *self->slots);
    self->workers = alloc_zeroed(self->slot_count, sizeof(os_process_t *));
    self->batch_size = 1;
    self->began_ns = self->shown_ns = os_now_ns();
    self->is_on_terminal = os_is_terminal(stderr);
    self->batch.frames = plan->frames;
    self->batch.behaviour = plan->ledger->behaviour;
    self->batch.seat_count = plan->season->schedule.seat_count;
    count_matches(self);
    if (self->resumed) {
        log_notice("resuming: %s has %" PRIu64 " of %" PRIu64 " matches", plan->ledger->path,
                   self->resumed, self->total);
    }
    bool ok = play_all(self, problem);
    if (ok) {
        log_notice("%" PRIu64 " of %" PRIu64 " matches are in %s", self->recorded, self->total,
                   plan->ledger->path);
    }
    dispatcher_free(self);
    return ok;
}
