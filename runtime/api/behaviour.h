/* The revisions of how cartc behaves towards a cart.
 *
 * A fix that changes what a cart sees applies only from the revision that brought it. A replay, a
 * snapshot or a tournament's result names the revision that it was made under, and plays under that
 * one. Files store these numbers: add to the end, and describe each in docs/replays.md. */
#pragma once

#include <stdint.h>

#include "base/problem.h"

typedef enum {
    BEHAVIOUR_FIRST_RELEASE, /* of a file that names none */
    BEHAVIOUR_MENDED_WASI,
    BEHAVIOUR_LATEST = BEHAVIOUR_MENDED_WASI,
} behaviour_t;

/* For a number that a file holds. One from a later release is status 2. */
MUST_USE bool behaviour_from_file(uint64_t number, const char *path, behaviour_t *behaviour,
                                  problem_t *problem);
