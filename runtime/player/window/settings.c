#include "player/window/settings.h"

#include "base/os_files.h"
#include "player/continuation.h"
#include "player/window/speaker.h"

/* The file holds the struct as it is, since only the same runtime reads it, moments later. */
static char *path_of(const player_t *player)
{
    const char *folder = player->options.watched;
    return folder ? alloc_format("%s/window", folder) : NULL;
}

window_settings_t window_settings_load(const player_t *player)
{
    const player_options_t *options = &player->options;
    window_settings_t settings = {
        .place.is_full_screen = options->fullscreen,
        .volume = SPEAKER_FULL_VOLUME,
        .is_muted = options->mute,
        .glows = !options->no_glow,
    };
    char *path = path_of(player);
    buffer_t stored = {0};
    problem_t ignored;
    if (path && os_read_file(path, sizeof settings, &stored, &ignored) &&
        stored.size == sizeof settings) {
        memcpy(&settings, stored.data, sizeof settings);
    }
    settings.glows &= player->cart->console->screen == SCREEN_VECTOR;
    settings.is_paused &= continuation_is_watched(player, PLAYER_IN_WINDOW);
    buffer_free(&stored);
    free(path);
    return settings;
}

void window_settings_store(const player_t *player, window_settings_t settings)
{
    char *path = path_of(player);
    problem_t problem;
    if (path &&
        !os_write_file(path, (bytes_t){(const uint8_t *)&settings, sizeof settings}, 0, &problem)) {
        problem_report(&problem);
    }
    free(path);
}
