#include "timeline/session_inside.h"

game_t *session_game(const session_t *session)
{
    return session->game;
}

uint64_t session_position(const session_t *session)
{
    return session->position;
}

const playback_report_t *session_playback(const session_t *session)
{
    return session->playback ? &session->playback->report : NULL;
}

const char *session_recording(const session_t *session)
{
    bool is_whole = session->recorder && !recorder_has_failed(session->recorder);
    return is_whole ? session->config.record_path : NULL;
}

/* A trapped game, or NULL, has no state to keep. */
static void keep_last_state(session_t *session, game_t *game)
{
    game_image_t *image = game && game->outcome.phase != GAME_TRAPPED ? game_capture(game) : NULL;
    if (session->last_state) {
        game_image_free(session->last_state);
    }
    game_free(session->before_trap);
    session->last_state = image;
    session->before_trap = NULL;
}

game_t *session_game_before_trap(session_t *session)
{
    if (session->game->outcome.phase != GAME_TRAPPED || !session->last_state) {
        return NULL;
    }
    if (!session->before_trap) {
        problem_t ignored;
        session->before_trap = game_new(&session->config.game, &session->game->start, &ignored);
        if (session->before_trap) {
            game_restore(session->before_trap, session->last_state);
        }
    }
    return session->before_trap;
}

void session_adopt(session_t *session, game_t *game)
{
    history_clear(&session->history);
    keep_last_state(session, NULL);
    game_free(session->game);
    session->game = game;
}

static game_t *read_embedded_snapshot(session_t *session, snapshot_source_t *source,
                                      problem_t *problem)
{
    playback_t *playback = session->playback;
    playback->checkpoint_frame = playback->replay.frame.number;
    source->file = &playback->replay.file;
    return snapshot_read(source, &session->config.game, problem);
}

static void play_snapshot(session_t *session)
{
    snapshot_source_t source;
    problem_t problem;
    history_clear(&session->history); /* to make room: a failure ends playback anyway */
    game_t *game = read_embedded_snapshot(session, &source, &problem);
    if (game) {
        recorder_add_snapshot(session->recorder, session->game, &source, game);
        session_adopt(session, game);
    } else {
        playback_break(session->playback, &problem);
    }
}

/* Plays what lies between the event just played and the next frame. */
static void play_up_to_frame(session_t *session)
{
    playback_t *playback = session->playback;
    const replay_t *replay = &playback->replay;
    if (session->game->outcome.trap.kind == TRAP_INTERRUPTED) {
        return;
    }
    playback_advance(playback);
    for (; replay->kind != EVENT_FRAME && replay->kind != EVENT_END; playback_advance(playback)) {
        if (replay->kind == EVENT_CHECKPOINT) {
            playback_compare(playback, session->game, session->position);
        } else if (replay->kind == EVENT_NOTE) {
            session_note(session, replay->note);
        } else {
            play_snapshot(session);
        }
    }
}

void session_remember(session_t *session)
{
    bool is_far = session->is_seeking && session->destination > session->position + HISTORY_FRAMES;
    history_point_t *point =
        session->config.can_seek && !(is_far && session->playback)
            ? history_consider(&session->history, session->game, session->position)
            : NULL;
    if (point) {
        recorder_mark(session->recorder, &point->recording);
        point->playback = session->playback ? session->playback->replay.mark : (replay_mark_t){0};
    }
}

static void store_save(session_t *session)
{
    if (session->saver && session->game->has_just_saved && !session->is_seeking) {
        saver_put(session->saver, buffer_bytes(&session->game->saved_game));
    }
}

game_t *session_boot(session_t *session, const game_start_t *start, problem_t *problem)
{
    playback_t *playback = session->playback;
    game_t *game = game_new(&session->config.game, start, problem);
    if (!game) {
        return NULL;
    }
    if (playback) {
        playback_advance(playback);
    }
    if (playback && playback->report.is_broken) {
        *problem = playback->report.breakage;
        game_free(game);
        return NULL;
    }
    game_boot(game, playback ? &playback->replay.frame.external : NULL);
    if (game->outcome.phase == GAME_REFUSED) {
        problem_set(problem, STATUS_BAD_INPUT, "the game refused to start: %s",
                    game->outcome.reason);
        game_free(game);
        return NULL;
    }
    if (playback) {
        playback_compare(playback, game, 0);
    }
    return game;
}

/* The recording is opened last, so that a run that cannot start replaces no file. */
static bool open_recorder(session_t *session, problem_t *problem)
{
    const session_config_t *config = &session->config;
    if (session->recorder || !config->record_path) {
        return true;
    }
    session->recorder = recorder_open(config->record_path, config->game.cart, problem);
    if (!session->recorder && config->record_is_optional) {
        log_notice("%s; playing without a recording", problem->text);
    }
    return session->recorder || config->record_is_optional;
}

