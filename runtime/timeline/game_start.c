#include "timeline/game_start.h"

#include "base/alloc.h"

game_start_t game_start_copy(const game_start_t *start)
{
    game_start_t copy = *start;
    copy.parameters = (parameter_list_t){0};
    copy.saved_game = bytes_copy(start->saved_game);
    for (size_t i = 0; i < start->parameters.count; i++) {
        const parameter_t *parameter = &start->parameters.items[i];
        parameter_list_add(&copy.parameters, bytes_of_text(parameter->name), parameter->value);
    }
    return copy;
}

bool game_starts_are_alike(const game_start_t *left, const game_start_t *right)
{
    bool are_alike = left->seed == right->seed && left->behaviour == right->behaviour &&
                     left->parameters.count == right->parameters.count;
    for (size_t i = 0; are_alike && i < left->parameters.count; i++) {
        const parameter_t *one = &left->parameters.items[i];
        const parameter_t *other = &right->parameters.items[i];
        are_alike = !strcmp(one->name, other->name) && bytes_equal(one->value, other->value);
    }
    return are_alike;
}

void game_start_free(game_start_t *start)
{
    parameter_list_free(&start->parameters);
    free((void *)start->saved_game.data);
    *start = (game_start_t){0};
}
