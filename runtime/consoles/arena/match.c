#include "consoles/arena/match.h"

#include "base/hash.h"

/* Further than any bot can walk, and far from overflow. */
#define FURTHEST_PLACE (INT64_C(1) << 60)

static size_t visited_size(const map_t *map)
{
    return (map_cell_count(map) + 7) / 8;
}

match_t *match_new(const console_setup_t *setup, map_t map, bot_budget_t budget, pcg32_t *random)
{
    match_t *match = alloc_zeroed(1, sizeof *match);
    match->map = map;
    match->budget = budget;
    match->count = (uint32_t)setup->cart->guest_count;
    match->contenders = alloc_zeroed(match->count, sizeof *match->contenders);
    match->turn_order = alloc_zeroed(match->count, sizeof *match->turn_order);
    pcg32_shuffle(random, map.spawns.items, (uint32_t)map.spawns.count, match->count);
    for (uint32_t seat = 0; seat < match->count; seat++) {
        contender_t *contender = &match->contenders[seat];
        bot_init(&contender->bot, setup, seat);
        contender->x = map.spawns.items[seat] % map.width;
        contender->y = map.spawns.items[seat] / map.width;
        contender->visited = alloc_zeroed(visited_size(&map), 1);
        match->turn_order[seat] = seat;
    }
    pcg32_shuffle(random, match->turn_order, match->count, match->count);
    for (uint32_t i = 0; i < match->count; i++) {
        match->contenders[match->turn_order[i]].scored_at = i;
    }
    return match;
}

void match_free(match_t *match)
{
    for (uint32_t seat = 0; seat < match->count; seat++) {
        free(match->contenders[seat].visited);
    }
    free(match->contenders);
    free(match->turn_order);
    map_free(&match->map);
    view_cache_free(&match->views);
    canvas_free(&match->canvas);
    free(match);
}

static void score_tile(const match_t *match, contender_t *contender)
{
    if (!map_holds(&match->map, contender->x, contender->y)) {
        return;
    }
    size_t cell = map_cell(&match->map, contender->x, contender->y);
    if (!contender_has_visited(contender, cell)) {
        contender->visited[cell / 8] |= (uint8_t)(1 << cell % 8);
        contender->score++;
        uint64_t place_in_order = contender->scored_at % match->count;
        contender->scored_at = contender->bot.turns * match->count + place_in_order;
    }
}

/* Most traps put one bot out. These are about the run itself, so they end it. */
static bool stops_the_run(const bot_t *bot, outcome_t *outcome)
{
    trap_kind_t kind = guest_last_trap(bot->guest)->kind;
    bool stops = kind == TRAP_INTERRUPTED || kind == TRAP_DIVERGED || kind == TRAP_ASSERTION;
    return !console_survived(!stops, bot->guest, outcome);
}

bool match_is_over(const match_t *match)
{
    for (uint32_t seat = 0; seat < match->count; seat++) {
        if (match->contenders[seat].bot.fate == BOT_IN) {
            return false;
        }
    }
    return true;
}

void match_begin(match_t *match, outcome_t *outcome)
{
    uint32_t joined = 0;
    for (uint32_t seat = 0; seat < match->count; seat++) {
        bot_t *bot = &match->contenders[seat].bot;
        bot_shake_hands(bot, &match->budget);
        if (stops_the_run(bot, outcome)) {
            return;
        }
        joined += bot->has_joined;
    }
    for (uint32_t seat = 0; seat < match->count; seat++) {
        contender_t *contender = &match->contenders[seat];
        if (contender->bot.has_joined) {
            score_tile(match, contender);
            if (joined < match->map.least_bots) {
                bot_put_out(&contender->bot, BOT_TOO_FEW_JOINED);
            }
        }
    }
    if (match_is_over(match)) {
        outcome->phase = GAME_ENDED;
    }
}

static move_result_t take_step(const match_t *match, contender_t *contender, move_t move)
{
    if (move.direction % 2 || move.distance > 1) {
        return RESULT_INVALID;
    }
    int64_t x =
        contender->x + (move.direction == DIRECTION_EAST) - (move.direction == DIRECTION_WEST);
    int64_t y =
        contender->y + (move.direction == DIRECTION_SOUTH) - (move.direction == DIRECTION_NORTH);
    if (tile_blocks(map_tile(&match->map, x, y))) {
        return RESULT_FAILED;
    }
    contender->x = x;
    contender->y = y;
    score_tile(match, contender);
    return RESULT_SUCCEEDED;
}

static move_result_t swing_door(match_t *match, const contender_t *contender, move_t move)
{
    int64_t x = contender->x + move.dx;
    int64_t y = contender->y + move.dy;
    bool opens = move.tag == MOVE_OPEN;
    if (abs(move.dx) + abs(move.dy) > 1 ||
        map_tile(&match->map, x, y) != (opens ? TILE_CLOSED_DOOR : TILE_OPEN_DOOR)) {
        return RESULT_INVALID;
    }
    match->map.tiles[map_cell(&match->map, x, y)] = opens ? TILE_OPEN_DOOR : TILE_CLOSED_DOOR;
    view_cache_forget_around(&match->views, &match->map, x, y);
    return RESULT_SUCCEEDED;
}

