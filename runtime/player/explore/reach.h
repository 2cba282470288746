/* The code that has run, by the counters of a build that measures coverage. */
#pragma once

#include "base/alloc.h"
#include "consoles/cart.h"

/* A branch that has only ever gone one way. */
typedef struct {
    size_t counter; /* of that way */
    uint64_t closest;
} open_branch_t;

typedef struct {
    size_t count;        /* of counters, over each different guest in turn */
    uint64_t **counters; /* which count since they were last gathered */
    uint8_t *on_path;    /* 1 for each that had counted before then, since the game began */
    uint8_t *ever;       /* 1 for each that reach_is_new has told of */
    ARRAY_OF(uint64_t *) never;
    ARRAY_OF(open_branch_t) open;
    ARRAY_OF(uint32_t) nearer; /* their counters, as of reach_find_nearer */
} reach_t;

void reach_begin(reach_t *reach, const cart_t *cart);
void reach_free(reach_t *reach);

/* Brings `on_path` up to date, and zeroes the counters. */
void reach_gather(reach_t *reach);
/* Goes back to an earlier `on_path`, or to the start of a game if that is NULL. */
void reach_return(reach_t *reach, const uint8_t *on_path);
/* Whether code has run that never had before. If so, it gathers. */
bool reach_is_new(reach_t *reach);
bool reach_is_open(const reach_t *reach, size_t counter);
/* Sets `nearer` to the open branches that have come closer than ever to going the other way. */
void reach_find_nearer(reach_t *reach);
/* Stands for the loop or the recursion that has used up a frame's fuel or stack. */
size_t reach_busiest(const reach_t *reach);