/* Makes the game at position 0. In playback, the current event is the replay's first. */
static bool begin(session_t *session, problem_t *problem)
{
    const session_config_t *config = &session->config;
    bool is_embedded = session->playback && session->playback->replay.kind == EVENT_SNAPSHOT;
    bool boots = session->playback ? !is_embedded : !config->snapshot_path;
    container_t file = {0};
    snapshot_source_t source = {.file = &file};
    const game_start_t *start =
        session->playback ? &session->playback->replay.start : &config->start;
    history_clear(&session->history);
    game_t *game = boots ? session_boot(session, start, problem)
                   : is_embedded
                       ? read_embedded_snapshot(session, &source, problem)
                       : snapshot_read_file(config->snapshot_path, &config->game, &source, problem);
    if (game) {
        game_free(session->game);
        session->game = game;
        session->position = 0;
        recorder_cut_back(session->recorder, NULL);
    }
    bool ok = game && open_recorder(session, problem);
    if (ok && boots) {
        recorder_add_boot(session->recorder, game);
        session->past = config->keeps_past ? past_of_boot(game) : NULL;
    } else if (ok) {
        recorder_add_snapshot(session->recorder, NULL, &source, game);
    }
    container_close(&file);
    if (ok && session->playback) {
        play_up_to_frame(session);
    }
    if (ok) {
        store_save(session);
        session_remember(session);
    }
    return ok;
}

session_t *session_open(const session_config_t *config, problem_t *problem)
{
    session_t *session = alloc_zeroed(1, sizeof *session);
    session->config = *config;
    const cart_t *cart = config->game.cart;
    session->config.game.tracks_writes |=
        config->record_path || config->replay_path || config->can_seek;
    if (config->replay_path) {
        session->playback =
            playback_open(config->replay_path, cart, config->takes_part_of_replay, problem);
    } else if (config->save_path) {
        session->saver = saver_new(config->save_path, cart, config->start.saved_game);
    }
    if (session->playback) {
        session->playback->compares_only_traps = config->compares_only_traps;
    }
    if (session->playback && session->playback->report.has_hang && config->expect_hang) {
        config->expect_hang(config->context);
    }
    if ((config->replay_path && !session->playback) || !begin(session, problem)) {
        session_close(session);
        return NULL;
    }
    return session;
}

status_t session_close(session_t *session)
{
    bool recorded =
        recorder_close(session->recorder, session->game) || session->config.record_is_optional;
    bool saved = saver_close(session->saver);
    playback_close(session->playback);
    history_clear(&session->history);
    keep_last_state(session, NULL);
    game_free(session->game);
    past_release(session->past);
    game_start_free(&session->fresh_start);
    buffer_free(&session->input);
    free(session);
    return recorded && saved ? STATUS_OK : STATUS_SYSTEM;
}

/* An interrupted game is being closed, and no replay of it could go any further. */
static bool can_restart(const session_t *session)
{
    return session->game->outcome.trap.kind != TRAP_INTERRUPTED;
}

static bool can_run(const session_t *session, const frame_t *frame)
{
    return frame->is_restart ? can_restart(session) : game_is_running(session->game);
}

bool session_can_step(const session_t *session)
{
    const replay_t *replay = session->playback ? &session->playback->replay : NULL;
    return replay ? replay->kind == EVENT_FRAME && can_run(session, &replay->frame)
                  : game_is_running(session->game);
}

/* If the frame `has_run_before`, its external calls take the results that they had then. */
static bool run_frame(session_t *session, frame_t frame, bool has_run_before)
{
    game_t *game = session->game;
    bytes_t input = frame.input;
    const bytes_t *external = has_run_before ? &frame.external : NULL;
    if (session->config.before_frame && !session->is_seeking) {
        session->config.before_frame(session->config.context, frame.number);
    }
    if (session->config.keeps_last_state) {
        keep_last_state(session, game);
    }
    recorder_announce_frame(session->recorder, game, &frame);
    if (frame.is_restart) {
        game_restart(game, frame.number, external);
    } else {
        game_step(game, input, external);
    }
    session->position++;
    bool completed = game->outcome.phase != GAME_TRAPPED;
    if (session->playback) {
        playback_compare(session->playback, game, session->position);
    }
    frame.external = game->external;
    history_add_frame(&session->history, &frame);
    session->past = past_add_frame(session->past, &frame);
    recorder_add_frame(session->recorder, game, input);
    store_save(session);
    if (session->config.after_frame && !session->is_seeking) {
        session->config.after_frame(session->config.context, input);
    }
    if (session->playback) {
        play_up_to_frame(session);
    }
    session_remember(session);
    return completed;
}

bool session_step_packed(session_t *session, bytes_t input)
{
    if (!session_can_step(session)) {
        return false;
    }
    return session->playback
               ? run_frame(session, session->playback->replay.frame, true)
               : run_frame(session, (frame_t){.number = session->game->frame, .input = input},
                           false);
}

