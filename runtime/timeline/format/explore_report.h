/* What a game tells `cartc explore` and `cartc shrink`. Both sides come from one release. */
#pragma once

#include "base/cbor_items.h"

/* The kinds of failure, with which the names of their replays begin. */
#define FINDING_TRAP "trap"
#define FINDING_HANG "hang"
#define FINDING_CHECK "check"
#define FINDING_FAULT "fault"

/* With a job's number, names the replay of the last thing that it found in memory. */
#define CORPUS_LATEST "latest-"

typedef struct {
    uint64_t frames; /* that a search has run; or of the replay that was shrunk */

    bytes_t reached; /* a byte for each counter */
    uint64_t places;
    bytes_t best;

    bytes_t kind; /* empty if the replay does not fail */
    bytes_t name;
    bytes_t failure;
    uint64_t presses;
    uint64_t old_frames;
    uint64_t old_presses;
} explore_report_t;

extern const cbor_field_t explore_report_fields[];
