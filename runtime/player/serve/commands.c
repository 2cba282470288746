/* The commands of the control protocol. */
#include <inttypes.h>

#include "base/nearest.h"
#include "consoles/commands.h"
#include "consoles/exploring.h"
#include "player/data_folder.h"
#include "player/output_guard.h"
#include "player/serve/server.h"
#include "timeline/tokens.h"

enum { PEEK_LIMIT = 65536 };

typedef struct {
    const char *name;
    bool (*run)(server_t *server, const json_t *arguments, problem_t *problem);
    const char *arguments[6];
    bool yields_to_cart; /* a table game has always been given a command of this name */
} command_t;

void server_listen(server_t *server)
{
    const game_t *game = session_game(server->player->session);
    if (game->console->commands) {
        buffer_add_bytes(&server->said, game->console->commands->said(game->state));
    }
}

static bool require(const json_t *arguments, const char *name, problem_t *problem)
{
    return json_object_get(arguments, name) ||
           FAIL(problem, STATUS_BAD_INPUT, "the argument '%s' is missing", name);
}

/* Leaves the number as it is if the argument is absent. */
static bool read_number(const json_t *arguments, const char *name, uint64_t most, uint64_t *number,
                        problem_t *problem)
{
    const json_t *value = json_object_get(arguments, name);
    int64_t given;
    if (!value) {
        return true;
    }
    if (!json_to_i64(value, &given) || given < 0) {
        return FAIL(problem, STATUS_BAD_INPUT, "'%s' must be a whole number, 0 or more", name);
    }
    *number = (uint64_t)given;
    return *number <= most ||
           FAIL(problem, STATUS_BAD_INPUT, "'%s' is over the limit of %" PRIu64, name, most);
}

static const char *read_path(const json_t *arguments, problem_t *problem)
{
    const json_t *value = json_object_get(arguments, "path");
    const char *path = json_string_value(value);
    if (!path || !*path || strlen(path) != json_string_length(value)) {
        problem_set(problem, STATUS_BAD_INPUT, "'path' must be a string that names a file");
        return NULL;
    }
    return path;
}

static const char *read_output_path(const server_t *server, const json_t *arguments,
                                    problem_t *problem)
{
    const char *path = read_path(arguments, problem);
    const player_t *player = server->player;
    bool is_allowed = path && output_guard_check_output(
                                  &player->options, data_folder_save_path(player), path, problem);
    return is_allowed ? path : NULL;
}

static bool takes_input(const server_t *server, problem_t *problem)
{
    return !session_playback(server->player->session) ||
           FAIL(problem, STATUS_BAD_INPUT, "the game takes its input from the replay; use 'step'");
}

/* Without `input`, only the mouse's position lasts from the frame before. */
static bool read_input(server_t *server, const json_t *input, problem_t *problem)
{
    if (input && !json_is_string(input)) {
        return FAIL(problem, STATUS_BAD_INPUT, "'input' must be a string, such as \"right a\"");
    }
    return (!input || takes_input(server, problem)) &&
           tokens_parse(json_to_text(input), &server->held, problem);
}

static bool step(server_t *server, const json_t *arguments, problem_t *problem)
{
    player_t *player = server->player;
    const json_t *input = json_object_get(arguments, "input");
    const json_t *values = json_object_get(arguments, "values");
    uint64_t frames = 1;
    if (!read_number(arguments, "frames", INT64_MAX, &frames, problem) ||
        (values && !server_check_values(server, values, problem)) ||
        !read_input(server, input, problem)) {
        return false;
    }
    for (; frames && !player_is_done(player); frames--) {
        if (!(input ? server->held.restart || session_can_step(player->session)
                    : player_can_step(player))) {
            break;
        }
        if (!input) {
            player->parts->tools->scripted_controls(player, &server->held);
        }
        if (input ? session_step(player->session, &server->held)
                  : player_step(player, &server->held)) {
            server_listen(server);
        }
        server->held.key = 0;
        server->held.restart = false;
    }
    if (values) {
        server_add_values(server, values);
    }
    return true;
}

bool server_restart(server_t *server, problem_t *problem)
{
    if (!takes_input(server, problem)) {
        return false;
    }
    if (!player_is_done(server->player) && session_restart(server->player->session)) {
        server_listen(server);
    }
    return true;
}

static bool restart(server_t *server, const json_t *arguments, problem_t *problem)
{
    (void)arguments;
    return server_restart(server, problem);
}

