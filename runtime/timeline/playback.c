#include "timeline/playback.h"

#include <inttypes.h>

playback_t *playback_open(const char *path, const cart_t *cart, bool takes_part, problem_t *problem)
{
    container_t file;
    if (!container_open(&file, path, problem) ||
        !container_expect(&file, FILE_REPLAY, cart, problem)) {
        container_close(&file);
        return NULL;
    }
    playback_t *playback = alloc_zeroed(1, sizeof *playback);
    const char *change = container_cart_change(&file, cart);
    replay_summary_t summary;
    bool ok = replay_open(&playback->replay, &file, &summary, problem);
    if (ok && takes_part && change && summary.before_snapshot.stage != STAGE_EMPTY) {
        playback->replay.whole_size = summary.before_snapshot.offset;
        playback->report.ends_at_snapshot = true;
        summary.length = summary.length_before_snapshot;
        summary.snapshots = 0;
    }
    ok = ok &&
         (!change || !summary.snapshots ||
          FAIL(problem, STATUS_BAD_INPUT,
               "%s: it holds a snapshot, so it needs the cart that recorded it, and this is "
               "another (%s)",
               path, change)) &&
         replay_next(&playback->replay, problem);
    if (!ok) {
        playback_close(playback);
        return NULL;
    }
    playback->report.length = summary.length;
    playback->report.input_length = summary.input_length;
    playback->report.has_hang = summary.has_hang;
    playback->report.is_cut_short = summary.is_cut_short;
    playback->report.cart_change = change;
    return playback;
}

void playback_close(playback_t *playback)
{
    if (playback) {
        replay_close(&playback->replay);
        free(playback);
    }
}

void playback_break(playback_t *playback, const problem_t *problem)
{
    playback->report.is_broken = true;
    playback->report.breakage = *problem;
    playback->replay.kind = EVENT_END;
}

void playback_advance(playback_t *playback)
{
    problem_t problem;
    if (!playback->report.is_broken && !replay_next(&playback->replay, &problem)) {
        playback_break(playback, &problem);
    }
}

void playback_return_to(playback_t *playback, const replay_mark_t *mark)
{
    replay_seek(&playback->replay, mark);
    playback_advance(playback);
}

static void note_difference(playback_t *playback, uint64_t position, buffer_t *text)
{
    playback_report_t *report = &playback->report;
    if (!report->differs) {
        report->differs = true;
        report->difference_position = position;
        problem_set(&report->difference, STATUS_DIFFERS, "%s", buffer_text(text));
    }
    buffer_free(text);
}

static void note_changed_frame(playback_report_t *report, uint64_t frame)
{
    report->changed_count++;
    if (report->run_count && report->runs[report->run_count - 1].last + 1 == frame) {
        report->runs[report->run_count - 1].last = frame;
    } else if (report->run_count < COUNT_OF(report->runs)) {
        report->runs[report->run_count++] = (frame_range_t){frame, frame};
    }
}

static void explain_frame(const frame_t *then, const frame_t *now, const game_t *game,
                          const char *when, buffer_t *text)
{
    bool exits_again = now->trap == TRAP_EXIT && then->trap == TRAP_EXIT;
    if (now->trap && !exits_again) {
        buffer_add_text(text, "the game ");
        game_describe_trap(game, text);
        if (then->trap == TRAP_INTERRUPTED) {
            buffer_add_text(text, "; in the recording it hung");
        } else if (then->trap != now->trap && then->trap) {
            buffer_format(text, "; in the recording the trap was %s", trap_kind_name(then->trap));
        } else if (!then->trap) {
            buffer_add_text(text, "; in the recording it did not");
        }
    } else if (then->trap && !exits_again) {
        buffer_format(text,
                      "the game no longer traps %s; in the recording the trap was %s. If that is a "
                      "fix, accept it with `cartc test --update`",
                      when, trap_kind_name(then->trap));
    } else if (now->hash != then->hash) {
        buffer_format(text, "the output differs %s", when);
    } else if (now->ended != then->ended) {
        buffer_format(text, "the game %s %s", now->ended ? "now ends" : "no longer ends", when);
    } else if (!now->trap && now->external.size != then->external.size) {
        buffer_format(text, "the game makes fewer external calls %s", when);
    } else if (now->save_hash && then->save_hash) {
        buffer_format(text, "what the game saves differs %s", when);
    } else {
        buffer_format(text, "the game %s changes its saved game %s",
                      now->save_hash ? "now" : "no longer", when);
    }
}