static move_result_t resolve(match_t *match, contender_t *contender, move_t move)
{
    switch (move.tag) {
    case MOVE_WAIT:
    case MOVE_RESIGN:
        return RESULT_SUCCEEDED;
    case MOVE_TO:
        return take_step(match, contender, move);
    case MOVE_OPEN:
    case MOVE_CLOSE:
        return swing_door(match, contender, move);
    default:
        return RESULT_ERROR;
    }
}

void match_play_turn(match_t *match, outcome_t *outcome)
{
    for (uint32_t i = 0; i < match->count; i++) {
        contender_t *contender = &match->contenders[match->turn_order[i]];
        contender->move = (move_t){0};
        if (contender->bot.fate != BOT_IN) {
            continue;
        }
        const uint8_t *view = view_from(&match->views, &match->map, contender->x, contender->y);
        move_t move;
        if (bot_take_turn(&contender->bot, &match->budget, contender->last_result, view,
                          match->map.radius, &move)) {
            contender->move = move;
            contender->last_result = resolve(match, contender, move);
            contender->missed_turns += contender->last_result == RESULT_ERROR;
        } else if (stops_the_run(&contender->bot, outcome)) {
            return;
        }
    }
    match->turn++;
    if (match_is_over(match)) {
        outcome->phase = GAME_ENDED;
    }
}

/* Fuel is left out, so that a rebuilt bot that plays the same moves gives the same output. */
uint64_t match_output_hash(const match_t *match)
{
    uint64_t hash = 0;
    for (uint32_t seat = 0; seat < match->count; seat++) {
        const contender_t *contender = &match->contenders[seat];
        const move_t *move = &contender->move;
        const int32_t output[] = {
            move->tag | move->direction << 8 | move->distance << 16,
            move->dx,
            move->dy,
            (int32_t)contender->last_result,
            (int32_t)contender->bot.fate,
            (int32_t)contender->x,
            (int32_t)contender->y,
        };
        hash = hash64(output, sizeof output, hash);
    }
    return hash;
}

static void sync_coordinate(int64_t *coordinate, archive_t *archive)
{
    ARCHIVE_NUMBER(archive, coordinate);
    archive_require(archive, *coordinate > -FURTHEST_PLACE && *coordinate < FURTHEST_PLACE,
                    "a bot is too far from the map");
}

static void sync_contender(const match_t *match, contender_t *contender, archive_t *archive)
{
    bot_sync(&contender->bot, archive);
    sync_coordinate(&contender->x, archive);
    sync_coordinate(&contender->y, archive);
    archive_at_most(archive, &contender->last_result, RESULT_ERROR, "a move has an unknown result");
    archive_at_most(archive, &contender->score, (uint32_t)map_cell_count(&match->map),
                    "a score is more than the map has tiles");
    ARCHIVE_NUMBER(archive, &contender->scored_at);
    archive_bytes(archive, contender->visited, visited_size(&match->map));
    ARCHIVE_NUMBER(archive, &contender->move.tag);
    ARCHIVE_NUMBER(archive, &contender->move.direction);
    ARCHIVE_NUMBER(archive, &contender->move.distance);
    ARCHIVE_NUMBER(archive, &contender->move.dx);
    ARCHIVE_NUMBER(archive, &contender->move.dy);
}

/* The map's size, the budgets and the turn order follow from the start, which does not change. */
void match_sync(match_t *match, archive_t *archive)
{
    ARCHIVE_NUMBER(archive, &match->turn);
    map_sync_tiles(&match->map, archive);
    for (uint32_t seat = 0; seat < match->count; seat++) {
        sync_contender(match, &match->contenders[seat], archive);
    }
    if (archive_is_loading(archive)) {
        view_cache_free(&match->views);
    }
}

void match_sync_unhashed(match_t *match, archive_t *archive)
{
    for (uint32_t seat = 0; seat < match->count; seat++) {
        bot_log_sync(&match->contenders[seat].bot.log, archive);
    }
    /* The state of the first release ends here. */
    bool has_counts = !archive_is_loading(archive) || archive->in.size;
    for (uint32_t seat = 0; seat < match->count; seat++) {
        contender_t *contender = &match->contenders[seat];
        if (has_counts) {
            ARCHIVE_NUMBER(archive, &contender->missed_turns);
        }
        if (!has_counts || contender->missed_turns > contender->bot.turns) {
            contender->missed_turns = 0;
        }
    }
}

uint32_t match_rank(const match_t *match, uint32_t seat)
{
    const contender_t *own = &match->contenders[seat];
    uint32_t rank = 1;
    for (uint32_t i = 0; i < match->count; i++) {
        const contender_t *other = &match->contenders[i];
        rank += other->score > own->score ||
                (other->score == own->score && other->scored_at < own->scored_at);
    }
    return rank;
}
