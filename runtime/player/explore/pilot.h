/* Plays frames on one game at a time, and notices what goes wrong in them. */
#pragma once

#include "consoles/seats.h"
#include "player/explore/reach.h"
#include "player/player.h"
#include "timeline/checks.h"
#include "timeline/format/frames.h"

typedef struct {
    const char *kind; /* one of those in timeline/format/explore_report.h */
    uint64_t cause;   /* such as the kind of trap, or which check */
    uint64_t place;
    bool has_rough_place; /* which depends on how much has been played since reach_gather */
    size_t index;         /* of the check, or of the seat */
} failure_t;

typedef struct {
    player_t *player;
    game_t *game;
    reach_t reach;
    checks_t checks;
    uint64_t frames;              /* all that it has run */
    uint64_t effort;              /* in frames, where one that hangs counts as many */
    ARRAY_OF(failure_t) failures; /* as of pilot_look */
} pilot_t;

/* It must stay where it is. Free it even after a failure. */
MUST_USE bool pilot_begin(pilot_t *pilot, player_t *player, problem_t *problem);
void pilot_free(pilot_t *pilot);

/* Replaces the game by one that has not booted. */
MUST_USE bool pilot_new_game(pilot_t *pilot, const game_start_t *start, problem_t *problem);
/* External calls are never made. They take the results given, or else give zeros. */
MUST_USE bool pilot_boot(pilot_t *pilot, bytes_t external, problem_t *problem);
void pilot_play(pilot_t *pilot, const frame_t *frame);

/* Sets `failures` to all that is wrong now, and returns how many. */
size_t pilot_look(pilot_t *pilot);
/* Of one that the latest look found. */
void pilot_describe(pilot_t *pilot, const failure_t *failure, buffer_t *text);
/* Such as "trap-1a2b3c4d". It differs between kinds, places and builds of the cart. */
char *failure_name(const failure_t *failure, const cart_t *cart);
