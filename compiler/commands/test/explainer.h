/* Plays a replay that trapped once more, in a traced build, for its backtrace. */
#pragma once

#include "commands/debug/trace_reader.h"

/* Set the first two. The build is made when it is first needed. */
typedef struct {
    const build_options_t *options;
    cache_t *cache;
    built_game_t game;
    problem_t failure; /* of that build */
} explainer_t;

/* A game's own messages start with its title. This takes that off, if it is there. */
bool take_title(bytes_t *message, const char *title);

/* `time_limit` is for one frame, in seconds. */
void explainer_add_lines(explainer_t *explainer, const char *replay, uint64_t time_limit,
                         strings_t *lines);
void explainer_free(explainer_t *explainer);
