#include "player/verdict.h"

#include <inttypes.h>

#include "base/os_program.h"
#include "base/text.h"
#include "player/data_folder.h"
#include "player/supervisor.h"

static void report_trap(player_t *player)
{
    buffer_t text = {0};
    player_describe_trap(player, &text);
    problem_t problem;
    problem_set(&problem, STATUS_TRAPPED, "%s", buffer_text(&text));
    player_fail(player, &problem);
    buffer_free(&text);
    if (!player->options.trace && !player->options.report) {
        const char *replay = session_playback(player->session) ? player->options.replay
                                                               : data_folder_trap_replay(player);
        log_notice("to see where in the cart's source, %srun: cartc debug CART %s",
                   replay ? "" : "play with --record REPLAY, and then ",
                   replay ? replay : "REPLAY");
    }
}

/* For a frame that ended by itself, since its time went on work that cannot be interrupted. */
static void report_overrun(player_t *player)
{
    problem_t problem;
    problem_set(&problem, STATUS_TRAPPED,
                "the game ran past the time limit of %" PRIu64
                " s, and was stopped before frame %" PRIu64,
                supervisor_time_limit(player), session_game(player->session)->frame);
    player_fail(player, &problem);
}

static void print_success(const player_t *player, const playback_report_t *report)
{
    const game_t *game = session_game(player->session);
    uint64_t position = session_position(player->session);
    buffer_t text = {0};
    text_add_escaped(&text, bytes_of_text(player->options.replay));
    buffer_format(&text, ": verified %" PRIu64, position);
    if (position < report->length) {
        buffer_format(&text, " of %" PRIu64, report->length);
    }
    buffer_add_text(&text, report->length == 1 ? " frame" : " frames");
    if (game_has_failed(game)) {
        buffer_add_text(&text, "; as recorded, the game ");
        game_describe_trap(game, &text);
    }
    if (report->no_longer_hangs) {
        buffer_add_text(&text, "; the game no longer hangs");
    }
    puts(buffer_text(&text));
    buffer_free(&text);
}

static void judge_verification(player_t *player, const playback_report_t *report)
{
    const char *path = player->options.replay;
    uint64_t position = session_position(player->session);
    problem_t problem;
    if (report->differs) {
        problem = report->difference;
        problem_add_context(&problem, "%s", path);
    } else if (position < report->length && player_should_stop(player)) {
        problem_set(&problem, STATUS_SYSTEM, "%s: stopped after %" PRIu64 " of %" PRIu64 " frames",
                    path, position, report->length);
    } else if (position < report->length && !session_can_step(player->session)) {
        problem_set(&problem, STATUS_DIFFERS, "%s: the replay goes on after the game is over",
                    path);
    } else if (report->is_cut_short) {
        problem_set(&problem, STATUS_BAD_INPUT,
                    "%s: the file was cut short; the %" PRIu64 " frames checked before that match",
                    path, position);
    } else {
        print_success(player, report);
        return;
    }
    player_fail(player, &problem);
}

static void mention_shortfall(const player_t *player, const playback_report_t *report)
{
    number_option_t frames = player->options.frames;
    if (frames.given && frames.value > report->length &&
        session_position(player->session) == report->length) {
        log_notice("%s: it has only %" PRIu64 " of the %" PRIu64 " frames that --frames asks for",
                   player->options.replay, report->length, frames.value);
    }
}

void verdict_give(player_t *player)
{
    const game_t *game = session_game(player->session);
    const playback_report_t *report = session_playback(player->session);
    const char *path = player->options.replay;
    bool verifies = player->options.verify;
    if (report && report->is_broken) {
        player_fail(player, &report->breakage);
        return;
    }
    if (supervisor_has_timed_out(player) && !game_has_failed(game)) {
        report_overrun(player);
        return;
    }
    if (report && report->cart_change && (verifies || report->differs)) {
        log_notice("%s: recorded with another build of the cart (%s), so comparing output only",
                   path, report->cart_change);
    }
    if (report && report->is_cut_short && (!verifies || report->differs)) {
        log_notice("%s: the file was cut short after %" PRIu64 " frames", path, report->length);
    }
    if (report) {
        mention_shortfall(player, report);
    }
    if (verifies && report && game->outcome.trap.kind != TRAP_INTERRUPTED) {
        judge_verification(player, report);
        return;
    }
    if (report && report->differs) {
        log_notice("%s: it plays differently now: %s", path, report->difference.text);
    }
    /* Told as it gives way to the next build, an old trap would be taken for that one's. */
    bool is_old_news = player->options.watched && os_stop_requested() &&
                       game->outcome.trap.kind != TRAP_INTERRUPTED;
    if (game_has_failed(game) && !is_old_news) {
        report_trap(player);
    }
}