static bool restart_afresh(session_t *session)
{
    session_config_t *config = &session->config;
    game_start_t start = session->game->start;
    start.saved_game = buffer_bytes(&session->game->saved_game);
    start.first_frame = 0;
    game_start_free(&session->fresh_start);
    config->start = session->fresh_start = game_start_copy(&start);
    config->snapshot_path = NULL;
    problem_t problem;
    if (!begin(session, &problem)) {
        problem_report(&problem);
        return false;
    }
    config->after_fresh_start(config->context);
    return session->game->outcome.phase != GAME_TRAPPED;
}

bool session_restart_at(session_t *session, uint64_t frame)
{
    if (session->playback || !can_restart(session)) {
        return false;
    }
    return session->config.after_fresh_start
               ? restart_afresh(session)
               : run_frame(session, (frame_t){.number = frame, .is_restart = true}, false);
}

bool session_restart(session_t *session)
{
    return session_restart_at(session, game_next_frame(session->game));
}

bool session_step(session_t *session, const controls_t *controls)
{
    if (!session->playback && controls->restart) {
        return session_restart(session);
    }
    buffer_truncate(&session->input, 0);
    if (!session->playback && session->game->console->pack_input) {
        controls_t held = *controls;
        if (!held.has_mouse && session->handed_over.has_mouse) {
            held.has_mouse = true;
            held.mouse_x = session->handed_over.mouse_x;
            held.mouse_y = session->handed_over.mouse_y;
        }
        session->game->console->pack_input(&held, &session->input);
    }
    return session_step_packed(session, buffer_bytes(&session->input));
}

void session_note(session_t *session, bytes_t text)
{
    recorder_add_note(session->recorder, text);
}

/* Returns the frames that were played after the point, for the caller to free. */
static buffer_t return_to(session_t *session, const history_point_t *point)
{
    game_restore(session->game, point->image);
    recorder_cut_back(session->recorder, &point->recording);
    session->position = point->position;
    return history_return_to(&session->history, point);
}

static void rewind_play(session_t *session, uint64_t position)
{
    const history_t *history = &session->history;
    if (position >= session->position || !history->points.count) {
        return;
    }
    const history_point_t *point = history_find(history, position);
    buffer_t frames = return_to(session, point ? point : &history->points.items[0]);
    cbor_cursor_t cursor = {.rest = buffer_bytes(&frames)};
    frame_t frame;
    while (session->position < position && history_take_frame(&cursor, &frame) &&
           can_run(session, &frame)) {
        run_frame(session, frame, true);
    }
    buffer_free(&frames);
}

static void play_from_start(session_t *session)
{
    playback_t *playback = session->playback;
    playback_return_to(playback, &playback->replay.first);
    problem_t problem;
    if (!playback->report.is_broken && !begin(session, &problem)) {
        playback_break(playback, &problem);
    }
}

static void seek_playback(session_t *session, uint64_t position)
{
    if (position < session->position && !session->playback->report.is_broken) {
        const history_point_t *point = history_find(&session->history, position);
        if (point) {
            playback_return_to(session->playback, &point->playback);
            buffer_t no_frames = return_to(session, point);
            buffer_free(&no_frames);
        } else {
            play_from_start(session);
        }
    }
    while (session->position < position && session_can_step(session)) {
        session_step_packed(session, (bytes_t){0});
    }
}

bool session_seek(session_t *session, uint64_t position)
{
    uint64_t before = session->position;
    session->is_seeking = true;
    session->destination = position;
    log_set_muted(true);
    (session->playback ? seek_playback : rewind_play)(session, position);
    log_set_muted(false);
    session->is_seeking = false;
    return session->position != before;
}

void session_play_again(session_t *session, const char *record_path)
{
    if (!session->recorder) {
        session->config.record_path = record_path;
        session->config.record_is_optional = true;
    }
    log_set_muted(true);
    play_from_start(session);
    log_set_muted(false);
}

void session_hurry(session_t *session, uint64_t destination)
{
    const frame_t *frame = &session->playback->replay.frame;
    const console_t *console = session->game->console;
    if (!frame->is_restart && console->unpack_input) {
        session->handed_over = (controls_t){0};
        console->unpack_input(frame->input, &session->handed_over);
    }
    /* If the frame trapped before any external call, a mended cart's calls are their first. */
    bool makes_calls = frame->trap && frame->trap != TRAP_INTERRUPTED && !frame->external.size;
    session->is_seeking = true;
    session->destination = destination;
    session->game->skips_mixing = !session->config.mixes_unheard;
    run_frame(session, *frame, !makes_calls);
    session->game->skips_mixing = false;
    session->is_seeking = false;
}

void session_hand_over(session_t *session)
{
    session->game->external = (bytes_t){0}; /* which was the replay's */
    playback_close(session->playback);
    session->playback = NULL;
}

void session_start_saving(session_t *session, const char *path, bytes_t stored)
{
    session->saver = saver_new(path, session->config.game.cart, stored);
}
