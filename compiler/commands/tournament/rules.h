/* What all the matches of a tournament have in common. */
#pragma once

#include "commands/tournament/entrants.h"
#include "commands/tournament/game_options.h"

/* All that decides a match, other than its seed and who plays. */
json_t *rules_new(const built_game_t *game, const game_options_t *options, uint32_t seat_count,
                  uint64_t frames);
/* Adds who takes part, since scores are comparable only against the same opponents, and whether the
 * schedule has keys. */
void rules_set_field(json_t *rules, const entrants_t *entrants, bool has_keys);
bool rules_have_keys(const json_t *rules);
bool rules_are_of_first_release(const json_t *rules);
/* The map's hash; empty where the seed makes the map. */
const char *rules_map(const json_t *rules);

/* The behaviour that the matches are played under. `path` is that of the results. */
MUST_USE bool rules_behaviour(const json_t *rules, const char *path, behaviour_t *behaviour,
                              problem_t *problem);
/* Takes on the behaviour of a match that was played earlier, perhaps by an earlier release. */
void rules_keep_behaviour(json_t *rules, const json_t *recorded);

/* Fails, naming the first difference, unless they are the same apart from the keys that
 * `ignored` lists. `expected_source` finishes the phrase "but 100 ...". */
MUST_USE bool rules_match(const json_t *rules, const json_t *expected, const char *ignored,
                          const char *expected_source, problem_t *problem);
#define RULES_OF_FIELD "entrants field seating"
/* As rules_match, for rules that have no field. Another release is only warned of, since the
 * result will show whether it plays the match the same. */
MUST_USE bool rules_allow_rematch(const json_t *rules, const json_t *recorded, problem_t *problem);
