/* The control protocol: a JSON request on each line of standard input, and a response to each on
 * standard output. */
#include "base/os_streams.h"
#include "player/line_reader.h"
#include "player/serve/server.h"
#include "player/tools/screenshot.h"
#include "timeline/game_data.h"

static void set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new_nocheck(object, key, json_from_text(bytes_of_text(text)));
}

static void add_game_data(server_t *server)
{
    json_object_set_new_nocheck(server->response, "game_data",
                                game_data_new(session_game(server->player->session)));
}

static void add_message(server_t *server)
{
    bytes_t said = buffer_bytes(&server->said);
    said.size -= said.size && said.data[said.size - 1] == '\n';
    json_object_set_new_nocheck(server->response, "message", json_from_text(said));
    buffer_truncate(&server->said, 0);
}

static void terminate(server_t *server)
{
    set_text(server->response, "type", "termination");
    server->is_terminated = true;
}

static bool is_over(const server_t *server)
{
    return !player_can_step(server->player) || player_is_done(server->player);
}

/* Whether the program outlasts the game, for a peek, a restart or a load to follow. */
static bool stays(const server_t *server)
{
    const player_t *player = server->player;
    return player->options.stay && !player_is_done(player);
}

static void explain_ending(server_t *server)
{
    const game_t *game = session_game(server->player->session);
    if (game_has_failed(game)) {
        game_describe_trap(game, &server->said);
        set_text(server->response, "trap", trap_kind_name(game->outcome.trap.kind));
        return;
    }
    if (game->console->summarise) {
        game->console->summarise(game->state, &server->said);
    }
    if (!server->said.size) {
        buffer_add_text(&server->said,
                        game_is_running(game) ? "the run is over" : "the game is over");
    }
}

static void report(server_t *server)
{
    if (is_over(server)) {
        terminate(server);
        server->is_terminated = !stays(server);
        explain_ending(server);
    }
    add_message(server);
    add_game_data(server);
}

static void report_error(server_t *server, const problem_t *problem)
{
    set_text(server->response, "message", problem->text);
    set_text(server->response, "error", problem->text);
    add_game_data(server);
}

static bool take_note(server_t *server, const json_t *request, problem_t *problem)
{
    const json_t *note = json_object_get(request, "message");
    if (!json_is_string(note)) {
        return FAIL(problem, STATUS_BAD_INPUT, "a message request needs a string 'message'");
    }
    log_guest(LOG_LOG, json_to_text(note));
    session_note(server->player->session, json_to_text(note));
    set_text(server->response, "message", "noted");
    return true;
}

static bool take_command(server_t *server, const json_t *request, problem_t *problem)
{
    const json_t *name = json_object_get(request, "command");
    json_t *arguments = json_object_get(request, "args");
    if (!json_is_string(name)) {
        return FAIL(problem, STATUS_BAD_INPUT, "a command request needs a string 'command'");
    }
    if (arguments && !json_is_object(arguments) && !json_is_null(arguments)) {
        return FAIL(problem, STATUS_BAD_INPUT, "'args' must be an object");
    }
    if (!server_run_command(server, json_to_text(name),
                            json_is_object(arguments) ? arguments : NULL, problem)) {
        return false;
    }
    report(server);
    return true;
}

static bool take_request(server_t *server, const json_t *request, problem_t *problem)
{
    bytes_t type = json_to_text(json_object_get(request, "type"));
    if (!type.data) {
        return FAIL(problem, STATUS_BAD_INPUT, "a request must be an object with a string 'type'");
    }
    if (bytes_equal_text(type, "command")) {
        return take_command(server, request, problem);
    }
    if (bytes_equal_text(type, "message")) {
        return take_note(server, request, problem);
    }
    if (bytes_equal_text(type, "check")) {
        report(server);
    } else if (bytes_equal_text(type, "restart")) {
        if (!server_restart(server, problem)) {
            return false;
        }
        report(server);
    } else if (bytes_equal_text(type, "reset")) {
        if (!server_reset(server, request, problem)) {
            return false;
        }
        report(server);
    } else if (bytes_equal_text(type, "commands")) {
        server_list_commands(server);
        report(server);
    } else if (bytes_equal_text(type, "empty")) {
        set_text(server->response, "type", "empty");
    } else if (bytes_equal_text(type, "termination")) {
        terminate(server);
        set_text(server->response, "message", "terminated on request");
    } else {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "there is no request type '%.64s'; there are empty, check, message, command, "
                    "commands, restart, reset and termination",
                    (const char *)type.data);
    }
    return true;
}

/* `line` is NULL if it could not be read, for the reason in `problem`. */
static void respond(server_t *server, const bytes_t *line, problem_t *problem)
{
    server->response = json_object();
    set_text(server->response, "type", "message");
    json_t *request = line ? json_from_bytes(*line, problem) : NULL;
    if (!game_is_running(session_game(server->player->session)) && is_over(server) &&
        !stays(server)) {
        report(server); /* it ended before the first request */
    } else if (!request || !take_request(server, request, problem)) {
        report_error(server, problem);
    }
    buffer_truncate(&server->text, 0);
    json_add_to_buffer(&server->text, server->response, JSON_COMPACT);
    buffer_add_byte(&server->text, '\n');
    json_decref(server->response);
    json_decref(request);
}

static os_stream_result_t serve_line(server_t *server, line_reader_t *reader, problem_t *problem)
{
    bytes_t line;
    line_result_t result = line_reader_next(reader, &line, problem);
    if (result == LINE_NONE || result == LINE_FAILED) {
        return result == LINE_NONE ? OS_STREAM_ENDED : OS_STREAM_FAILED;
    }
    if (result == LINE_READ && !line.size) {
        return OS_STREAM_OK;
    }
    respond(server, result == LINE_READ ? &line : NULL, problem);
    os_stream_result_t written = os_write_output(buffer_bytes(&server->text), problem);
    return result == LINE_WRONG_ENCODING ? OS_STREAM_FAILED : written;
}

static status_t play(player_t *player, void *context)
{
    (void)context;
    server_t server = {.player = player};
    line_reader_t reader = {0};
    problem_t problem;
    server_listen(&server);
    os_stream_result_t result = OS_STREAM_OK;
    while (result == OS_STREAM_OK && !server.is_terminated && !player_should_stop(player)) {
        result = serve_line(&server, &reader, &problem);
    }
    line_reader_free(&reader);
    for (size_t i = 0; server.slots && i < SLOT_COUNT; i++) {
        session_state_free(server.slots[i]);
    }
    free(server.slots);
    buffer_free(&server.said);
    buffer_free(&server.text);
    return result == OS_STREAM_FAILED ? problem_report(&problem) : STATUS_OK;
}

status_t serve_play(player_t *player)
{
    os_reserve_output();
    player_job_t job = {.play = play, .picture_size = screenshot_size(player), .owns_output = true};
    return player_run(player, &job);
}
