#include "player/continuation.h"

#include <inttypes.h>

#include "base/os_draft.h"
#include "player/data_folder.h"
#include "player/supervisor.h"

struct continuation {
    const char *replay;
    bool stopped_short;
    char *draft; /* where to record, if not in the file that will be kept */
    char *kept;  /* what the next build continues; NULL unless the run is watched */

    /* From the review. */
    const char *recording;
    bool has_ended;
};

/* Other runs take their input from elsewhere, and so start afresh with each build. */
bool continuation_is_watched(const player_t *player, player_setting_t setting)
{
    const player_options_t *options = &player->options;
    return options->watched && setting != PLAYER_UNATTENDED && !options->input &&
           !options->replay && !options->frames.given;
}

static bool records_in_place(const player_options_t *options)
{
    os_file_info_t info;
    return options->continued && options->record && os_file_info(options->record, &info) &&
           info.is_regular && os_is_same_file(options->record, options->continued);
}

static bool can_resume(const player_t *player, const char *path)
{
    if (!os_file_info(path, NULL)) {
        return false;
    }
    problem_t problem;
    playback_t *playback = playback_open(path, player->cart, true, &problem);
    if (!playback) {
        log_notice("starting afresh, since what was played cannot be continued: %s", problem.text);
    }
    bool is_usable = playback;
    playback_close(playback);
    return is_usable;
}

static void after_fresh_start(void *context)
{
    player_t *player = context;
    player->frames_run++;
    if (game_has_failed(session_game(player->session))) {
        data_folder_note_trap(player);
    }
}

void continuation_prepare(player_t *player, player_setting_t setting, session_config_t *config)
{
    const player_options_t *options = &player->options;
    struct continuation *self = alloc_zeroed(1, sizeof *self);
    player->continuation = self;
    self->replay = options->continued;
    if (continuation_is_watched(player, setting)) {
        self->kept = alloc_format("%s/played.replay", options->watched);
        self->replay = can_resume(player, self->kept) ? self->kept : self->replay;
        config->takes_part_of_replay = self->replay == self->kept;
        config->after_fresh_start = after_fresh_start;
    }
    if (records_in_place(options)) {
        char *stamp = os_time_stamp();
        char *path = os_real_path(options->record);
        self->draft = alloc_format("%s.%s.replay", path ? path : options->record, stamp);
        free(path);
        free(stamp);
    } else if (self->kept && !options->record && !(setting == PLAYER_IN_WINDOW && player->folder)) {
        self->draft = alloc_format("%s/playing.replay", options->watched);
    }
    config->record_path = self->draft ? self->draft : config->record_path;
    config->replay_path = self->replay ? self->replay : config->replay_path;
}

/* The cart's log is dropped, except that of a frame that traps, which may well say why. */
static void hurry(player_t *player, uint64_t position)
{
    session_t *session = player->session;
    buffer_t logged = {0};
    log_divert(&logged);
    while (session_position(session) < position && session_can_step(session) &&
           !player_should_stop(player)) {
        player->frames_to_catch_up = position - session_position(session);
        buffer_truncate(&logged, 0);
        supervisor_note_frame(player, session_game(session)->frame);
        session_hurry(session, position);
    }
    player->frames_to_catch_up = 0;
    log_divert(NULL);
    if (game_has_failed(session_game(session))) {
        fputs(buffer_text(&logged), stderr);
        data_folder_note_trap(player);
    }
    buffer_free(&logged);
}

static void mention_findings(const player_t *player, const playback_report_t *report)
{
    const struct continuation *self = player->continuation;
    const game_t *game = session_game(player->session);
    bool is_own_play = self->replay == self->kept;
    if (report->is_cut_short && !is_own_play) {
        log_notice("%s: the file was cut short after %" PRIu64 " frames", self->replay,
                   report->length);
    }
    if (report->differs && !is_own_play) {
        log_notice("%s: it plays differently now: %s", self->replay, report->difference.text);
    }
    if (report->ends_at_snapshot) {
        log_notice(
            "going on from just before a snapshot was loaded, since it fits only the old cart");
    }
    if (self->stopped_short && !game_is_running(game)) {
        log_notice("the game %s after %" PRIu64 " of the %" PRIu64 " frames that were played%s",
                   game_has_failed(game) ? "stopped" : "ended", session_position(player->session),
                   report->length,
                   self->kept && game_has_failed(game) ? "; the rest is kept for the next build"
                                                       : "");
    }
}

static bool hand_over(player_t *player, bool is_own_play, problem_t *problem)
{
    const playback_report_t *report = session_playback(player->session);
    if (report->is_broken) {
        *problem = report->breakage;
        return false;
    }
    supervisor_expect_no_hang(player);
    session_hand_over(player->session);
    data_folder_resume_saving(player, is_own_play);
    return true;
}

bool continuation_catch_up(player_t *player, problem_t *problem)
{
    struct continuation *self = player->continuation;
    if (!self->replay) {
        return true;
    }
    const playback_report_t *report = session_playback(player->session);
    hurry(player, report->length);
    self->stopped_short = session_position(player->session) < report->length || report->is_broken;
    player->handed_over_at = game_next_frame(session_game(player->session));
    mention_findings(player, report);
    return hand_over(player, self->replay == self->kept && !player->options.continued, problem);
}

/* Watching leaves no recording, so the way here is played again into one. */
bool continuation_take_over(player_t *player, problem_t *problem)
{
    session_config_t config = {.replay_path = player->options.replay,
                               .record_path = player->options.record};
    if (!data_folder_prepare(player, true, &config, problem)) {
        return false;
    }
    uint64_t position = session_position(player->session);
    session_play_again(player->session, config.record_path);
    hurry(player, position);
    return hand_over(player, false, problem);
}

void continuation_review(player_t *player)
{
    struct continuation *self = player->continuation;
    self->recording = player->session ? session_recording(player->session) : NULL;
    self->has_ended = player->session && !player_should_stop(player) &&
                      !game_has_failed(session_game(player->session));
}

static void leave_for_next_build(player_t *player, const char *recording)
{
    const struct continuation *self = player->continuation;
    problem_t problem;
    if (self->has_ended) {
        os_remove_file(self->kept);
    } else if (recording && (!self->stopped_short || player->frames_run) &&
               !os_copy_file(recording, self->kept, 0, &problem)) {
        problem_report(&problem);
    }
}

/* The replay is replaced only by one that has all of its input. */
static void replace_replay(player_t *player, bool is_recorded)
{
    const struct continuation *self = player->continuation;
    char *path = os_real_path(player->options.record);
    problem_t problem;
    if (!is_recorded || self->stopped_short) {
        log_notice("%s: it was not played to its end, so it is left as it was; this run is in %s",
                   player->options.record, self->draft);
    } else if (!os_move(self->draft, path ? path : player->options.record)) {
        os_file_failure(&problem, "replace", player->options.record);
        problem_add_context(&problem, "this run is in %s", self->draft);
        player_fail(player, &problem);
    }
    free(path);
}

void continuation_finish(player_t *player, bool is_recorded)
{
    struct continuation *self = player->continuation;
    is_recorded &= self->recording != NULL;
    if (self->kept) {
        leave_for_next_build(player, is_recorded ? self->recording : NULL);
    }
    if (self->draft && player->options.record && os_file_info(self->draft, NULL)) {
        replace_replay(player, is_recorded);
    }
    free(self->draft);
    free(self->kept);
    free(self);
    player->continuation = NULL;
}
