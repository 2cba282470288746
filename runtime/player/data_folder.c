#include "player/data_folder.h"

#include "base/os_draft.h"
#include "base/os_files.h"
#include "base/path.h"
#include "player/output_guard.h"
#include "timeline/format/save_file.h"
#include "timeline/saver.h"

enum { KEPT_RECORDINGS = 10 };

static const char play_prefix[] = "play-";
static const char trap_prefix[] = "trap-";

struct data_folder {
    char *save_path;
    buffer_t saved_game;
    char *standing_recording;
    char *trap_replay;
};

char *player_folder(const player_t *player, player_setting_t setting)
{
    const char *given = player->options.data_dir;
    char *usual = given || setting == PLAYER_UNATTENDED ? NULL : os_data_folder();
    char *name = os_legal_name(player->cart->id);
    char *folder = given || usual ? alloc_format("%s/%s", given ? given : usual, name) : NULL;
    free(name);
    free(usual);
    return folder;
}

/* Only names that new_recording_path made, so that a file the player has renamed is safe. */
static bool is_recording(const char *name, const char *prefix)
{
    static const char shape[] = "00000000-000000-000.replay";
    if (strncmp(name, prefix, strlen(prefix)) != 0) {
        return false;
    }
    name += strlen(prefix);
    for (size_t i = 0; i < sizeof shape; i++) {
        if (shape[i] == '0' ? name[i] < '0' || name[i] > '9' : name[i] != shape[i]) {
            return false;
        }
    }
    return true;
}

/* Names sort by age. Makes room for this one by removing the oldest, unless this run plays it. */
static char *new_recording_path(const player_t *player, const char *prefix)
{
    const char *folder = player->folder;
    const char *played =
        player->options.replay ? player->options.replay : player->options.continued;
    strings_t paths = os_paths_in(folder);
    size_t kept = 1;
    for (size_t i = paths.count; i--;) {
        if (is_recording(path_name(paths.items[i]), prefix) && ++kept > KEPT_RECORDINGS &&
            !(played && os_is_same_file(played, paths.items[i]))) {
            os_remove_file(paths.items[i]);
        }
    }
    strings_free(&paths);
    char *stamp = os_time_stamp();
    char *path = alloc_format("%s/%s%s.replay", folder, prefix, stamp);
    free(stamp);
    return path;
}

static void start_standing_recording(player_t *player, session_config_t *config)
{
    problem_t problem;
    if (!os_make_folders(player->folder, &problem)) {
        log_notice("%s; playing without a recording", problem.text);
        return;
    }
    player->data_folder->standing_recording = new_recording_path(player, play_prefix);
    config->record_path = player->data_folder->standing_recording;
    config->record_is_optional = true;
}

static bool import_save(player_t *player, problem_t *problem)
{
    struct data_folder *self = player->data_folder;
    buffer_truncate(&self->saved_game, 0);
    return os_read_file(player->options.import_save, player->cart->console->save_limit,
                        &self->saved_game, problem) &&
           (!self->save_path || save_file_write(self->save_path, player->cart,
                                                buffer_bytes(&self->saved_game), problem));
}

void data_folder_begin(player_t *player)
{
    player->data_folder = alloc_zeroed(1, sizeof *player->data_folder);
}

/* Whether the file can be written over by a run that has had this saved game. */
static bool follows_on(const struct data_folder *self, bytes_t saved_game)
{
    return !self->saved_game.size || bytes_equal(buffer_bytes(&self->saved_game), saved_game);
}

static void mention_spared_save(const struct data_folder *self)
{
    log_notice("this run has a saved game of its own, so it does not write to %s", self->save_path);
}

void data_folder_resume_saving(player_t *player, bool is_own_play)
{
    const struct data_folder *self = player->data_folder;
    const game_t *game = session_game(player->session);
    if (!self->save_path) {
        return;
    }
    if (is_own_play || follows_on(self, game->start.saved_game) ||
        follows_on(self, buffer_bytes(&game->saved_game))) {
        session_start_saving(player->session, self->save_path, buffer_bytes(&self->saved_game));
    } else {
        mention_spared_save(self);
    }
}

bool data_folder_prepare(player_t *player, bool always_records, session_config_t *config,
                         problem_t *problem)
{
    struct data_folder *self = player->data_folder;
    if (player->folder) {
        os_remove_abandoned_drafts(player->folder);
    }
    if (player->folder && player->cart->console->take_save) {
        self->save_path = alloc_format("%s/game.save", player->folder);
        if (!output_guard_check_input(&player->options, self->save_path, problem) ||
            !saver_load(self->save_path, player->cart, &self->saved_game, problem)) {
            return false;
        }
    }
    if (player->options.import_save && !config->replay_path && !import_save(player, problem)) {
        return false;
    }
    if (!config->start.saved_game.size || player->options.import_save) {
        config->start.saved_game = buffer_bytes(&self->saved_game);
    }
    if (follows_on(self, config->start.saved_game)) {
        config->save_path = self->save_path;
    } else {
        mention_spared_save(self);
    }
    if (always_records && player->folder && !config->record_path) {
        start_standing_recording(player, config);
    }
    return true;
}

const char *data_folder_save_path(const player_t *player)
{
    return player->data_folder->save_path;
}

void data_folder_note_trap(player_t *player)
{
    struct data_folder *self = player->data_folder;
    free(self->trap_replay);
    self->trap_replay = NULL;
    if (!self->standing_recording || !session_recording(player->session)) {
        return;
    }
    char *path = new_recording_path(player, trap_prefix);
    problem_t problem;
    if (os_copy_file(self->standing_recording, path, 0, &problem)) {
        self->trap_replay = path;
    } else {
        free(path);
    }
}

const char *data_folder_trap_replay(const player_t *player)
{
    const struct data_folder *self = player->data_folder;
    return self->trap_replay                     ? self->trap_replay
           : !session_recording(player->session) ? NULL
           : self->standing_recording            ? self->standing_recording
                                                 : player->options.record;
}

void data_folder_export(player_t *player)
{
    const char *path = player->options.export_save;
    problem_t problem;
    if (path && !os_write_file(path, buffer_bytes(&session_game(player->session)->saved_game),
                               OS_WRITE_SYNCED, &problem)) {
        player_fail(player, &problem);
    }
}

void data_folder_free(player_t *player)
{
    struct data_folder *self = player->data_folder;
    if (self) {
        free(self->save_path);
        free(self->standing_recording);
        free(self->trap_replay);
        buffer_free(&self->saved_game);
        free(self);
    }
    player->data_folder = NULL;
}
