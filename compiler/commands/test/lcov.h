/* Coverage by source file, written in LCOV's format. */
#pragma once

#include "wasm/name_set.h"

typedef enum { HIT_FUNCTION, HIT_LINE, HIT_BRANCH, HIT_KIND_COUNT } hit_kind_t;

/* How often one piece of code ran. A line or an inlined function has many pieces: within one of the
 * module's functions the largest count stands for them all, and those of several are added up. */
typedef struct {
    hit_kind_t kind;
    uint32_t file; /* these two are in the report's `names` */
    uint32_t function;
    uint32_t line;
    uint32_t holder;   /* the module's function; for a branch, a number of its own */
    uint32_t way;      /* out of a branch */
    bool is_unreached; /* a branch that never ran */
    uint64_t count;
} hit_t;

typedef struct {
    uint64_t found;
    uint64_t hit;
} coverage_tally_t;

/* Empty when zeroed. */
typedef struct {
    name_set_t names;
    ARRAY_OF(hit_t) hits;
    coverage_tally_t tallies[HIT_KIND_COUNT]; /* set by lcov_write */
} lcov_t;

void lcov_write(lcov_t *report, buffer_t *text);
void lcov_free(lcov_t *report);
