#include "timeline/game_start.h"

#include "base/alloc.h"

/* A NUL follows the copy. */
static bytes_t copy_bytes(bytes_t bytes)
{
    uint8_t *copy = alloc_zeroed(bytes.size + 1, 1);
    if (bytes.size) {
        memcpy(copy, bytes.data, bytes.size);
    }
    return (bytes_t){copy, bytes.size};
}

game_start_t game_start_copy(const game_start_t *start)
{
    game_start_t copy = {.seed = start->seed, .saved_game = copy_bytes(start->saved_game)};
    for (size_t i = 0; i < start->parameter_count; i++) {
        const parameter_t *parameter = &start->parameters[i];
        game_start_add_parameter(&copy, bytes_of_text(parameter->name), parameter->value);
    }
    return copy;
}

void game_start_add_parameter(game_start_t *start, bytes_t name, bytes_t value)
{
    parameter_t *parameters =
        alloc_resize((void *)start->parameters, start->parameter_count + 1, sizeof *parameters);
    parameters[start->parameter_count++] =
        (parameter_t){(const char *)copy_bytes(name).data, copy_bytes(value)};
    start->parameters = parameters;
}

void game_start_free(game_start_t *start)
{
    for (size_t i = 0; i < start->parameter_count; i++) {
        free((void *)start->parameters[i].name);
        free((void *)start->parameters[i].value.data);
    }
    free((void *)start->parameters);
    free((void *)start->saved_game.data);
    *start = (game_start_t){0};
}