bool server_reset(server_t *server, const json_t *request, problem_t *problem)
{
    session_t *session = server->player->session;
    uint64_t seed = session_game(session)->start.seed;
    if (json_object_size(request) != 1u + !!json_object_get(request, "seed")) {
        return FAIL(problem, STATUS_BAD_INPUT, "a reset request takes only 'seed'");
    }
    if (!read_number(request, "seed", INT64_MAX, &seed, problem) ||
        !session_reset(session, seed, problem)) {
        return false;
    }
    server->held = (controls_t){0};
    server_listen(server);
    return true;
}

static bool screenshot(server_t *server, const json_t *arguments, problem_t *problem)
{
    const char *path = read_output_path(server, arguments, problem);
    return path && server->player->parts->tools->screenshot(server->player, path, problem);
}

static session_state_t **find_slot(server_t *server, const json_t *arguments, problem_t *problem)
{
    uint64_t number = 0;
    if (json_object_get(arguments, "path")) {
        problem_set(problem, STATUS_BAD_INPUT, "it takes 'path' or 'slot', not both");
        return NULL;
    }
    if (!server->slots) {
        server->slots = alloc_zeroed(SLOT_COUNT, sizeof(session_state_t *));
    }
    return read_number(arguments, "slot", SLOT_COUNT - 1, &number, problem) ? &server->slots[number]
                                                                            : NULL;
}

static bool save_state(server_t *server, const json_t *arguments, problem_t *problem)
{
    session_t *session = server->player->session;
    if (!json_object_get(arguments, "slot")) {
        const char *path = read_output_path(server, arguments, problem);
        return path && session_save_state(session, path, problem);
    }
    session_state_t **slot = find_slot(server, arguments, problem);
    session_state_t *state = slot ? session_capture(session, problem) : NULL;
    if (state) {
        session_state_free(*slot);
        *slot = state;
    }
    return state;
}

static bool load_state(server_t *server, const json_t *arguments, problem_t *problem)
{
    session_t *session = server->player->session;
    if (!json_object_get(arguments, "slot")) {
        const char *path = read_path(arguments, problem);
        return path && session_load_state(session, path, problem);
    }
    session_state_t **slot = find_slot(server, arguments, problem);
    return slot && (*slot ? session_restore(session, *slot, problem)
                          : FAIL(problem, STATUS_BAD_INPUT, "nothing has been saved in that slot"));
}

static const guest_memory_t *find_memory(const game_t *game, const json_t *arguments,
                                         problem_t *problem)
{
    uint64_t seat = 0;
    uint64_t index = 0;
    if (!read_number(arguments, "seat", api_host_guest_count(game->host) - 1, &seat, problem)) {
        return NULL;
    }
    guest_t *guest = api_host_guest(game->host, seat);
    if (guest_last_trap(guest)->kind != TRAP_NONE || !guest_memory_count(guest)) {
        problem_set(problem, STATUS_BAD_INPUT, "the guest %s",
                    guest_last_trap(guest)->kind != TRAP_NONE ? "has stopped, and has no memory"
                                                              : "has no memory");
        return NULL;
    }
    return read_number(arguments, "memory", guest_memory_count(guest) - 1, &index, problem)
               ? guest_memory(guest, (uint32_t)index)
               : NULL;
}

static bool peek_values(server_t *server, const json_t *arguments, problem_t *problem)
{
    const json_t *names = json_object_get(arguments, "values");
    if (!json_is_array(names) || json_object_size(arguments) != 1) {
        return FAIL(problem, STATUS_BAD_INPUT, "'values' is a list, and takes no other argument");
    }
    if (!server_check_values(server, names, problem)) {
        return false;
    }
    server_add_values(server, names);
    return true;
}

static bool peek(server_t *server, const json_t *arguments, problem_t *problem)
{
    uint64_t address = 0;
    uint64_t length = 0;
    if (json_object_get(arguments, "values")) {
        return peek_values(server, arguments, problem);
    }
    const guest_memory_t *memory = find_memory(server_game_to_read(server), arguments, problem);
    if (!memory || !require(arguments, "address", problem) ||
        !require(arguments, "length", problem) ||
        !read_number(arguments, "address", INT64_MAX, &address, problem) ||
        !read_number(arguments, "length", PEEK_LIMIT, &length, problem)) {
        return false;
    }
    const uint8_t *bytes = guest_range(memory, address, length);
    if (!bytes) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "%" PRIu64 " bytes at %" PRIu64 " are not all inside the memory of %" PRIu64,
                    length, address, memory->size);
    }
    json_t *list = json_array();
    for (size_t i = 0; i < length; i++) {
        json_array_append_new(list, json_integer(bytes[i]));
    }
    json_object_set_new(server->response, "bytes", list);
    return true;
}

