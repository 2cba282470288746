/* The search: again and again, go back to a leg that found something, and make an *outing* of
 * random input from there. */
#pragma once

#include "player/explore/corpus.h"
#include "player/explore/hints.h"
#include "player/explore/inventor.h"
#include "player/explore/novelty.h"
#include "player/explore/task.h"

enum { LONGEST_PLAY = 3600 * FRAMES_PER_SECOND };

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
    leg_t *roamer;      /* where one long game has got to */
    uint64_t stretches; /* that it has gone */
    uint64_t roamed;    /* the effort that has gone to such games */
    int64_t reported_ns;
    int64_t shared_ns;
} search_t;

static inline bool search_is_guided(const search_t *search)
{
    return !search->task->is_random && !search->pilot->game->console->seats;
}

/* At the end of each new leg, with the search. Returns whether that may go on. */
bool search_take_stock(void *context);
MUST_USE bool search_make_outing(search_t *search, problem_t *problem);
