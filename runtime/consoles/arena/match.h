/* The rules: where bots start, whose turn it is, what a move does, and who is winning. */
#pragma once

#include "consoles/arena/bot.h"
#include "consoles/arena/view.h"

/* A bot, and its place in the world. */
typedef struct {
    bot_t bot;
    int64_t x; /* it may walk off the map, where nothing scores */
    int64_t y;
    uint32_t last_result;
    uint32_t score;
    uint64_t scored_at; /* counts every bot's turns, so no two are equal */
    uint8_t *visited;   /* a bit a cell */
    move_t move;        /* of the latest turn; zeroed if it made none */
    uint64_t missed_turns;
} contender_t;

typedef struct {
    map_t map;
    bot_budget_t budget;
    contender_t *contenders; /* by seat */
    uint32_t *turn_order;
    uint32_t count;
    uint64_t turn;
    view_cache_t views;
    canvas_t canvas;
} match_t;

/* Takes over the map, which must have room for the cart's bots. */
match_t *match_new(const console_setup_t *setup, map_t map, bot_budget_t budget, pcg32_t *random);
void match_free(match_t *match);

void match_begin(match_t *match, outcome_t *outcome);
void match_play_turn(match_t *match, outcome_t *outcome);
uint64_t match_output_hash(const match_t *match);
void match_sync(match_t *match, archive_t *archive);
void match_sync_unhashed(match_t *match, archive_t *archive);

bool match_is_over(const match_t *match);
/* From 1. */
uint32_t match_rank(const match_t *match, uint32_t seat);

static inline bool contender_has_visited(const contender_t *contender, size_t cell)
{
    return contender->visited[cell / 8] >> cell % 8 & 1;
}