static const command_t commands[] = {
    {"step", step, {"frames", "input", "values"}, false},
    {"screenshot", screenshot, {"path"}, false},
    {"save_state", save_state, {"path", "slot"}, false},
    {"load_state", load_state, {"path", "slot"}, false},
    {"peek", peek, {"address", "length", "seat", "memory", "values"}, false},
    {"restart", restart, {NULL}, true},
};

static bool refuse_name(const command_t *command, const char *given, problem_t *problem)
{
    nearest_t nearest = {.typed = bytes_of_text(given)};
    buffer_t names = {0};
    for (const char *const *known = command->arguments; *known; known++) {
        nearest_offer(&nearest, bytes_of_text(*known));
        buffer_format(&names, "%s'%s'", !names.size ? "" : known[1] ? ", " : " and ", *known);
    }
    if (nearest_is_close(&nearest)) {
        problem_set(problem, STATUS_BAD_INPUT,
                    "there is no argument '%.64s'; the nearest is '%.*s'", given,
                    BYTES_ARGS(nearest.best));
    } else {
        problem_set(problem, STATUS_BAD_INPUT, "there is no argument '%.64s'; it takes %s", given,
                    buffer_text(&names));
    }
    buffer_free(&names);
    return false;
}

/* A misspelt argument would otherwise be taken for its default. */
static bool check_names(const command_t *command, json_t *arguments, problem_t *problem)
{
    for (void *at = json_object_iter(arguments); at; at = json_object_iter_next(arguments, at)) {
        const char *given = json_object_iter_key(at);
        const char *const *known = command->arguments;
        while (*known && strcmp(*known, given) != 0) {
            known++;
        }
        if (!command->arguments[0]) {
            return FAIL(problem, STATUS_BAD_INPUT, "it takes no arguments");
        }
        if (!*known) {
            return refuse_name(command, given, problem);
        }
    }
    return true;
}

static bool play_command(server_t *server, bytes_t name, json_t *arguments, problem_t *problem)
{
    session_t *session = server->player->session;
    const game_t *game = session_game(session);
    if (!game->console->commands) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "there is no command '%.64s'; the game has step, screenshot, save_state, "
                    "load_state, peek and restart",
                    (const char *)name.data);
    }
    buffer_t input = {0};
    bool ok = takes_input(server, problem) &&
              game->console->commands->pack(game->state, name, arguments, &input, problem);
    if (ok && !player_is_done(server->player) &&
        session_step_packed(session, buffer_bytes(&input))) {
        server_listen(server);
    }
    buffer_free(&input);
    return ok;
}

static json_t *kind_of_example(const json_t *example)
{
    const json_t *item = json_is_array(example) ? json_array_get(example, 0) : example;
    const char *kind = json_is_string(item) ? "text" : json_is_integer(item) ? "integer" : "number";
    return json_sprintf("%s%s", kind, item == example ? "" : " list");
}

void server_list_commands(server_t *server)
{
    const game_t *game = session_game(server->player->session);
    json_t *declared = json_array();
    if (game->console->commands) {
        game->console->exploring->list_commands(game->state, declared);
    }
    json_t *list = json_array();
    for (size_t i = 0; game->console->commands && i < json_array_size(declared); i++) {
        json_t *name = json_array_get(json_array_get(declared, i), 0);
        json_t *arguments = json_array_get(json_array_get(declared, i), 1);
        for (void *at = json_object_iter(arguments); at;
             at = json_object_iter_next(arguments, at)) {
            json_object_iter_set_new(arguments, at, kind_of_example(json_object_iter_value(at)));
        }
        buffer_t help = {0};
        game->console->commands->help(game->state, json_to_text(name), &help);
        json_array_append_new(list, json_pack("{sOsOso}", "name", name, "args", arguments, "help",
                                              json_from_text(buffer_bytes(&help))));
        buffer_free(&help);
    }
    json_object_set_new(server->response, "commands", list);
    json_decref(declared);
}

bool server_run_command(server_t *server, bytes_t name, json_t *arguments, problem_t *problem)
{
    for (const command_t *command = commands; command < commands + COUNT_OF(commands); command++) {
        if (bytes_equal_text(name, command->name) &&
            !(command->yields_to_cart && server->player->cart->console->commands)) {
            bool ok = check_names(command, arguments, problem) &&
                      command->run(server, arguments, problem);
            if (!ok) {
                problem_add_context(problem, "%s", command->name);
            }
            return ok;
        }
    }
    return play_command(server, name, arguments, problem);
}
