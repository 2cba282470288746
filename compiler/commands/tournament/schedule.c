#include "commands/tournament/schedule.h"

#include <inttypes.h>

#include "base/pcg32.h"

/* Apart from those that a console gives its world and its seats. */
#define RING_STREAM (UINT64_C(1) << 32)

static void arrange_ring(schedule_t *schedule, uint64_t seed)
{
    for (uint32_t i = 0; i < schedule->entrant_count; i++) {
        schedule->ring[i] = i;
    }
    pcg32_t random = pcg32_seeded(seed, RING_STREAM);
    pcg32_shuffle(&random, schedule->ring, schedule->entrant_count, schedule->entrant_count);
    schedule->ring_seed = seed;
}

bool schedule_init(schedule_t *schedule, range_option_t seeds, uint32_t entrant_count,
                   uint32_t seat_count, problem_t *problem)
{
    if (seeds.last - seeds.first >= SCHEDULE_MATCH_LIMIT / entrant_count) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "--seeds asks for more than the limit of %" PRIu64 " matches",
                    SCHEDULE_MATCH_LIMIT);
    }
    *schedule = (schedule_t){.first_seed = seeds.first,
                             .match_count = (seeds.last - seeds.first + 1) * entrant_count,
                             .entrant_count = entrant_count,
                             .seat_count = seat_count,
                             .ring = alloc_zeroed(entrant_count, sizeof *schedule->ring)};
    arrange_ring(schedule, seeds.first);
    return true;
}

void schedule_free(schedule_t *schedule)
{
    free(schedule->ring);
    *schedule = (schedule_t){0};
}

uint64_t schedule_seed(const schedule_t *schedule, uint64_t match)
{
    return schedule->first_seed + (match - 1) / schedule->entrant_count;
}

uint32_t schedule_round(const schedule_t *schedule, uint64_t match)
{
    return 1 + (uint32_t)((match - 1) % schedule->entrant_count);
}

void schedule_seat(schedule_t *schedule, uint64_t match, uint32_t *entrants)
{
    if (schedule->ring_seed != schedule_seed(schedule, match)) {
        arrange_ring(schedule, schedule_seed(schedule, match));
    }
    for (uint32_t seat = 0; seat < schedule->seat_count; seat++) {
        entrants[seat] = schedule->ring[(match - 1 + seat) % schedule->entrant_count];
    }
}
