/* The counters that runs of a counting build have left; see generate/debug/counters.h. */
#pragma once

#include "commands/test/lcov.h"
#include "game/design.h"

/* Those of each guest that is no repeat, in turn. Empty when zeroed; free its items. */
typedef struct {
    uint64_t *items;
    size_t count;
} counts_t;

/* Adds those in the file that a game's --counts has written, if it did. */
void counts_add_file(counts_t *counts, const char *path);
/* Of the blocks. */
coverage_tally_t counts_tally(const counts_t *counts, const design_t *design);

static inline uint64_t counts_at(const counts_t *counts, size_t index)
{
    return index < counts->count ? counts->items[index] : 0;
}
