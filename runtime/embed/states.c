/* Saving, restoring and recording. A cartc_state_t is the session's own state. */
#include "embed/instance.h"

static bool save(cartc_game_t *game, void *result)
{
    session_state_t *state = session_capture(game->session, &game->problem);
    *(cartc_state_t **)result = (cartc_state_t *)state;
    return state;
}

cartc_state_t *cartc_game_save(cartc_game_t *game)
{
    cartc_state_t *state = NULL;
    embed_call(game, save, &state);
    return state;
}

static bool restore(cartc_game_t *game, void *state)
{
    return state ? session_restore(game->session, state, &game->problem)
                 : FAIL(&game->problem, STATUS_BAD_INPUT, "there is no state to restore");
}

cartc_result_t cartc_game_restore(cartc_game_t *game, const cartc_state_t *state)
{
    return embed_call(game, restore, (void *)state);
}

void cartc_game_free_state(cartc_state_t *state)
{
    session_state_free((session_state_t *)state);
}

static bool write_snapshot(cartc_game_t *game, void *unused)
{
    (void)unused;
    return session_write_snapshot(game->session, &game->answer, &game->problem);
}

const void *cartc_game_snapshot(cartc_game_t *game, size_t *size)
{
    return embed_ask(game, write_snapshot, size);
}

static bool read_snapshot(cartc_game_t *game, void *snapshot)
{
    return session_read_snapshot(game->session, *(bytes_t *)snapshot, &game->problem);
}

cartc_result_t cartc_game_load_snapshot(cartc_game_t *game, const void *snapshot, size_t size)
{
    return embed_call(game, read_snapshot, &(bytes_t){snapshot, size});
}

static bool record(cartc_game_t *game, void *unused)
{
    (void)unused;
    return session_record_past(game->session, &game->answer, &game->problem);
}

const void *cartc_game_replay(cartc_game_t *game, size_t *size)
{
    return embed_ask(game, record, size);
}
