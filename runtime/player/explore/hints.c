#include "player/explore/hints.h"

#include <math.h>

enum { MOST_PLACES = 1 << 18, SLOT_COUNT = 2 * MOST_PLACES };

typedef struct place_slot {
    uint64_t hash;
    uint32_t place;
} slot_t;

bool hints_bind(hints_t *hints, const cart_t *cart, const strings_t *tracked, const char *maximised,
                problem_t *problem)
{
    for (size_t i = 0; i < tracked->count; i++) {
        value_t value;
        if (!value_find(cart, bytes_of_text(tracked->items[i]), &value, problem)) {
            problem_add_context(problem, "--track");
            return false;
        }
        ARRAY_PUSH(&hints->tracked, value);
    }
    hints->slots = alloc_zeroed(tracked->count ? SLOT_COUNT : 0, sizeof(slot_t));
    hints->maximises = maximised;
    if (maximised && !value_find(cart, bytes_of_text(maximised), &hints->maximised, problem)) {
        problem_add_context(problem, "--maximise");
        return false;
    }
    return true;
}

static uint64_t hash_reading(const reading_t *reading, uint64_t seed)
{
    switch (reading->kind) {
    case READING_INTEGER:
        return hash64(&reading->integer, sizeof reading->integer, seed);
    case READING_FLOAT: /* or a position would never be the same twice */
        return hash64(&(double){floor(reading->real)}, sizeof(double), seed);
    case READING_TEXT:
        return hash64(reading->text.data, reading->text.size, seed);
    default:
        return seed + 1;
    }
}

uint32_t hints_find_place(hints_t *hints, game_t *game)
{
    if (!hints->tracked.count) {
        return 0;
    }
    uint64_t hash = 0;
    for (size_t i = 0; i < hints->tracked.count; i++) {
        value_read(&hints->tracked.items[i], game, &hints->reading);
        hash = hash_reading(&hints->reading, hash);
    }
    size_t at = hash % SLOT_COUNT;
    while (hints->slots[at].place && hints->slots[at].hash != hash) {
        at = (at + 1) % SLOT_COUNT;
    }
    if (!hints->slots[at].place && hints->place_count < MOST_PLACES) {
        hints->slots[at] = (slot_t){hash, ++hints->place_count};
    }
    return hints->slots[at].place;
}

static long double number_of(const reading_t *reading)
{
    return reading->kind == READING_INTEGER ? (long double)reading->integer
           : reading->kind == READING_FLOAT ? reading->real
                                            : -INFINITY;
}

bool hints_beat_best(hints_t *hints, game_t *game)
{
    if (!hints->maximises) {
        return false;
    }
    reading_t *now = &hints->reading;
    value_read(&hints->maximised, game, now);
    bool is_better = number_of(now) > number_of(&hints->best);
    if (is_better) {
        hints->best = (reading_t){now->kind, now->integer, .real = now->real};
    }
    return is_better;
}

void hints_free(hints_t *hints)
{
    free(hints->tracked.items);
    free(hints->slots);
    buffer_free(&hints->reading.text);
}
