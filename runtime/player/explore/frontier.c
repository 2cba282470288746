#include "player/explore/frontier.h"

#include "player/explore/inventor.h"
#include "player/explore/novelty.h"

enum {
    LEGS_LIMIT = 128 << 20, /* bytes */
    FEW_KEPT = 8,           /* in a lead whose older legs are outdone by the newer */
    MANY_VAIN_TRIES = 8,
    TRIES_PER_VAIN_TRY = 32,
    DRAW_BITS = 8,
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

static bool keeps_all(const frontier_t *frontier, const lead_t *lead)
{
    return lead == &frontier->code || lead == &frontier->places;
}

void frontier_add(frontier_t *frontier, lead_t *lead)
{
    leg_t *leg = frontier->trail->here;
    lead->comebacks += lead == frontier->chosen && lead->vain_tries >= MANY_VAIN_TRIES;
    lead->vain_tries = 0;
    uint64_t effort = frontier->trail->pilot->effort;
    lead->wait = lead->wait / 2 + effort - lead->last_gain;
    lead->last_gain = effort;
    /* Each place is renewed half as often as the one before, so some legs are old and most new. */
    size_t place = (size_t)__builtin_ctzll(++lead->gains) % FEW_KEPT;
    if (!lead->legs.count ||
        (legs_size() < LEGS_LIMIT && (keeps_all(frontier, lead) || place >= lead->legs.count))) {
        lead->newest = lead->legs.count;
        ARRAY_PUSH(&lead->legs, leg_hold(leg));
    } else {
        lead->newest = place % lead->legs.count;
        leg_put(frontier->trail, &lead->legs.items[lead->newest], leg);
    }
}

static void add_to_one_of(frontier_t *frontier, leads_t *leads, size_t count, uint32_t index)
{
    if (!leads->all) {
        leads->all = alloc_zeroed(count, sizeof(lead_t));
    }
    if (!leads->all[index].legs.count) {
        ARRAY_PUSH(&leads->live, &leads->all[index]);
    }
    frontier_add(frontier, &leads->all[index]);
}

void frontier_add_for_branch(frontier_t *frontier, uint32_t counter)
{
    add_to_one_of(frontier, &frontier->branches, frontier->trail->pilot->reach.count, counter);
}

void frontier_add_for_word(frontier_t *frontier, uint32_t word)
{
    add_to_one_of(frontier, &frontier->words, NOVELTY_MOST_WORDS, word);
}

static double staleness(const lead_t *lead)
{
    return (double)(lead->vain_tries * TRIES_PER_VAIN_TRY + lead->tries) /
           (double)(1 + lead->comebacks);
}

static double freshness(const lead_t *lead)
{
    return -staleness(lead);
}

/* Noise gains all the time. A level or a score gains seldom, and only after a search. */
static double dullness(const lead_t *lead)
{
    return (staleness(lead) + TRIES_PER_VAIN_TRY) * (double)lead->gains / (double)(lead->wait + 1);
}

/* The least of a few, by that measure. */
static size_t draw(frontier_t *frontier, const leads_t *leads, uint32_t draws,
                   double (*measure)(const lead_t *lead))
{
    lead_t **live = leads->live.items;
    size_t best = below(frontier, leads->live.count);
    while (--draws) {
        size_t other = below(frontier, leads->live.count);
        best = measure(live[other]) < measure(live[best]) ? other : best;
    }
    return best;
}

static void drop(frontier_t *frontier, leads_t *leads, size_t index)
{
    empty(frontier, leads->live.items[index]);
    leads->live.items[index] = leads->live.items[--leads->live.count];
}

static void make_room(frontier_t *frontier)
{
    while (legs_size() > LEGS_LIMIT && frontier->words.live.count + frontier->branches.live.count) {
        leads_t *leads = frontier->words.live.count ? &frontier->words : &frontier->branches;
        drop(frontier, leads, draw(frontier, leads, 4, freshness));
    }
}

void frontier_drop_closed_branches(frontier_t *frontier)
{
    leads_t *leads = &frontier->branches;
    for (size_t i = leads->live.count; i--;) {
        if (!reach_is_open(&frontier->trail->pilot->reach,
                           (size_t)(leads->live.items[i] - leads->all))) {
            drop(frontier, leads, i);
        }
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
    uint32_t third = below(frontier, 3);
    const leads_t *leads =
        third == 1 && frontier->branches.live.count ? &frontier->branches : &frontier->words;
    if (!leads->live.count || (frontier->code.legs.count && !third)) {
        return &frontier->code;
    }
    size_t index = below(frontier, 3) ? draw(frontier, leads, 1 << DRAW_BITS, dullness)
                                      : draw(frontier, leads,
                                             random_scale(frontier->random, DRAW_BITS), staleness);
    return leads->live.items[index];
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
    if (!keeps_all(frontier, lead) && below(frontier, 2)) {
        return lead->legs.items[lead->newest];
    }
    leg_t *leg = lead->legs.items[below(frontier, lead->legs.count)];
    for (uint32_t draws = random_scale(frontier->random, 6); draws; draws--) {
        leg_t *other = lead->legs.items[below(frontier, lead->legs.count)];
        leg = other->visits < leg->visits ? other : leg;
    }
    leg->visits++;
    return leg;
}

static void free_leads(frontier_t *frontier, leads_t *leads)
{
    while (leads->live.count) {
        drop(frontier, leads, 0);
    }
    free(leads->live.items);
    free(leads->all);
}

void frontier_free(frontier_t *frontier)
{
    empty(frontier, &frontier->code);
    empty(frontier, &frontier->places);
    empty(frontier, &frontier->scores);
    free_leads(frontier, &frontier->branches);
    free_leads(frontier, &frontier->words);
}
