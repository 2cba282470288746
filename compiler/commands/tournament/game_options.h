/* The console of a tournament, and that console's own options, such as a map. */
#pragma once

#include "base/json.h"
#include "base/options.h"
#include "consoles/console.h"

/* Set the console, and zero the rest. */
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
/* Where the argument of --map goes. */
const char **game_options_map_argument(game_options_t *options);
/* Once they have been read: the map's parameter, which is empty if the seed makes the map. */
bytes_t game_options_map(const game_options_t *options);
/* Turns the arguments into parameters, reading any files. */
MUST_USE bool game_options_read(game_options_t *options, problem_t *problem);
/* An object with a member for each argument, named as its option is. */
json_t *game_options_to_json(const game_options_t *options);
void game_options_free(game_options_t *options);
