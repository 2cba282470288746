/* One run of a game: the door by which input enters, and its recording, playback, rewinding and
 * saved game. Use a session on one thread at a time, and one that can run guests. */
#pragma once

#include "timeline/playback.h"

typedef struct session session_t;
/* A game's whole state, in memory. It never changes, so any session of the cart may restore it. */
typedef struct session_state session_state_t;

/* Only `game.cart` is required. A session with nothing else costs little more than its guests. */
typedef struct {
    game_config_t game;
    game_start_t start;
    const char *snapshot_path; /* start from this, instead of `start` */
    const char *replay_path;   /* play this back, which holds its own start */
    bool takes_part_of_replay; /* see playback_open */
    const char *record_path;
    bool record_is_optional;  /* failing to record is reported, but is not a failure */
    const char *save_path;    /* where what the cart stores is written; never during playback */
    bool compares_only_traps; /* in playback */
    bool can_seek;
    bool mixes_unheard; /* even in session_hurry, so that the mixer's phases come out the same */
    bool keeps_past;    /* for session_record_past; not with seeking, playback or snapshot files */
    bool keeps_last_state; /* for session_game_before_trap */
    /* Called around each frame, even one that traps, but not for those that a seek runs. */
    void (*before_frame)(void *context, uint64_t number);
    void (*after_frame)(void *context, bytes_t input);
    /* Called before anything runs, if the replay has a frame that hung, and so may hang again. */
    void (*expect_hang)(void *context);
    /* If set, a restart is no frame: the session and its recording begin again, and this follows.
     */
    void (*after_fresh_start)(void *context);
    void *context;
} session_config_t;

/* Boots the game, or loads it. NULL for a bad file or refused parameters; a trap at boot is not a
 * failure, and shows in the game's outcome. The paths must outlive the session. */
session_t *session_open(const session_config_t *config, problem_t *problem);

/* Completes the recording, waits for the saved game to be written, and frees the session. Returns
 * STATUS_SYSTEM if either has failed, which has been reported by then. */
status_t session_close(session_t *session);

/* For looking: its frame, outcome, hashes, sound, guests, and the state that the console's hooks
 * take. A load or a seek may replace the game, so do not keep the pointer. */
game_t *session_game(const session_t *session);

/* Needs `keeps_last_state`. A copy of the game as it was before the frame that trapped, which lasts
 * until the next frame. NULL if it has not trapped, or had no state before. */
game_t *session_game_before_trap(session_t *session);

/* Whether the game is running. In playback, whether the replay has a frame that the game can run.
 */
bool session_can_step(const session_t *session);

/* Each runs one frame if it can, and returns whether a frame completed without a trap. In playback
 * the input is the replay's, and the argument is ignored. */
bool session_step(session_t *session, const controls_t *controls);
bool session_step_packed(session_t *session, bytes_t input);

/* Reboots the cart, even if it has ended or trapped, with the same seed and parameters and the
 * saved game as it now is. That counts as one frame, whose output is the boot's, so it is recorded
 * and rewound like any other. Returns as a step does. It does nothing in playback. */
bool session_restart(session_t *session);
/* The same as a later frame than the next, for a script whose game was over before it. */
bool session_restart_at(session_t *session, uint64_t frame);

/* The path of the recording, if there is one and it has all that has been played; or NULL. */
const char *session_recording(const session_t *session);
/* Puts text into the recording, if there is one. */
void session_note(session_t *session, bytes_t text);

/* Snapshot files. A game that has trapped cannot be saved, but can be replaced by a load. A load
 * that fails changes nothing; one that succeeds goes into the recording, and is refused in
 * playback. These are development tools: a front end that packages link reaches them through
 * player_tools_t. */
MUST_USE bool session_save_state(session_t *session, const char *path, problem_t *problem);
MUST_USE bool session_load_state(session_t *session, const char *path, problem_t *problem);

/* Like session_load_state, each of these three replaces the game, or changes nothing. */

/* By one that boots with this seed, the same parameters, and the saved game that the run began
 * with. */
MUST_USE bool session_reset(session_t *session, uint64_t seed, problem_t *problem);
MUST_USE bool session_restore(session_t *session, const session_state_t *state, problem_t *problem);
/* By what a snapshot file would hold. */
MUST_USE bool session_read_snapshot(session_t *session, bytes_t snapshot, problem_t *problem);

/* Each fails for a game that has trapped. */
session_state_t *session_capture(session_t *session, problem_t *problem);
MUST_USE bool session_write_snapshot(session_t *session, buffer_t *snapshot, problem_t *problem);
/* A second session in the same state. The config must name no file. */
session_t *session_clone(session_t *original, const session_config_t *config, problem_t *problem);
void session_state_free(session_state_t *state);

/* Appends the replay that leads to where the game is, without whatever a restore has undone. */
MUST_USE bool session_record_past(session_t *session, buffer_t *replay, problem_t *problem);

/* The number of frames run, less those rewound. Unlike the game's frame, a load does not move it.
 */
uint64_t session_position(const session_t *session);

/* Needs `can_seek`. Goes as near to the position as it can, even back from a trap, and returns
 * whether it moved. In playback that is anywhere in the replay. In play it is only backwards, as
 * far as memory allows and not past a load, and the recording is cut back. */
bool session_seek(session_t *session, uint64_t position);

/* NULL unless the session is playing a replay back. */
const playback_report_t *session_playback(const session_t *session);

/* The rest are for playback that turns into play. */

/* Goes back to the replay's start. If there is no recording, it tries to make one at the path. */
void session_play_again(session_t *session, const char *record_path);
/* Runs the replay's next frame as a seek to `destination` would. */
void session_hurry(session_t *session, uint64_t destination);
/* Ends playback where it stands. The mouse stays where the replay left it until it is moved. */
void session_hand_over(session_t *session);
/* From now on, what the cart stores is written to the file, which now holds `stored`. */
void session_start_saving(session_t *session, const char *path, bytes_t stored);
