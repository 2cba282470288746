#include "player/run.h"

#include <inttypes.h>

#include "player/continuation.h"
#include "player/data_folder.h"
#include "player/supervisor.h"
#include "player/verdict.h"

void player_fail(player_t *player, const problem_t *problem)
{
    if (!player->failure.status) {
        player->failure = *problem;
    }
    problem_report(problem);
}

static bool awaits_scripted_restart(const player_t *player, uint64_t *frame)
{
    return player->options.input && !session_can_step(player->session) &&
           player->parts->tools->next_scripted_restart(player, frame);
}

bool player_can_step(const player_t *player)
{
    uint64_t frame;
    return session_can_step(player->session) || awaits_scripted_restart(player, &frame);
}

bool player_step(player_t *player, const controls_t *live)
{
    uint64_t frame;
    if (awaits_scripted_restart(player, &frame)) {
        return session_restart_at(player->session, frame);
    }
    if (!session_can_step(player->session)) {
        return false;
    }
    controls_t controls = live ? *live : (controls_t){0};
    if (player->options.input) {
        player->parts->tools->scripted_controls(player, &controls);
    }
    return session_step(player->session, &controls);
}

bool player_is_done(const player_t *player)
{
    number_option_t frames = player->options.frames;
    return (frames.given && player->frames_run >= frames.value) || player_should_stop(player);
}

void player_describe_trap(const player_t *player, buffer_t *text)
{
    const game_t *game = session_game(player->session);
    buffer_add_text(text, "the game ");
    game_describe_trap(game, text);
    const playback_report_t *playback = session_playback(player->session);
    const char *replay = data_folder_trap_replay(player);
    if (supervisor_has_timed_out(player)) {
        buffer_format(text, ", which ran past the time limit of %" PRIu64 " s",
                      supervisor_time_limit(player));
    }
    if (playback && playback->hangs_as_recorded) {
        buffer_add_text(text, "; in the recording it hung there too");
    } else if (game->outcome.trap.kind == TRAP_DIVERGED) {
        buffer_add_text(text, "; if that call is meant, record the replay again from the input "
                              "that `cartc inspect --script` prints");
    } else if (replay) {
        buffer_format(text, "\nthis replay reproduces it: %s", replay);
    }
}

/* The run will no longer end in this trap, so nothing else would tell of it. */
static void mention_restarted_trap(const player_t *player)
{
    buffer_t text = {0};
    player_describe_trap(player, &text);
    log_notice("restarting after %s", buffer_text(&text));
    buffer_free(&text);
}

static void before_frame(void *context, uint64_t number)
{
    player_t *player = context;
    supervisor_note_frame(player, number);
    if (game_has_failed(session_game(player->session)) && !player->options.verify) {
        mention_restarted_trap(player);
    }
    if (player->parts->tools) {
        player->parts->tools->before_frame(player);
    }
}

static void expect_hang(void *context)
{
    supervisor_expect_hang(context);
}

static void after_frame(void *context, bytes_t input)
{
    player_t *player = context;
    player->frames_run++;
    if (player->parts->tools) {
        player->parts->tools->after_frame(player, input);
    }
    if (game_has_failed(session_game(player->session))) {
        data_folder_note_trap(player);
    }
}

static bool open_session(player_t *player, const player_job_t *job, problem_t *problem)
{
    data_folder_begin(player);
    const player_options_t *options = &player->options;
    const player_tools_t *tools = player->parts->tools;
    bool is_in_window = job->setting == PLAYER_IN_WINDOW;
    session_config_t config = {
        .game = {.cart = player->cart,
                 .picture_size = job->picture_size,
                 .will_mix = job->plays_sound,
                 .tracks_writes = options->serve, /* which hashes the state for every response */
                 .pulse = supervisor_pulse(player)},
        .start = {.seed =
                      options->seed.given || !is_in_window ? options->seed.value : os_random_seed(),
                  .behaviour = options->behaviour.given ? (behaviour_t)options->behaviour.value
                                                        : BEHAVIOUR_LATEST,
                  .parameters = options->parameters},
        .replay_path = options->replay,
        .record_path = options->record,
        .can_seek = is_in_window && (tools || options->replay),
        .keeps_last_state = options->serve && options->stay,
        .before_frame = before_frame,
        .after_frame = after_frame,
        .expect_hang = expect_hang,
        .context = player,
    };
    continuation_prepare(player, job->setting, &config);
    if ((tools && !tools->prepare(player, &config, problem)) ||
        (!options->replay && !data_folder_prepare(player, is_in_window, &config, problem))) {
        return false;
    }
    player->session = session_open(&config, problem);
    if (player->session && game_has_failed(session_game(player->session))) {
        data_folder_note_trap(player);
    }
    return player->session && continuation_catch_up(player, problem) &&
           (!tools || tools->begin(player, problem));
}

static void print_summary(const session_t *session)
{
    const game_t *game = session_game(session);
    const playback_report_t *playback = session_playback(session);
    if (game->console->summarise) {
        buffer_t text = {0};
        game->console->summarise(game->state, &text);
        if (playback && playback->differs) {
            buffer_add_text(&text,
                            "This is not the recorded result: the replay no longer matches.\n");
        }
        fputs(buffer_text(&text), stdout);
        buffer_free(&text);
    }
}

static status_t play_session(player_t *player, const player_job_t *job)
{
    status_t status = job->play(player, job->context);
    supervisor_release(player);
    if (!job->owns_output) {
        print_summary(player->session);
    }
    verdict_give(player);
    data_folder_export(player);
    return status;
}

status_t run_job(player_t *player, const player_job_t *job)
{
    if (job->opens_sessions) {
        return job->play(player, job->context);
    }
    problem_t problem;
    status_t status = STATUS_OK;
    if (open_session(player, job, &problem)) {
        status = play_session(player, job);
    } else {
        player_fail(player, &problem);
    }
    if (player->parts->tools) {
        player->parts->tools->finish(player);
    }
    continuation_review(player);
    status_t closing = player->session ? session_close(player->session) : STATUS_OK;
    player->session = NULL;
    continuation_finish(player, closing == STATUS_OK);
    data_folder_free(player);
    return status ? status : player->failure.status ? player->failure.status : closing;
}
