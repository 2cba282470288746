#include "player/tools/self_check.h"

#include <inttypes.h>

#include "timeline/format/snapshot.h"

static void serialise(game_t *game, buffer_t *state)
{
    buffer_truncate(state, 0);
    archive_t archive = archive_saving_to(state);
    game_sync(game, &archive);
}

/* Names the first part that differs, or returns NULL. */
static const char *compare(self_check_t *check, game_t *game, bool with_unhashed)
{
    game_t *copy = check->copy;
    if (copy->outcome.phase != game->outcome.phase ||
        copy->outcome.trap.kind != game->outcome.trap.kind) {
        return "outcome";
    }
    if (game->outcome.phase == GAME_TRAPPED) {
        return NULL;
    }
    state_hashes_t ours = game_state_hashes(game);
    state_hashes_t theirs = game_state_hashes(copy);
    serialise(game, &check->state);
    serialise(copy, &check->copy_state);
    return copy->output_hash != game->output_hash ? "output"
           : ours.memory != theirs.memory         ? "memory"
           : ours.globals != theirs.globals       ? "globals"
           : ours.console != theirs.console       ? "console state"
           : with_unhashed &&
                   !bytes_equal(buffer_bytes(&check->state), buffer_bytes(&check->copy_state))
               ? "picture or mixer"
               : NULL;
}

static void copy_page(void *copy, const page_chunk_t *page)
{
    uint8_t *to = snapshot_page_address(copy, page);
    if (to) { /* otherwise the memories are about to be found different */
        memcpy(to, page->data.data, page->data.size);
    }
}

bool self_check_copy(self_check_t *check, game_t *game, problem_t *problem)
{
    game_free(check->copy);
    check->copy = NULL;
    if (game->outcome.phase == GAME_TRAPPED) {
        return true;
    }
    game_config_t config = game->config;
    config.tracks_writes = false;
    game_start_t start = game->start;
    start.saved_game = buffer_bytes(&game->saved_game);
    check->copy = game_new(&config, &start, problem);
    if (!check->copy) {
        return false;
    }
    serialise(game, &check->state);
    archive_t archive = archive_loading_from(buffer_bytes(&check->state));
    game_sync(check->copy, &archive);
    if (!archive_finish(&archive, problem)) {
        return FAIL(problem, STATUS_DIFFERS,
                    "self-check: a snapshot before frame %" PRIu64 " does not load: %s",
                    game->frame, archive.error);
    }
    snapshot_visit_pages(game, copy_page, check->copy);
    const char *part = compare(check, game, true);
    return !part ||
           FAIL(problem, STATUS_DIFFERS,
                "self-check: restored before frame %" PRIu64 ", the game differs in its %s",
                game->frame, part);
}

bool self_check_follow(self_check_t *check, game_t *game, bytes_t input, problem_t *problem)
{
    game_t *copy = check->copy;
    if (!copy || game->outcome.trap.kind == TRAP_INTERRUPTED) {
        return true;
    }
    uint64_t frame = copy->frame;
    log_set_muted(true);
    if (game->has_just_restarted) {
        game_restart(copy, game_next_frame(game) - 1, &game->external);
    } else {
        game_step(copy, input, &game->external);
    }
    log_set_muted(false);
    /* Seats keep their logs as unhashed state, and the copy's lack what external members said. */
    bool with_unhashed = !game->console->seats;
    const char *part =
        copy->outcome.trap.kind == TRAP_INTERRUPTED ? NULL : compare(check, game, with_unhashed);
    if (!part && game->sound && game_is_running(copy) &&
        memcmp(game->sound, copy->sound, sizeof *game->sound) != 0) {
        part = "sound";
    }
    return !part || FAIL(problem, STATUS_DIFFERS,
                         "self-check: a restored game runs frame %" PRIu64
                         " differently, in its %s; some state is not in snapshots",
                         frame, part);
}

void self_check_free(self_check_t *check)
{
    game_free(check->copy);
    buffer_free(&check->state);
    buffer_free(&check->copy_state);
    *check = (self_check_t){0};
}
