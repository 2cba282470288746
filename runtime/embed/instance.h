/* The inside of a cartc_game_t. Nothing in this folder calls the system except through base/. */
#pragma once

#include <cartc/game.h>

#include "embed/cart.h"
#include "timeline/condition.h"
#include "timeline/session.h"

typedef struct {
    char *text;
    condition_t condition;
} expression_t;

struct cartc_game {
    session_config_t config; /* whose start it owns */
    session_t *session;
    ARRAY_OF(expression_t *) expressions; /* kept, since parsing is slower than a frame */
    buffer_t log;
    buffer_t answer; /* what the last call returned a pointer to */
    bool is_broken;
    problem_t problem; /* whose text is the message */
};

/* A task that returns false has set the game's problem, and changed nothing. */
typedef bool embed_task_t(cartc_game_t *game, void *argument);

/* Whatever may allocate, log or run a guest goes through here. */
cartc_result_t embed_call(cartc_game_t *game, embed_task_t *task, void *argument);

static inline bool embed_has_failed(cartc_result_t result)
{
    return result == CARTC_REFUSED || result == CARTC_BROKEN;
}

/* For a task that appends to `answer`, which is returned unless it fails. `size` may be NULL. */
const void *embed_ask(cartc_game_t *game, embed_task_t *task, size_t *size);

/* The rest are for tasks. */

/* Passes on what the latest boot or frame said. */
void embed_listen(cartc_game_t *game);
/* It is one of `batch_size` that are made before any is used. */
MUST_USE bool embed_observe(cartc_game_t *game, cartc_observation_t *observation,
                            size_t batch_size);

/* NULL if it is wrong. It lasts until the next embed_keep_expressions. */
condition_t *embed_expression(cartc_game_t *game, const char *text);
/* Forgets them all if there are more than `most`. */
void embed_keep_expressions(cartc_game_t *game, size_t most);

enum { EMBED_MOST_EXPRESSIONS = 256 };
