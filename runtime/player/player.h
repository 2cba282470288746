/* What the front ends share.
 *
 * A front end is called on the main thread, and hands a job to the game thread, the only one that
 * may touch the session. The main thread supervises: it notices Ctrl-C and the time limit, and
 * interrupts a guest that does not return. A front end that needs nothing of the main thread is
 *
 *     return player_run(player, &(player_job_t){.play = play});
 *
 * and one that does, as SDL does, is
 *
 *     player_start(player, &job);
 *     while (player_supervise(player)) {
 *         ...events and drawing; player_stop(player) to quit...
 *     }
 *     return player_join(player);
 */
#pragma once

#include "player/options.h"
#include "timeline/session.h"

enum { PLAYER_DEFAULT_PICTURE_SIZE = 512 };

typedef enum {
    PLAYER_UNATTENDED,  /* saved games only with --data-dir */
    PLAYER_AT_TERMINAL, /* keeps saved games */
    PLAYER_IN_WINDOW,   /* also a random seed, a standing recording, and seeking */
} player_setting_t;

typedef struct {
    /* Runs on the game thread once the session is open, even if the game trapped at boot, and
     * should return soon after player_should_stop. It reports its own problems. The player then
     * writes the files asked for, closes the session, and reports any trap, with status 3. */
    status_t (*play)(player_t *player, void *context);
    void *context;
    player_setting_t setting;
    uint32_t picture_size; /* what `draw` will be asked for; 0 if it will not be */
    bool plays_sound;      /* each step then leaves its sound in the game */
    bool owns_output;      /* the console's summary is not printed on standard output */
    bool opens_sessions;   /* `play` makes its own, and the player's stays NULL */
} player_job_t;

struct player {
    const cart_t *cart;
    const player_parts_t *parts;
    player_options_t options;
    /* This game's folder, for saved games and settings; it may not exist yet. Set by player_start,
     * and NULL if nothing is to be kept. */
    char *folder;
    session_t *session;
    uint64_t frames_run;     /* not counting those of a replay that is continued */
    uint64_t handed_over_at; /* the frame after that replay, from which a script counts */
    _Atomic uint64_t frames_to_catch_up;
    problem_t failure; /* the first that player_fail was given */

    _Atomic bool is_stopping;
    struct supervisor *supervisor;
    struct tool_run *tool_run;
    struct data_folder *data_folder;
    struct continuation *continuation;
};

/* The development tools, which a package leaves out: then parts->tools is NULL, and a window
 * offers neither snapshots nor rewinding of play. */
struct player_tools {
    /* session_save_state and session_load_state. */
    bool (*save_state)(session_t *session, const char *path, problem_t *problem);
    bool (*load_state)(session_t *session, const char *path, problem_t *problem);
    /* The picture as it stands, in the format that the extension names. */
    bool (*screenshot)(player_t *player, const char *path, problem_t *problem);
    /* What --input holds on the next frame. False, and nothing set, without a script. */
    bool (*scripted_controls)(const player_t *player, controls_t *controls);

    /* The player's own calls. `finish` follows `prepare` whatever has failed since. */
    bool (*script_goes_on)(const player_t *player);
    bool (*next_scripted_restart)(const player_t *player, uint64_t *frame);
    bool (*prepare)(player_t *player, session_config_t *config, problem_t *problem);
    bool (*begin)(player_t *player, problem_t *problem);
    void (*before_frame)(player_t *player);
    void (*after_frame)(player_t *player, bytes_t input);
    void (*finish)(player_t *player);
};

/* On the main thread. */

status_t player_run(player_t *player, const player_job_t *job);
void player_start(player_t *player, const player_job_t *job);
/* Never blocks; call it at least ten times a second. False once the game thread has finished. */
bool player_supervise(player_t *player);
/* How long the guest has been inside one frame, as of the last player_supervise. */
int64_t player_stalled_ns(const player_t *player);
/* Supervises until the game thread has finished, and returns the exit status. */
status_t player_join(player_t *player);

/* On either thread. */

/* A guest that is still running a moment later is interrupted, as is a blocking read. */
void player_stop(player_t *player);
/* After player_stop, Ctrl-C or a request to terminate. */
bool player_should_stop(const player_t *player);

/* On the game thread. */

/* As session_can_step, except that a game that is over can step if the script goes on to restart
 * it. */
bool player_can_step(const player_t *player);
/* Runs a frame, as session_step does, on the replay's input, or else the script's, or else `live`,
 * which may be NULL for nothing held. */
bool player_step(player_t *player, const controls_t *live);
/* Whether --frames have been run, or player_should_stop. */
bool player_is_done(const player_t *player);
/* Reports a problem. The first decides the exit status, unless `play` returns one of its own. */
void player_fail(player_t *player, const problem_t *problem);
/* For a game that has failed: the trap and, on a second line, any replay that reproduces it. */
void player_describe_trap(const player_t *player, buffer_t *text);

/* Where the game's files are, or would be, in that setting; NULL if it keeps none. For reading
 * settings before player_start. The caller frees it. */
char *player_folder(const player_t *player, player_setting_t setting);
