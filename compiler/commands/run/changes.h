/* Noticing that something which a game is built from has changed. */
#pragma once

#include "base/hash.h"
#include "commands/run/launch.h"

/* Empty when zeroed. The project's `make` may write the inputs, so they are looked at apart from
 * its sources, and later. */
typedef struct {
    strings_t patterns; /* of the sources */
    strings_t carts;    /* which are not sources, even if they match */
    digest_t sources_stamp;
    strings_t inputs; /* what cartc itself reads */
    digest_t inputs_stamp;
} changes_t;

/* Each replaces what was being looked at, and notes how it stands now. */
void changes_follow_sources(changes_t *changes, const launch_request_t *request);
void changes_follow_inputs(changes_t *changes, const launch_request_t *request);
void changes_add_inputs(changes_t *changes, const strings_t *paths);

/* Whether there has been a change since the last look. */
bool changes_in_sources(changes_t *changes);
bool changes_in_inputs(changes_t *changes);

void changes_free(changes_t *changes);
