/* Standings for a spreadsheet, in which no cell can be taken for a formula. */
#pragma once

#include "base/json.h"

/* `rows` is the array of `cartc standings --json`, and `disqualified` an object of entrants. */
void csv_add_standings(buffer_t *text, const json_t *rows, json_t *disqualified);
