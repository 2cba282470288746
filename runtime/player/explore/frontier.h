/* The legs that found something new, and the choice of one to go on from.
 *
 * They are kept in *leads*, by what was new: code, a tracked place, a higher score, one branch that
 * came closer to going the other way, or one word of memory. A lead is chosen first, so a word that
 * is novel all the time cannot crowd out the rest. */
#pragma once

#include "base/pcg32.h"
#include "player/explore/trail.h"

typedef struct {
    legs_t legs;
    size_t newest;
    uint64_t tries;
    uint64_t vain_tries; /* since it last gained a leg */
    uint64_t gains;
    uint64_t last_gain; /* the search's effort then */
    uint64_t wait;      /* the effort that its recent gains took */
    uint64_t comebacks; /* gains from its own tries, after many that were vain */
} lead_t;

/* One for each word of memory, or for each counter. */
typedef struct {
    lead_t *all;
    ARRAY_OF(lead_t *) live;
} leads_t;

/* Set the first two. */
typedef struct {
    trail_t *trail;
    pcg32_t *random;
    lead_t code;
    lead_t places;
    lead_t scores;
    leads_t branches;
    leads_t words;
    lead_t *chosen;
} frontier_t;

/* Each takes the trail's `here`. */
void frontier_add(frontier_t *frontier, lead_t *lead);
void frontier_add_for_branch(frontier_t *frontier, uint32_t counter);
void frontier_add_for_word(frontier_t *frontier, uint32_t word);

/* After reach_is_new. */
void frontier_drop_closed_branches(frontier_t *frontier);

/* NULL if it has none. */
leg_t *frontier_choose(frontier_t *frontier);
void frontier_free(frontier_t *frontier);