static void compare_frame(playback_t *playback, const game_t *game, uint64_t position)
{
    const frame_t *then = &playback->replay.frame;
    frame_t now = frame_of_game(game, then->input);
    bool is_boot = playback->replay.kind == EVENT_BOOT;
    playback_report_t *report = &playback->report;
    bool hung = then->trap == TRAP_INTERRUPTED;
    report->hangs_as_recorded = hung && now.trap == TRAP_INTERRUPTED;
    if (now.trap == TRAP_INTERRUPTED || (position <= playback->compared && !is_boot)) {
        return;
    }
    playback->compared = is_boot ? playback->compared : position;
    if (playback->replay.file.version == FILE_VERSION_1) { /* which says nothing of saves */
        now.save_hash = then->save_hash;
    }
    bool is_new_trap = now.trap && (now.trap != then->trap || now.trap == TRAP_ASSERTION);
    if (playback->compares_only_traps && (!is_new_trap || now.trap == TRAP_EXIT)) {
        return;
    }
    if (!is_new_trap && now.trap == then->trap && now.hash == then->hash &&
        now.save_hash == then->save_hash && now.ended == then->ended &&
        (now.trap || now.external.size == then->external.size)) {
        return;
    }
    report->has_new_trap |= is_new_trap && now.trap != TRAP_EXIT;
    if (is_boot) {
        report->boot_changed = true;
    } else {
        note_changed_frame(report, then->number);
    }
    if (hung && !game_has_failed(game)) { /* there is no output to compare with */
        report->no_longer_hangs = true;
    } else if (!report->differs) {
        char when[48];
        snprintf(when, sizeof when, "%s frame %" PRIu64, is_boot ? "before" : "on", then->number);
        buffer_t text = {0};
        explain_frame(then, &now, game, when, &text);
        note_difference(playback, position, &text);
    }
}

static void compare_state(playback_t *playback, game_t *game, uint64_t position)
{
    const checkpoint_chunk_t *then = &playback->replay.checkpoint;
    state_hashes_t now = game_state_hashes(game);
    const char *parts[3];
    size_t count = 0;
    if (now.memory != then->memory) {
        parts[count++] = "memory";
    }
    if (now.globals != then->globals) {
        parts[count++] = "globals";
    }
    if (now.console != then->console) {
        parts[count++] = "console state";
    }
    if (!count) {
        playback->checkpoint_frame = then->frame;
        return;
    }
    buffer_t text = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_format(&text, "%s%s", !i ? "" : i + 1 < count ? ", " : " and ", parts[i]);
    }
    if (playback->checkpoint_frame < then->frame) {
        buffer_format(&text,
                      " came to differ between the checkpoints at frames %" PRIu64 " and %" PRIu64,
                      playback->checkpoint_frame, then->frame);
    } else {
        buffer_format(&text, " came to differ before the checkpoint at frame %" PRIu64,
                      then->frame);
    }
    note_difference(playback, position, &text);
}

void playback_compare(playback_t *playback, game_t *game, uint64_t position)
{
    const playback_report_t *report = &playback->report;
    if (playback->replay.kind != EVENT_CHECKPOINT) {
        compare_frame(playback, game, position);
    } else if (!playback->compares_only_traps && !report->cart_change && !report->differs &&
               game->outcome.phase != GAME_TRAPPED) {
        compare_state(playback, game, position);
    }
}
