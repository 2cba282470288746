#include "commands/tournament/schedule.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/pcg32.h"

/* Apart from those that a console gives its world and its seats. */
#define RING_STREAM (UINT64_C(1) << 32)

typedef struct {
    uint64_t hash;
    uint32_t entrant;
} place_t;

static int compare_places(const void *left, const void *right)
{
    const place_t *one = left;
    const place_t *other = right;
    if (one->hash != other->hash) {
        return one->hash < other->hash ? -1 : 1;
    }
    return (one->entrant > other->entrant) - (one->entrant < other->entrant);
}

static void arrange_ring(schedule_t *schedule, uint64_t seed)
{
    uint32_t count = schedule->entrant_count;
    place_t *places = alloc_zeroed(count, sizeof *places);
    for (uint32_t i = 0; i < count; i++) {
        places[i] =
            (place_t){schedule->keys ? hash64(&seed, sizeof seed, schedule->keys[i]) : 0, i};
    }
    qsort(places, count, sizeof *places, compare_places);
    for (uint32_t i = 0; i < count; i++) {
        schedule->ring[i] = places[i].entrant;
    }
    free(places);
    if (!schedule->keys) {
        pcg32_t random = pcg32_seeded(seed, RING_STREAM);
        pcg32_shuffle(&random, schedule->ring, count, count);
    }
    schedule->ring_seed = seed;
}

static uint64_t matches_of_a_seed(const schedule_t *schedule)
{
    return (uint64_t)schedule->entrant_count * schedule->map_count;
}

bool schedule_init(schedule_t *schedule, range_option_t seeds, uint32_t entrant_count,
                   uint32_t seat_count, uint32_t map_count, problem_t *problem)
{
    if (seeds.last - seeds.first >= SCHEDULE_MATCH_LIMIT / entrant_count / map_count) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "--seeds asks for more than the limit of %" PRIu64 " matches",
                    SCHEDULE_MATCH_LIMIT);
    }
    *schedule =
        (schedule_t){.first_seed = seeds.first,
                     .match_count = (seeds.last - seeds.first + 1) * entrant_count * map_count,
                     .entrant_count = entrant_count,
                     .seat_count = seat_count,
                     .map_count = map_count,
                     .ring = alloc_zeroed(entrant_count, sizeof *schedule->ring)};
    arrange_ring(schedule, seeds.first);
    return true;
}

void schedule_free(schedule_t *schedule)
{
    free(schedule->keys);
    free(schedule->ring);
    *schedule = (schedule_t){0};
}

void schedule_set_keys(schedule_t *schedule, uint64_t *keys)
{
    free(schedule->keys);
    schedule->keys = keys;
    arrange_ring(schedule, schedule->first_seed);
}

uint64_t schedule_seed(const schedule_t *schedule, uint64_t match)
{
    return schedule->first_seed + (match - 1) / matches_of_a_seed(schedule);
}

uint32_t schedule_map(const schedule_t *schedule, uint64_t match)
{
    return (uint32_t)((match - 1) / schedule->entrant_count % schedule->map_count);
}

uint64_t schedule_first_match(const schedule_t *schedule, uint64_t seed, uint32_t map)
{
    if (seed < schedule->first_seed || seed > schedule_seed(schedule, schedule->match_count)) {
        return 0;
    }
    return 1 + (seed - schedule->first_seed) * matches_of_a_seed(schedule) +
           (uint64_t)map * schedule->entrant_count;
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
