/* Checks: conditions that must hold at given moments of a run. docs/checks.md has the syntax. */
#pragma once

#include "timeline/condition.h"

typedef struct {
    const char *path;
    unsigned line;
    enum { CHECK_AT_FRAME, CHECK_AT_END, CHECK_ALWAYS, CHECK_SOMETIME } moment;
    uint64_t frame; /* the one that it asks for; once it has been tried, the last such */
    bytes_t text;   /* of the condition */
    condition_t condition;

    bool was_tried;
    bool holds;
    bool is_settled;   /* no later frame can change that */
    uint64_t position; /* the session's, when it was last tried */
} check_t;

/* Empty when zeroed. */
typedef struct {
    ARRAY_OF(check_t) checks;
    strings_t texts; /* that they point into */
    bool ignores_output;
} checks_t;

/* Each adds to those that are there. A mistake is status 2, and has the path and the line. */
MUST_USE bool checks_parse(checks_t *checks, bytes_t text, const char *path, problem_t *problem);
MUST_USE bool checks_read(checks_t *checks, const char *path, problem_t *problem);
MUST_USE bool checks_bind(checks_t *checks, const cart_t *cart, problem_t *problem);
void checks_free(checks_t *checks);

/* Call it after each frame that completes. */
void checks_try(checks_t *checks, game_t *game, uint64_t position);
/* At the end of the run: false, with one line about it, if the check has failed. */
MUST_USE bool check_conclude(check_t *check, game_t *game, buffer_t *text);
void check_describe_failure(const check_t *check, const game_t *game, buffer_t *text);
