/* Who sits where. Each seed has one round for each entrant. The seed puts the entrants in a ring,
 * which turns by one seat each round, so over a seed every entrant has every seat once. */
#pragma once

#include "base/options.h"

#define SCHEDULE_MATCH_LIMIT (UINT64_C(1) << 32)

typedef struct {
    uint64_t first_seed;
    uint64_t match_count; /* matches are numbered from 1 */
    uint32_t entrant_count;
    uint32_t seat_count;
    uint32_t *ring; /* that of `ring_seed` */
    uint64_t ring_seed;
} schedule_t;

MUST_USE bool schedule_init(schedule_t *schedule, range_option_t seeds, uint32_t entrant_count,
                            uint32_t seat_count, problem_t *problem);
void schedule_free(schedule_t *schedule);

uint64_t schedule_seed(const schedule_t *schedule, uint64_t match);
/* From 1. */
uint32_t schedule_round(const schedule_t *schedule, uint64_t match);
/* Gives the entrant in each seat. */
void schedule_seat(schedule_t *schedule, uint64_t match, uint32_t *entrants);
