/* Saving a session's game, and putting another in its place. A package links none of this. */
#include "timeline/session_inside.h"

struct session_state {
    const cart_t *cart;
    game_start_t start;
    game_image_t *image;
    past_t *past;
};

static bool has_state(const session_t *session, problem_t *problem)
{
    return session->game->outcome.phase != GAME_TRAPPED ||
           FAIL(problem, STATUS_BAD_INPUT, "a game that has trapped or exited has no state");
}

static bool may_replace(const session_t *session, problem_t *problem)
{
    return !session->playback ||
           FAIL(problem, STATUS_BAD_INPUT, "the game cannot be replaced while a replay is playing");
}

static void replace_past(session_t *session, past_t *past)
{
    past_release(session->past);
    session->past = past;
}

static void adopt_from_memory(session_t *session, game_t *game)
{
    recorder_add_game(session->recorder, session->game, game);
    session_adopt(session, game);
}

bool session_save_state(session_t *session, const char *path, problem_t *problem)
{
    if (session->game->outcome.phase == GAME_TRAPPED) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "%s: it is not written, since a game that has trapped or exited has no state",
                    path);
    }
    return snapshot_write_file(session->game, path, problem);
}

bool session_load_state(session_t *session, const char *path, problem_t *problem)
{
    if (session->playback) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s: cannot load it while a replay is playing",
                    path);
    }
    container_t file;
    snapshot_source_t source = {.file = &file};
    game_t *game = snapshot_read_file(path, &session->config.game, &source, problem);
    if (game) {
        recorder_add_snapshot(session->recorder, session->game, &source, game);
        session_adopt(session, game);
        session_remember(session);
    }
    container_close(&file);
    return game;
}

bool session_write_snapshot(session_t *session, buffer_t *snapshot, problem_t *problem)
{
    return has_state(session, problem) && snapshot_write_bytes(session->game, snapshot, problem);
}

bool session_read_snapshot(session_t *session, bytes_t snapshot, problem_t *problem)
{
    game_t *game = may_replace(session, problem)
                       ? snapshot_read_bytes(snapshot, &session->config.game, problem)
                       : NULL;
    if (game) {
        adopt_from_memory(session, game);
        replace_past(session, session->config.keeps_past ? past_of_snapshot(snapshot) : NULL);
    }
    return game;
}

bool session_reset(session_t *session, uint64_t seed, problem_t *problem)
{
    game_start_t start = session->game->start;
    start.seed = seed;
    start.saved_game = session->config.start.saved_game;
    start.first_frame = 0;
    game_t *game = may_replace(session, problem) ? session_boot(session, &start, problem) : NULL;
    if (game && session->recorder && game->outcome.phase == GAME_TRAPPED) {
        game_free(game);
        return FAIL(problem, STATUS_BAD_INPUT,
                    "with that seed the game stops as it starts, which this recording cannot hold");
    }
    if (game) {
        adopt_from_memory(session, game);
        replace_past(session, session->config.keeps_past ? past_of_boot(game) : NULL);
    }
    return game;
}

session_state_t *session_capture(session_t *session, problem_t *problem)
{
    if (!has_state(session, problem)) {
        return NULL;
    }
    game_start_t start = session->game->start;
    start.saved_game = (bytes_t){0}; /* the image has a later one */
    session_state_t *state = alloc_resize(NULL, 1, sizeof *state);
    *state = (session_state_t){session->config.game.cart, game_start_copy(&start),
                               game_capture(session->game), past_keep(session->past)};
    return state;
}

bool session_restore(session_t *session, const session_state_t *state, problem_t *problem)
{
    if (state->cart != session->config.game.cart) {
        return FAIL(problem, STATUS_BAD_INPUT, "the state is another game's");
    }
    if (!may_replace(session, problem)) {
        return false;
    }
    game_t *game = session->game;
    /* A recording needs the old game beside the new. */
    if (!game || session->recorder || !game_starts_are_alike(&game->start, &state->start)) {
        game = game_new(&session->config.game, &state->start, problem);
    }
    if (!game) {
        return false;
    }
    game_restore(game, state->image);
    if (game != session->game) {
        adopt_from_memory(session, game);
    }
    replace_past(session, session->config.keeps_past ? past_keep(state->past) : NULL);
    return true;
}

session_t *session_clone(session_t *original, const session_config_t *config, problem_t *problem)
{
    session_state_t *state = session_capture(original, problem);
    session_t *session = alloc_zeroed(1, sizeof *session);
    session->config = *config;
    if (!state || !session_restore(session, state, problem)) {
        session_close(session);
        session = NULL;
    }
    session_state_free(state);
    return session;
}

void session_state_free(session_state_t *state)
{
    if (state) {
        game_start_free(&state->start);
        game_image_free(state->image);
        past_release(state->past);
        free(state);
    }
}

bool session_record_past(session_t *session, buffer_t *replay, problem_t *problem)
{
    return past_record(session->past, session->config.game.cart, replay, problem);
}
