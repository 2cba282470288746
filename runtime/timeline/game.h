/* One instance of a cart on its console, with no past: it boots, steps, and can be looked at.
 * Front ends use a session, which adds recording and rewinding. */
#pragma once

#include "timeline/game_start.h"

/* No run lasts this long, so counting on from a frame that a file names cannot overflow. */
#define GAME_FRAME_LIMIT ((uint64_t)1 << 53)

/* How a game is run. Apart from the cart and external calls, none of it changes what the game does.
 */
typedef struct {
    const cart_t *cart;
    uint32_t picture_size; /* what `draw` will be asked for; 0 if no picture is expected */
    bool will_mix;
    bool tracks_writes;  /* its state will be hashed or captured often */
    bool fakes_external; /* external calls that have no results to take give zeros */
    /* If set, counts up as guest code is entered and as it is left, for a supervising thread. */
    _Atomic uint64_t *pulse;
} game_config_t;

/* Read the fields freely; only the timeline writes them. */
typedef struct {
    game_config_t config;
    const console_t *console;
    void *state; /* what the console's hooks take */
    api_host_t *host;
    game_start_t start;
    uint64_t frame;  /* the next to run; after a trap, the one that trapped */
    bool has_booted; /* false after a trap before frame 0 */
    outcome_t outcome;
    uint64_t output_hash; /* of the last frame that completed */
    sound_frame_t *sound; /* of the same frame; NULL unless `will_mix` */
    bool skips_mixing;    /* for frames that nobody hears; the sound is then silence */
    buffer_t saved_game;  /* as the cart last stored it */
    uint64_t save_count;  /* since the run began, or its latest load */
    bool has_just_saved;
    bool has_just_changed_save;
    bool has_just_restarted;
    bytes_t external; /* the results that the last frame's external calls had */
    buffer_t scratch;
} game_t;

typedef struct {
    uint64_t memory;
    uint64_t globals;
    uint64_t console;
} state_hashes_t;

/* Copies `start`, and runs no guest code. NULL if the console refuses the parameters. */
game_t *game_new(const game_config_t *config, const game_start_t *start, problem_t *problem);
void game_free(game_t *game);

/* External calls take their results from `external`, or really happen if that is NULL. A game that
 * is not running ignores a step. */
void game_boot(game_t *game, const bytes_t *external);
void game_step(game_t *game, bytes_t input, const bytes_t *external);
/* Boots the cart afresh with the same start, except that it keeps its saved game. That takes the
 * place of the given frame, which must not be before game_next_frame. The game may be over. */
void game_restart(game_t *game, uint64_t frame, const bytes_t *external);

/* The number after that of the last frame that ran, even if it trapped. */
static inline uint64_t game_next_frame(const game_t *game)
{
    return game->frame + (game->outcome.phase == GAME_TRAPPED && game->has_booted);
}

static inline bool game_is_running(const game_t *game)
{
    return game->outcome.phase == GAME_RUNNING;
}

/* Whether it has trapped, other than by exiting with success. */
bool game_has_failed(const game_t *game);
/* Such as "trapped on frame 7: integer divide by zero in function update". */
void game_describe_trap(const game_t *game, buffer_t *text);

/* In bytes, over all its guests. */
uint64_t game_memory_size(const game_t *game);

/* After a trap, these cover only its kind and frame. */
state_hashes_t game_state_hashes(game_t *game);
uint64_t game_state_hash(game_t *game);

/* Saves or loads all but the contents of memory. Loading needs a game fresh from game_new, which
 * is fit only for game_free if the archive then has an error. */
void game_sync(game_t *game, archive_t *archive);

/* A snapshot in memory, of a game that has not trapped. It goes back into the same game, even
 * after a restart, or into one whose start is alike. */
typedef struct game_image game_image_t;

game_image_t *game_capture(game_t *game);
/* The bytes of memory that game_capture would now have to copy. */
size_t game_changed_size(const game_t *game);
void game_restore(game_t *game, const game_image_t *image);
void game_image_free(game_image_t *image);
/* The bytes that it holds besides the guests' images. */
size_t game_image_size(const game_image_t *image);
