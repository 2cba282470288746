/* The state of a whole game: its hashes, its serial form and its images. */
#include <stdio.h>

#include "base/alloc.h"
#include "machine/state.h"
#include "timeline/game.h"

struct game_image {
    bytes_t rest; /* all but the guests */
    buffer_t saved_game;
    uint64_t first_frame;
    uint64_t save_count;
    size_t guest_count;
    guest_image_t *guests[];
};

static void sync_hashed(game_t *game, archive_t *archive)
{
    bool has_ended = game->outcome.phase == GAME_ENDED;
    ARCHIVE_NUMBER(archive, &game->frame);
    archive_bool(archive, &has_ended);
    if (archive_is_loading(archive)) {
        game->outcome = (outcome_t){.phase = has_ended ? GAME_ENDED : GAME_RUNNING};
        game->has_booted = true;
        game->has_just_saved = game->has_just_changed_save = game->has_just_restarted = false;
    }
    api_host_sync(game->host, archive);
    if (!archive->error) {
        game->console->sync(game->state, archive);
    }
}

static void sync_all_but_guests(game_t *game, archive_t *archive)
{
    sync_hashed(game, archive);
    ARCHIVE_NUMBER(archive, &game->output_hash);
    api_host_sync_unhashed(game->host, archive);
    if (!archive->error && game->console->sync_unhashed) {
        game->console->sync_unhashed(game->state, archive);
    }
}

state_hashes_t game_state_hashes(game_t *game)
{
    state_hashes_t hashes = {0};
    if (game->outcome.phase == GAME_TRAPPED) {
        hashes.console = hash64(&game->frame, sizeof game->frame, game->outcome.trap.kind);
        return hashes;
    }
    for (size_t i = 0; i < api_host_guest_count(game->host); i++) {
        guest_hashes_t guest = guest_hash(api_host_guest(game->host, i));
        hashes.memory = hash64(&guest.memory, sizeof guest.memory, hashes.memory);
        hashes.globals = hash64(&guest.globals, sizeof guest.globals, hashes.globals);
    }
    buffer_truncate(&game->scratch, 0);
    archive_t archive = archive_saving_to(&game->scratch);
    sync_hashed(game, &archive);
    hashes.console = hash64(game->scratch.data, game->scratch.size, 0);
    return hashes;
}

uint64_t game_state_hash(game_t *game)
{
    state_hashes_t hashes = game_state_hashes(game);
    uint64_t parts[] = {hashes.memory, hashes.globals, hashes.console};
    return hash64(parts, sizeof parts, 0);
}

void game_sync(game_t *game, archive_t *archive)
{
    for (size_t i = 0; i < api_host_guest_count(game->host) && !archive->error; i++) {
        guest_sync(api_host_guest(game->host, i), archive);
    }
    if (!archive->error) {
        sync_all_but_guests(game, archive);
    }
}

game_image_t *game_capture(game_t *game)
{
    size_t count = api_host_guest_count(game->host);
    game_image_t *image = alloc_zeroed(1, sizeof *image + count * sizeof(guest_image_t *));
    image->guest_count = count;
    image->first_frame = game->start.first_frame;
    image->save_count = game->save_count;
    buffer_set(&image->saved_game, buffer_bytes(&game->saved_game));
    for (size_t i = 0; i < count; i++) {
        image->guests[i] = guest_capture(api_host_guest(game->host, i));
    }
    /* By way of the scratch space, so that it is allocated once. */
    buffer_truncate(&game->scratch, 0);
    archive_t archive = archive_saving_to(&game->scratch);
    sync_all_but_guests(game, &archive);
    image->rest = bytes_copy(buffer_bytes(&game->scratch));
    return image;
}

size_t game_changed_size(const game_t *game)
{
    size_t size = 0;
    for (size_t i = 0; i < api_host_guest_count(game->host); i++) {
        size += guest_changed_size(api_host_guest(game->host, i));
    }
    return size;
}

void game_restore(game_t *game, const game_image_t *image)
{
    for (size_t i = 0; i < image->guest_count; i++) {
        guest_restore(api_host_guest(game->host, i), image->guests[i]);
    }
    game->start.first_frame = image->first_frame;
    game->save_count = image->save_count;
    buffer_set(&game->saved_game, buffer_bytes(&image->saved_game));
    archive_t archive = archive_loading_from(image->rest);
    sync_all_but_guests(game, &archive);
    if (archive.error) { /* such as a class whose own code gave a field a value out of range */
        game->outcome = (outcome_t){.phase = GAME_TRAPPED, .trap.kind = TRAP_ABORT};
        snprintf(game->outcome.trap.detail, sizeof game->outcome.trap.detail, "cannot rewind: %s",
                 archive.error);
    }
}

void game_image_free(game_image_t *image)
{
    for (size_t i = 0; i < image->guest_count; i++) {
        guest_image_free(image->guests[i]);
    }
    free((void *)image->rest.data);
    buffer_free(&image->saved_game);
    free(image);
}

size_t game_image_size(const game_image_t *image)
{
    return image->rest.size + image->saved_game.capacity;
}
