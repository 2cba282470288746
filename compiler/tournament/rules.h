/* What all the matches of a tournament have in common. */
#pragma once

#include "base/json.h"
#include "entrants.h"
#include "player/batch.h"

/* The options of the console itself, such as a map. Empty when zeroed. */
typedef struct {
    const console_t *console;
    const char *arguments[CONSOLE_OPTION_LIMIT]; /* one for each option; NULL if absent */
    parameter_list_t parameters;
    option_t table[CONSOLE_OPTION_LIMIT + 1];
} game_options_t;

/* The console of that name, or if it is NULL the first, whose files are seats. */
const console_t *seated_console(const char *name, problem_t *problem);

/* For a command line that fills the arguments. */
option_group_t game_options_group(game_options_t *options);
/* Turns the arguments into parameters, reading any files. */
MUST_USE bool game_options_read(game_options_t *options, problem_t *problem);
/* An object with a member for each argument, named as its option is. */
json_t *game_options_to_json(const game_options_t *options);
void game_options_free(game_options_t *options);

/* All that decides a match, other than its seed and who plays. */
json_t *rules_new(const built_game_t *game, const game_options_t *options, uint32_t seat_count,
                  uint64_t frames);
/* Adds who takes part, since scores are comparable only against the same opponents. */
void rules_set_field(json_t *rules, const entrants_t *entrants);

/* Fails, naming the first difference, unless they are the same. `expected_source` finishes the
 * phrase "but 100 ...". */
MUST_USE bool rules_match(const json_t *rules, const json_t *expected, const char *expected_source,
                          problem_t *problem);
/* As rules_match, for rules that have no field. Another release is only warned of, since the
 * result will show whether it plays the match the same. */
MUST_USE bool rules_allow_rematch(json_t *rules, const json_t *recorded, problem_t *problem);
