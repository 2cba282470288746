/* A match in words and numbers. These are the console's hooks, so `game` is a match_t. */
#pragma once

#include "consoles/seats.h"

void report_result(void *game, size_t seat, seat_result_t *result);
void report_table(void *game, buffer_t *text);
/* The map as characters, then the table. */
void report_screen(void *game, uint32_t size, buffer_t *text);
void report_json(void *game, struct json_t *data);

/* A film's "map" is drawn as report_screen draws it, and "starts" has [x, y] or null by seat. */
void report_start(void *game, struct json_t *film);
/* One of "nesw" for a step, one of "NESW" or H, for here, for a door that swung, or else '.'. */
char report_move(void *game, size_t seat);
