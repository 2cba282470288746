/* Finds values in memory that have not been seen before.
 *
 * It watches the parts of memory that have ever changed, as 32-bit *words*. A word is novel when
 * one of its bytes has a new value, or when it or one of its halves sets a record, high or low. So
 * random numbers soon run out of novelty, and a position does not. Bytes that change often, and
 * whatever the input, are *noise* and count as 0. */
#pragma once

#include "base/alloc.h"
#include "timeline/game.h"

enum { NOVELTY_MOST_WORDS = 1 << 15 };

/* Empty when zeroed. */
typedef struct {
    ARRAY_OF(struct watched_line *) lines;
    struct unwatched_memory *memories;
    uint32_t memory_count;
    uint64_t credit;          /* towards the next search for lines that have changed */
    ARRAY_OF(uint32_t) novel; /* the numbers of the words, as of the latest look */
} novelty_t;

/* Sets `novel`. The game must not have trapped. */
void novelty_look(novelty_t *novelty, game_t *game, bool is_notable);

/* To learn what is noise, call it with each in turn: at some state, after playing on from there,
 * and after as many frames from the same state with other input. */
typedef enum { TRIAL_START, TRIAL_FIRST_END, TRIAL_SECOND_END } trial_stage_t;
void novelty_try(novelty_t *novelty, game_t *game, trial_stage_t stage);

void novelty_free(novelty_t *novelty);
