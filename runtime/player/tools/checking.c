#include "player/tools/checking.h"

bool checking_begin(checking_t *checking, const player_t *player, problem_t *problem)
{
    const player_options_t *options = &player->options;
    checks_t *checks = &checking->checks;
    for (size_t i = 0; i < options->checks.count; i++) {
        if (!checks_read(checks, options->checks.items[i], problem)) {
            return false;
        }
    }
    for (size_t i = 0; i < checks->checks.count; i++) {
        checks->checks.items[i].frame += options->checks_delay.value;
    }
    return checks_bind(checks, player->cart, problem);
}

void checking_conclude(checking_t *checking, player_t *player)
{
    for (size_t i = 0; i < checking->checks.checks.count; i++) {
        check_t *check = &checking->checks.checks.items[i];
        buffer_t line = {0};
        if (!check_conclude(check, session_game(player->session), &line)) {
            uint64_t position =
                check->was_tried ? check->position : session_position(player->session);
            checking->position = checking->failures.size ? checking->position : position;
            buffer_format(&checking->failures, "%s\n", buffer_text(&line));
            problem_t problem;
            problem_set(&problem, STATUS_DIFFERS, "%s", buffer_text(&line));
            player_fail(player, &problem);
        }
        buffer_free(&line);
    }
}

void checking_free(checking_t *checking)
{
    checks_free(&checking->checks);
    buffer_free(&checking->failures);
}
