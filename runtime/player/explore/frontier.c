#include "player/explore/frontier.h"

#include "player/explore/inventor.h"
#include "player/explore/novelty.h"

enum {
    LEGS_LIMIT = 128 << 20, /* bytes */
    FEW_KEPT = 8,           /* in a lead whose older legs are outdone by the newer */
    MANY_VAIN_TRIES = 8,
    TRIES_PER_VAIN_TRY = 32,
};

static uint32_t below(frontier_t *frontier, uint64_t count)
{
    return pcg32_below(frontier->random, count);
}

static void empty(frontier_t *frontier, lead_t *lead)
{
    for (size_t i = 0; i < lead->legs.count; i++) {
        leg_release(frontier->trail, lead->legs.items[i]);
    }
    free(lead->legs.items);
    lead->legs = (legs_t){0};
}

void frontier_add(frontier_t *frontier, lead_t *lead)
{
    leg_t *leg = frontier->trail->here;
    bool keeps_all = lead == &frontier->code || lead == &frontier->places;
    lead->comebacks += lead == frontier->chosen && lead->vain_tries >= MANY_VAIN_TRIES;
    lead->vain_tries = 0;
    /* Each place is renewed half as often as the one before, so some legs are old and most new. */
    size_t place = (size_t)__builtin_ctzll(++lead->gains) % FEW_KEPT;
    if (!lead->legs.count ||
        (legs_size() < LEGS_LIMIT && (keeps_all || place >= lead->legs.count))) {
        ARRAY_PUSH(&lead->legs, leg_hold(leg));
    } else {
        leg_put(frontier->trail, &lead->legs.items[place % lead->legs.count], leg);
    }
}

void frontier_add_for_word(frontier_t *frontier, uint32_t word)
{
    if (!frontier->words) {
        frontier->words = alloc_zeroed(NOVELTY_MOST_WORDS, sizeof(lead_t));
    }
    if (!frontier->words[word].legs.count) {
        ARRAY_PUSH(&frontier->live_words, &frontier->words[word]);
    }
    frontier_add(frontier, &frontier->words[word]);
}

static uint64_t staleness(const lead_t *lead)
{
    return (lead->vain_tries * TRIES_PER_VAIN_TRY + lead->tries) / (1 + lead->comebacks);
}

/* The freshest or the stalest of a few. */
static size_t draw_word(frontier_t *frontier, uint32_t draws, bool wants_stale)
{
    lead_t **words = frontier->live_words.items;
    size_t best = below(frontier, frontier->live_words.count);
    while (--draws) {
        size_t other = below(frontier, frontier->live_words.count);
        best = (staleness(words[other]) < staleness(words[best])) != wants_stale ? other : best;
    }
    return best;
}

static void make_room(frontier_t *frontier)
{
    while (legs_size() > LEGS_LIMIT && frontier->live_words.count) {
        size_t index = draw_word(frontier, 4, true);
        empty(frontier, frontier->live_words.items[index]);
        frontier->live_words.items[index] =
            frontier->live_words.items[--frontier->live_words.count];
    }
}

/* The author's hints get most of the time, when there are any. */
static lead_t *choose_lead(frontier_t *frontier)
{
    lead_t *hint = below(frontier, 2) ? &frontier->places : &frontier->scores;
    hint = hint->legs.count            ? hint
           : hint == &frontier->places ? &frontier->scores
                                       : &frontier->places;
    if (hint->legs.count && below(frontier, 3)) {
        return hint;
    }
    if (!frontier->live_words.count || (frontier->code.legs.count && !below(frontier, 3))) {
        return &frontier->code;
    }
    return frontier->live_words
        .items[draw_word(frontier, random_scale(frontier->random, 8), false)];
}

leg_t *frontier_choose(frontier_t *frontier)
{
    make_room(frontier);
    lead_t *lead = frontier->chosen = choose_lead(frontier);
    if (!lead->legs.count) {
        return NULL;
    }
    lead->tries++;
    lead->vain_tries++;
    leg_t *leg = lead->legs.items[below(frontier, lead->legs.count)];
    for (uint32_t draws = random_scale(frontier->random, 6); draws; draws--) {
        leg_t *other = lead->legs.items[below(frontier, lead->legs.count)];
        leg = other->visits < leg->visits ? other : leg;
    }
    leg->visits++;
    return leg;
}

void frontier_free(frontier_t *frontier)
{
    empty(frontier, &frontier->code);
    empty(frontier, &frontier->places);
    empty(frontier, &frontier->scores);
    for (size_t i = 0; i < frontier->live_words.count; i++) {
        empty(frontier, frontier->live_words.items[i]);
    }
    free(frontier->live_words.items);
    free(frontier->words);
}
