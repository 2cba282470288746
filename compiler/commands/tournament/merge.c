#include "commands/tournament/merge.h"

#include <inttypes.h>

#include "base/log.h"
#include "commands/tournament/rules.h"

typedef struct {
    uint64_t seed;
    uint32_t map;
    uint32_t round;
    uint64_t outcome_hash;
    size_t first_placing;
} match_summary_t;

typedef struct {
    const merge_observer_t *observer;
    const char *path; /* of the file being read */

    /* These come from the first match. */
    json_t *rules;
    char *rules_source;
    uint32_t entrant_count;
    uint32_t seat_count;
    tally_t *tally;

    ARRAY_OF(match_summary_t) matches;
    ARRAY_OF(placing_t) placings;
    bool has_unknown_status;
} merge_t;

static void warn_once_of_unknown_status(merge_t *merge, const match_record_t *match, size_t seat)
{
    if (!merge->has_unknown_status && !seat_status_is_known(&match->results[seat])) {
        log_notice("warning: %s: match %" PRIu64 " has the status '%s'; an unknown one does not "
                   "count as a fault",
                   merge->path, match->number, match->results[seat].status);
        merge->has_unknown_status = true;
    }
}

static bool collect(void *context, const match_record_t *match, problem_t *problem)
{
    merge_t *merge = context;
    if (!merge->rules) {
        merge->rules = json_incref(match->rules);
        merge->rules_source = alloc_format("at the start of %s", merge->path);
        merge->entrant_count = match->entrant_count;
        merge->seat_count = match->seat_count;
        merge->tally = tally_new(match->entrant_count);
    }
    if (!rules_match(match->rules, merge->rules, "map", merge->rules_source, problem) ||
        !tally_introduce(merge->tally, match, problem)) {
        return false;
    }
    ARRAY_PUSH(&merge->matches,
               (match_summary_t){match->seed, tally_placing(merge->tally, match, 0).map,
                                 match->round, results_outcome_hash(match), merge->placings.count});
    for (size_t seat = 0; seat < match->seat_count; seat++) {
        ARRAY_PUSH(&merge->placings, tally_placing(merge->tally, match, seat));
        warn_once_of_unknown_status(merge, match, seat);
    }
    if (merge->observer) {
        merge->observer->see(merge->observer->context, merge->path, match);
    }
    return true;
}

static bool read_files(merge_t *merge, const strings_t *paths, problem_t *problem)
{
    for (size_t i = 0; i < paths->count; i++) {
        merge->path = paths->items[i];
        results_end_t end;
        if (!results_read(merge->path, collect, merge, &end, problem)) {
            return false;
        }
        if (end.is_torn) {
            log_notice("warning: %s: its last line is cut short, and is left out", merge->path);
        }
    }
    return merge->matches.count ||
           FAIL(problem, STATUS_BAD_INPUT, "%s: there is no match in it", merge->path);
}

static int compare_matches(const void *left, const void *right)
{
    const match_summary_t *one = left;
    const match_summary_t *other = right;
    if (one->seed != other->seed) {
        return one->seed < other->seed ? -1 : 1;
    }
    if (one->map != other->map) {
        return one->map < other->map ? -1 : 1;
    }
    return (one->round > other->round) - (one->round < other->round);
}

static void warn_of_imbalance(const merge_t *merge, uint64_t seed_count, uint64_t repeats)
{
    uint64_t missing = seed_count * merge->entrant_count - (merge->matches.count - repeats);
    if (repeats) {
        log_notice("warning: matches that appear more than once count once (repeats: %" PRIu64 ")",
                   repeats);
    }
    if (missing) {
        log_notice("warning: these seeds lack %" PRIu64 " of their %" PRIu64
                   " matches, so the seats are uneven; is a shard missing or unfinished?",
                   missing, seed_count * merge->entrant_count);
    }
}

static bool count_matches(merge_t *merge, problem_t *problem)
{
    match_summary_t *matches = merge->matches.items;
    qsort(matches, merge->matches.count, sizeof *matches, compare_matches);
    uint64_t seed_count = 0; /* once for each map that a seed is on */
    uint64_t repeats = 0;
    for (size_t i = 0; i < merge->matches.count; i++) {
        const match_summary_t *match = &matches[i];
        if (!i || compare_matches(match - 1, match)) {
            seed_count += !i || match[-1].seed != match->seed || match[-1].map != match->map;
            tally_add(merge->tally, match->seed, merge->placings.items + match->first_placing,
                      merge->seat_count);
        } else if (match[-1].outcome_hash == match->outcome_hash) {
            repeats++;
        } else {
            return FAIL(problem, STATUS_BAD_INPUT,
                        "round %" PRIu32 " of seed %" PRIu64 " appears twice with different "
                        "results; `cartc rematch` shows which is right",
                        match->round, match->seed);
        }
    }
    warn_of_imbalance(merge, seed_count, repeats);
    return true;
}

tally_t *merge_results(const strings_t *paths, const merge_observer_t *observer, problem_t *problem)
{
    merge_t merge = {.observer = observer};
    if (!read_files(&merge, paths, problem) || !count_matches(&merge, problem)) {
        tally_free(merge.tally);
        merge.tally = NULL;
    }
    json_decref(merge.rules);
    free(merge.rules_source);
    free(merge.matches.items);
    free(merge.placings.items);
    return merge.tally;
}
