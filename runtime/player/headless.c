#include "player/headless.h"

#include "base/os_streams.h"

static bool has_length(const player_t *player)
{
    const player_options_t *options = &player->options;
    const console_t *console = player->cart->console;
    return options->frames.given || options->replay || options->continued || options->input ||
           console->default_frames || console->commands;
}

/* Apart from --frames and the end of a replay, which every front end obeys. */
static bool is_long_enough(const player_t *player)
{
    const player_options_t *options = &player->options;
    const console_t *console = player->cart->console;
    if (options->frames.given || options->replay) {
        return false;
    }
    if (console->default_frames) {
        uint64_t first = session_game(player->session)->start.first_frame;
        uint64_t since_restart = game_next_frame(session_game(player->session)) - first;
        return player->handed_over_at + player->frames_run >= console->default_frames &&
               since_restart >= console->default_frames;
    }
    return options->input ? !player->parts->tools->script_goes_on(player)
                          : console->commands || options->continued;
}

static status_t play(player_t *player, void *context)
{
    (void)context;
    /* Checks can tell more about a run that has come to differ. */
    const playback_report_t *verified = player->options.verify && !player->options.checks.count
                                            ? session_playback(player->session)
                                            : NULL;
    if (!has_length(player) && os_is_terminal(stderr)) {
        log_notice("running until the game ends or Ctrl-C; --frames N sets a length");
    }
    while (!is_long_enough(player) && player_can_step(player) && !player_is_done(player) &&
           !(verified && verified->differs)) {
        player_step(player, NULL);
    }
    return STATUS_OK;
}

status_t headless_play(player_t *player)
{
    return player_run(player, &(player_job_t){.play = play});
}
