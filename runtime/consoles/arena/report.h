/* A match in words and numbers. These are the console's hooks, so `game` is a match_t. */
#pragma once

#include "consoles/seats.h"

void report_result(void *game, size_t seat, seat_result_t *result);
void report_table(void *game, buffer_t *text);
/* The map as characters, then the table. */
void report_screen(void *game, uint32_t size, buffer_t *text);
void report_json(void *game, struct json_t *data);
