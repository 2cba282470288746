/* The values that a request asks for. */
#include <math.h>

#include "player/serve/server.h"
#include "timeline/values.h"

/* A number that JSON cannot hold is given as text. */
static json_t *reading_to_json(const reading_t *reading)
{
    if (reading->kind == READING_ABSENT || reading->kind == READING_TEXT) {
        return reading->kind ? json_from_text(buffer_bytes(&reading->text)) : json_null();
    }
    if (reading->kind == READING_FLOAT ? isfinite(reading->real) : reading->integer <= INT64_MAX) {
        return reading->kind == READING_FLOAT ? json_real(reading->real)
                                              : json_integer((json_int_t)reading->integer);
    }
    buffer_t text = {0};
    reading_describe(reading, &text);
    json_t *string = json_from_text(buffer_bytes(&text));
    buffer_free(&text);
    return string;
}

bool server_check_values(const server_t *server, const json_t *names, problem_t *problem)
{
    bool ok = json_is_array(names) ||
              FAIL(problem, STATUS_BAD_INPUT, "'values' is a list, such as [\"score\"]");
    for (size_t i = 0; ok && i < json_array_size(names); i++) {
        value_t value;
        ok = value_find(server->player->cart, json_to_text(json_array_get(names, i)), &value,
                        problem);
    }
    return ok;
}

game_t *server_game_to_read(const server_t *server)
{
    game_t *before_trap = session_game_before_trap(server->player->session);
    return before_trap ? before_trap : session_game(server->player->session);
}

void server_add_values(server_t *server, const json_t *names)
{
    json_t *list = json_array();
    reading_t reading = {0};
    for (size_t i = 0; i < json_array_size(names); i++) {
        value_t value;
        problem_t checked;
        if (value_find(server->player->cart, json_to_text(json_array_get(names, i)), &value,
                       &checked)) {
            value_read(&value, server_game_to_read(server), &reading);
            json_array_append_new(list, reading_to_json(&reading));
        }
    }
    json_object_set_new(server->response, "values", list);
    buffer_free(&reading.text);
}
