/* The tree of all the play that is worth remembering.
 *
 * A *leg* is one input, held for some frames, from the end of its parent. A *root* is a boot. The
 * game can go back to the end of any leg: from its snapshot, or by playing on from an earlier
 * one's.
 */
#pragma once

#include "player/explore/pilot.h"

typedef struct leg {
    struct leg *parent; /* NULL for a root */
    struct leg *root;
    game_start_t *start;       /* of a root */
    struct snapshot *snapshot; /* or NULL */
    uint64_t position;         /* frames from the boot to its end */
    uint32_t holders;
    uint32_t visits;
    uint32_t place; /* 1 + the number of the tracked values' combination at its end; or 0 */
    uint32_t length;
    bool is_restart;
    bool is_over;     /* the game has ended or trapped */
    bytes_t external; /* the results of its last frame's external calls; no other made any */
    size_t input_size;
    uint8_t input[];
} leg_t;

typedef struct trail {
    pilot_t *pilot;
    leg_t *here; /* where the pilot's game is */
    /* Called when the game is at `here` and pilot_look has found something. */
    void (*on_failure)(void *context);
    void *context;
    ARRAY_OF(leg_t *) with_snapshots;
    size_t snapshots_size; /* apart from the guests' images */
    uint64_t clock;
    uint64_t remembered; /* the position of the last snapshot on the way to `here` */
    size_t last_cost;    /* the bytes that the latest snapshot added */
} trail_t;

/* A leg lasts while it is held, or has a child, or is `here`. Both accept NULL. */
leg_t *leg_hold(leg_t *leg);
void leg_release(trail_t *trail, leg_t *leg);
/* Holds the leg in the place, and releases what was there. */
void leg_put(trail_t *trail, leg_t **place, leg_t *leg);
/* In bytes, over all legs. */
size_t legs_size(void);
typedef ARRAY_OF(leg_t *) legs_t;
/* From its root to itself. Free the items. */
legs_t leg_path(leg_t *leg);
/* One of its frames, counted from 0. */
frame_t leg_frame(const leg_t *leg, uint32_t index);

/* Each moves `here` to a new leg. That may be shorter than asked. */
MUST_USE bool trail_boot(trail_t *trail, const game_start_t *start, bytes_t external,
                         problem_t *problem);
void trail_extend(trail_t *trail, const frame_t *frame, uint32_t length);

/* Takes a snapshot of `here`. Those least used make room, so memory stays within a limit. */
void trail_remember(trail_t *trail);
/* The same, if playing to `here` from the last snapshot would take longer than that does. */
void trail_remember_if_far(trail_t *trail);
/* It may fall short if the player is being stopped. */
void trail_go_to(trail_t *trail, leg_t *leg);
/* Once every other leg has been released. */
void trail_free(trail_t *trail);
