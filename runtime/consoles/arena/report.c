#include "consoles/arena/report.h"

#include <stdio.h>

#include "base/json.h"
#include "consoles/arena/match.h"

void report_result(void *game, size_t seat, seat_result_t *result)
{
    const match_t *match = game;
    const contender_t *contender = &match->contenders[seat];
    const bot_t *bot = &contender->bot;
    *result = (seat_result_t){.rank = match_rank(match, (uint32_t)seat),
                              .score = contender->score,
                              .fuel = bot->fuel_used,
                              .missed_turns = contender->missed_turns};
    buffer_t reason = {0};
    bot_add_reason(bot, &reason);
    snprintf(result->name, sizeof result->name, "%s", bot_name(bot).text);
    snprintf(result->version, sizeof result->version, "%u.%u.%u", bot->version[0], bot->version[1],
             bot->version[2]);
    snprintf(result->status, sizeof result->status, "%s", bot_status(bot));
    snprintf(result->reason, sizeof result->reason, "%s", buffer_text(&reason));
    buffer_free(&reason);
}

void report_table(void *game, buffer_t *text)
{
    const match_t *match = game;
    seat_result_t *results = alloc_zeroed(match->count, sizeof *results);
    for (size_t seat = 0; seat < match->count; seat++) {
        report_result(game, seat, &results[seat]);
        if (!results[seat].name[0]) {
            snprintf(results[seat].name, sizeof results[seat].name, "(%s)",
                     match->contenders[seat].bot.file_name);
        }
    }
    seats_add_table(text, results, match->count);
    free(results);
}

/* Returns where they begin. */
static uint8_t *add_rows(buffer_t *text, const map_t *map)
{
    size_t stride = map->width + 1;
    uint8_t *rows = buffer_extend(text, stride * map->height);
    for (size_t y = 0; y < map->height; y++) {
        for (size_t x = 0; x < map->width; x++) {
            rows[y * stride + x] = (uint8_t) " .'+#"[map->tiles[y * map->width + x]];
        }
        rows[y * stride + map->width] = '\n';
    }
    return rows;
}

void report_screen(void *game, uint32_t size, buffer_t *text)
{
    (void)size;
    const match_t *match = game;
    const map_t *map = &match->map;
    uint8_t *rows = add_rows(text, map);
    for (uint32_t seat = match->count; seat--;) {
        const contender_t *contender = &match->contenders[seat];
        if (contender->bot.has_joined && map_holds(map, contender->x, contender->y)) {
            rows[(size_t)contender->y * (map->width + 1) + (size_t)contender->x] =
                (uint8_t)(seat < 9 ? '1' + seat : '@');
        }
    }
    buffer_add_byte(text, '\n');
    report_table(game, text);
}

void report_json(void *game, struct json_t *data)
{
    const match_t *match = game;
    json_t *bots = json_array();
    for (size_t seat = 0; seat < match->count; seat++) {
        const contender_t *contender = &match->contenders[seat];
        seat_result_t result;
        report_result(game, seat, &result);
        json_array_append_new(
            bots,
            json_pack("{ss ss sI sI ss ss si si si sI sI}", "name", result.name, "version",
                      result.version, "x", (json_int_t)contender->x, "y", (json_int_t)contender->y,
                      "status", result.status, "reason", result.reason, "score", (int)result.score,
                      "rank", (int)result.rank, "strikes", (int)contender->bot.strikes, "fuel",
                      (json_int_t)result.fuel, "missed_turns", (json_int_t)result.missed_turns));
    }
    json_object_set_new(data, "bots", bots);
}

void report_start(void *game, struct json_t *film)
{
    const match_t *match = game;
    json_t *starts = json_array();
    for (size_t seat = 0; seat < match->count; seat++) {
        const contender_t *contender = &match->contenders[seat];
        json_array_append_new(
            starts, contender->bot.has_joined
                        ? json_pack("[II]", (json_int_t)contender->x, (json_int_t)contender->y)
                        : json_null());
    }
    buffer_t rows = {0};
    add_rows(&rows, &match->map);
    json_object_set_new(film, "map", json_string(buffer_text(&rows)));
    json_object_set_new(film, "starts", starts);
    buffer_free(&rows);
}

char report_move(void *game, size_t seat)
{
    const match_t *match = game;
    const contender_t *contender = &match->contenders[seat];
    const move_t *move = &contender->move;
    if (contender->bot.turns < match->turn) {
        return 0;
    }
    if (contender->last_result != RESULT_SUCCEEDED || move->tag < MOVE_TO) {
        return '.';
    }
    if (move->tag == MOVE_TO) {
        return "nesw"[move->direction / 2];
    }
    return " N WHE S "[3 * move->dy + move->dx + 4];
}
