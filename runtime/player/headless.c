#include "player/headless.h"

#include "base/os_streams.h"

/* How many frames to run at most. */
static uint64_t length_of_run(const player_t *player)
{
    const player_options_t *options = &player->options;
    const console_t *console = player->cart->console;
    if (options->frames.given || options->replay) {
        return UINT64_MAX;
    }
    if (console->default_frames) {
        return console->default_frames;
    }
    if (options->input) {
        return player->parts->tools->scripted_frames_left(player);
    }
    if (console->commands) {
        return 0;
    }
    if (os_is_terminal(stderr)) {
        log_notice("running until the game ends or Ctrl-C; --frames N sets a length");
    }
    return UINT64_MAX;
}

static status_t play(player_t *player, void *context)
{
    (void)context;
    const playback_report_t *verified =
        player->options.verify ? session_playback(player->session) : NULL;
    uint64_t length = length_of_run(player);
    while (player->frames_run < length && session_can_step(player->session) &&
           !player_is_done(player) && !(verified && verified->differs)) {
        player_step(player, NULL);
    }
    return STATUS_OK;
}

status_t headless_play(player_t *player)
{
    return player_run(player, &(player_job_t){.play = play});
}
