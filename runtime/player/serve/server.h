/* The control protocol, as shared by its requests and its commands. */
#pragma once

#include "base/json.h"
#include "player/player.h"

typedef struct {
    player_t *player;
    controls_t held;  /* on the last frame, for the mouse to stay where it was */
    buffer_t said;    /* by the game or a command, and not yet sent */
    json_t *response; /* being made; a command may add to it */
    buffer_t text;    /* of the response */
    bool is_terminated;
} server_t;

/* Runs a command that every game has, or else one of the cart's. `arguments` is an object or NULL.
 * After a failure nothing has changed. */
MUST_USE bool server_run_command(server_t *server, bytes_t name, json_t *arguments,
                                 problem_t *problem);

/* The request of that type, which unlike the command is never a table game's own. */
MUST_USE bool server_restart(server_t *server, problem_t *problem);

/* Adds what the latest boot or frame said to `said`. */
void server_listen(server_t *server);
