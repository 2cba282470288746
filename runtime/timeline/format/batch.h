/* A batch of matches, as cartc hands it to a game that it has just built:
 *
 *     GAME --matches -- BATCH [LOG...]
 *
 * The game plays them all, and then writes their results to standard output. Each LOG receives one
 * seat's log. Both sides come from one release, so the format may change freely. */
#pragma once

#include "base/alloc.h"
#include "consoles/seats.h"

void parameter_list_sync(parameter_list_t *list, archive_t *archive);

/* Keeps a batch's results to a size that is quick to hold. */
enum { BATCH_SEAT_LIMIT = 4096 };

/* A batch file holds this, and then each list of parameters. */
typedef struct {
    uint64_t frames;
    uint32_t behaviour;
    uint32_t seat_count; /* of each match */
    uint32_t match_count;
    uint32_t list_count;
    bool is_filmed; /* each outcome is followed by a film: JSON, with a string of "moves" by seat */
    uint32_t lists[BATCH_SEAT_LIMIT]; /* which parameters each match has */
    uint64_t seeds[BATCH_SEAT_LIMIT];
    uint32_t guests[BATCH_SEAT_LIMIT]; /* match by match, the cart's guest in each seat */
} batch_t;

void batch_sync(batch_t *batch, size_t guest_count, archive_t *archive);

/* What the game writes for each match in turn. */
void batch_sync_outcome(uint64_t *frames_played, seat_result_t *results, size_t seat_count,
                        archive_t *archive);
