/* The control protocol, as shared by its requests and its commands. */
#pragma once

#include "base/json.h"
#include "player/player.h"

enum { SLOT_COUNT = 65536 };

typedef struct {
    player_t *player;
    controls_t held;         /* on the last frame, for the mouse to stay where it was */
    buffer_t said;           /* by the game or a command, and not yet sent */
    json_t *response;        /* being made; a command may add to it */
    buffer_t text;           /* of the response */
    session_state_t **slots; /* NULL until one is used */
    bool is_terminated;
} server_t;

/* Runs a command that every game has, or else one of the cart's. `arguments` is an object or NULL.
 * After a failure nothing has changed. */
MUST_USE bool server_run_command(server_t *server, bytes_t name, json_t *arguments,
                                 problem_t *problem);

/* The requests of those types, which unlike commands are never a table game's own. */
MUST_USE bool server_restart(server_t *server, problem_t *problem);
MUST_USE bool server_reset(server_t *server, const json_t *request, problem_t *problem);
void server_list_commands(server_t *server);

/* Adds what the latest boot or frame said to `said`. */
void server_listen(server_t *server);

/* The game; or after a trap, what it was before, if that has been kept. */
game_t *server_game_to_read(const server_t *server);
/* `names` is the argument 'values'. Once it is checked, their readings can go in the response. */
MUST_USE bool server_check_values(const server_t *server, const json_t *names, problem_t *problem);
void server_add_values(server_t *server, const json_t *names);
