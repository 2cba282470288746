#include <stdio.h>

#include "base/os_program.h"
#include "player/headless.h"

static front_end_t *choose_front_end(const player_t *player)
{
    const player_options_t *options = &player->options;
    const player_parts_t *parts = player->parts;
    return options->install_launcher              ? parts->launcher
           : options->matches                     ? parts->matches
           : options->explore                     ? parts->explore
           : options->serve                       ? parts->serve
           : options->headless || options->verify ? headless_play
           : options->terminal                    ? parts->terminal
           : player->cart->console->commands      ? parts->prompt
                                                  : parts->window;
}

static status_t play(player_t *player)
{
    front_end_t *front_end = choose_front_end(player);
    if (!front_end) {
        log_notice("this build of the game has no window; run it with --headless");
        return STATUS_BAD_INPUT;
    }
    problem_t problem;
    if (!guest_check_processor(&problem)) {
        return problem_report(&problem);
    }
    os_catch_stop_requests();
    return front_end(player);
}

int player_main(const cart_t *cart, const player_parts_t *parts, int argc, char **argv)
{
    log_set_program_name(cart->title);
    os_begin_program(&argc, &argv);
    player_t player = {.cart = cart, .parts = parts};
    status_t status;
    if (player_options_parse(&player.options, cart, parts, argc, argv, &status)) {
        status = play(&player);
    }
    player_options_free(&player.options);
    free(player.folder);
    if ((fflush(stdout) || ferror(stdout)) && status == STATUS_OK) {
        log_notice("cannot write to standard output");
        status = STATUS_SYSTEM;
    }
    return os_end_program(status);
}
