/* Who sits where. Each seed has one round for each entrant, on each map. The seed puts the entrants
 * in a ring, which turns by one seat each round, so on a map every entrant has every seat once. */
#pragma once

#include "base/options.h"

#define SCHEDULE_MATCH_LIMIT (UINT64_C(1) << 32)

typedef struct {
    uint64_t first_seed;
    uint64_t match_count; /* matches are numbered from 1 */
    uint32_t entrant_count;
    uint32_t seat_count;
    uint32_t map_count;
    uint64_t *keys; /* see schedule_set_keys */
    uint32_t *ring; /* that of `ring_seed` */
    uint64_t ring_seed;
} schedule_t;

MUST_USE bool schedule_init(schedule_t *schedule, range_option_t seeds, uint32_t entrant_count,
                            uint32_t seat_count, uint32_t map_count, problem_t *problem);
void schedule_free(schedule_t *schedule);

/* Takes over a key for each entrant. The ring is then in the order of a hash of the key and the
 * seed, so an entrant can join without moving the others. With NULL, as at first, it is shuffled.
 */
void schedule_set_keys(schedule_t *schedule, uint64_t *keys);

uint64_t schedule_seed(const schedule_t *schedule, uint64_t match);
/* From 0. */
uint32_t schedule_map(const schedule_t *schedule, uint64_t match);
/* From 1. */
uint32_t schedule_round(const schedule_t *schedule, uint64_t match);
/* The number of round 1; or 0 if the seed is not played. */
uint64_t schedule_first_match(const schedule_t *schedule, uint64_t seed, uint32_t map);
/* Gives the entrant in each seat. */
void schedule_seat(schedule_t *schedule, uint64_t match, uint32_t *entrants);
