/* The interface of a game that was built with `cartc build --library`.
 *
 * Any thread may call, but only one at a time with the same game. What a function returns a pointer
 * to lasts until the next call with that game, unless it says otherwise. Text is UTF-8.
 *
 * Nothing here will change. A later version only adds functions and constants. */
#ifndef CARTC_GAME_H
#define CARTC_GAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { CARTC_GAME_VERSION = 1 };

/* The library has all that this header declares if its version is at least the header's. */
uint32_t cartc_game_version(void);

/* One running copy of the game. */
typedef struct cartc_game cartc_game_t;
/* All of a game's state at one moment. Any game of the same library may restore it, and then has
 * its seed and options. */
typedef struct cartc_state cartc_state_t;

typedef enum {
    CARTC_RUNNING,
    CARTC_ENDED,   /* by its own rules, or by exiting with success */
    CARTC_TRAPPED, /* a reset, a restart or a restore goes on from here */
    CARTC_REFUSED, /* the call was a mistake, and has changed nothing */
    CARTC_BROKEN,  /* the system ran out of memory, and the game can only be destroyed */
} cartc_result_t;

typedef struct {
    const char *title;
    const char *console; /* such as "wasm4" */
    uint32_t pad_count;
    uint32_t pad_buttons; /* those that each pad has */
    uint32_t saved_game_limit;
    bool has_screen;
    bool has_sound;
    bool has_mouse;
    bool has_keys;
    bool has_commands;
} cartc_info_t;

/* Its text lasts while the library is loaded. */
void cartc_game_info(cartc_info_t *info);

/* Starting and ending. */

/* Zeroed, it asks for the defaults. */
typedef struct {
    uint64_t seed;
    /* The console's options, as on a command line: {"--param", "players=Ann,Ben", NULL}. */
    const char *const *options;
    const void *saved_game;
    size_t saved_game_size;
    uint32_t picture_size; /* of Vectron's square picture, which is otherwise 512 */
    bool mixes_sound;
    bool records;       /* keeps all input, for cartc_game_replay */
    bool tracks_writes; /* makes saving and restoring cheap for a memory of many megabytes */
} cartc_config_t;

/* Boots the cart. After a failure it returns NULL, and puts the reason in `error` if that has any
 * size. A trap while booting is no failure, and shows in the game's status. */
cartc_game_t *cartc_game_create(const cartc_config_t *config, char *error, size_t error_size);
/* A second game in the same state, or NULL. */
cartc_game_t *cartc_game_clone(cartc_game_t *game);
/* Takes NULL too. Destroy every game before you unload the library. */
void cartc_game_destroy(cartc_game_t *game);
/* Boots again with the same options, and the saved game that it was created with. */
cartc_result_t cartc_game_reset(cartc_game_t *game, uint64_t seed);

/* Never CARTC_REFUSED. */
cartc_result_t cartc_game_status(const cartc_game_t *game);
/* Why the last call failed, or else how the game has trapped, or else empty. */
const char *cartc_game_message(const cartc_game_t *game);

/* Playing. */

enum {
    CARTC_PAD_A = 1,
    CARTC_PAD_B = 2,
    CARTC_PAD_START = 4,
    CARTC_PAD_SELECT = 8,
    CARTC_PAD_UP = 16,
    CARTC_PAD_DOWN = 32,
    CARTC_PAD_LEFT = 64,
    CARTC_PAD_RIGHT = 128,
};
enum { CARTC_MOUSE_LEFT = 1, CARTC_MOUSE_RIGHT = 2, CARTC_MOUSE_MIDDLE = 4 };
enum { CARTC_SHIFT = 1, CARTC_CTRL = 2, CARTC_ALT = 4 };

/* All that is held during one frame. A console ignores the controls that it lacks. */
typedef struct {
    uint8_t pads[4];
    int16_t mouse_x; /* in the console's pixels, or the grid's cells */
    int16_t mouse_y;
    bool has_mouse; /* whether those two count */
    uint8_t mouse_buttons;
    uint8_t key; /* typed on this frame, as a browser's keyCode */
    uint8_t modifiers;
    bool restart;        /* boots again instead, keeping the seed and the latest saved game */
    const char *command; /* for a table game, as typed at its prompt: "move London" */
} cartc_input_t;

/* Makes input from the words of an input script, such as "right a mouse=80,40". For a table game
 * they are a command, and the input points to them. */
cartc_result_t cartc_game_parse_input(cartc_game_t *game, const char *words, cartc_input_t *input);
/* Runs one frame, unless the game is over. NULL holds nothing. */
cartc_result_t cartc_game_step(cartc_game_t *game, const cartc_input_t *input);

/* Looking. After a trap, the picture is that of the last frame that completed. */

/* Pixels are 0x00RRGGBB, row by row from the top. NULL if there is no screen. */
const uint32_t *cartc_game_picture(cartc_game_t *game, uint32_t *width, uint32_t *height);

enum { CARTC_FRAME_RATE = 60, CARTC_SOUND_RATE = 44100, CARTC_SOUND_PAIRS = 735 };

/* The last frame's pairs of samples, left then right. NULL without `mixes_sound`. */
const int16_t *cartc_game_sound(cartc_game_t *game);
/* What the cart has logged, and a table game has said, since this was last called. Whenever
 * that passes 1 MiB, it is dropped. */
const char *cartc_game_take_log(cartc_game_t *game);
/* The control protocol's game_data, as JSON. */
const char *cartc_game_data(cartc_game_t *game);
/* What the cart has stored, to keep for `saved_game`. The value "saves" counts its writes. */
const void *cartc_game_saved_game(cartc_game_t *game, size_t *size);

typedef enum { CARTC_MISSING, CARTC_INTEGER, CARTC_FLOAT, CARTC_TEXT } cartc_value_kind_t;

typedef struct {
    cartc_value_kind_t kind;
    int64_t integer; /* its low 64 bits */
    double number;   /* of an integer or a float */
    const char *text;
} cartc_value_t;

/* Reads a value, or anything that a check may say: "hero.gold", "u8@0x19a0 + 1", "lives == 0". */
cartc_result_t cartc_game_value(cartc_game_t *game, const char *expression, cartc_value_t *value);

typedef enum {
    CARTC_VIEW_RGB,     /* 3 bytes for each pixel */
    CARTC_VIEW_INDICES, /* WASM-4: 1 byte for each pixel, from 0 to 3 */
    CARTC_VIEW_CELLS,   /* the grid: 7 bytes for each cell, its character and then two colours */
    CARTC_VIEW_MEMORY,  /* one row of bytes, which are all zero after a trap */
} cartc_view_t;

typedef struct {
    cartc_view_t view;
    uint32_t depth; /* is set to the bytes that each item takes */
    size_t width;
    size_t height;
    uint8_t *bytes;
} cartc_observation_t;

/* Fills `bytes`, cropping to the width and height or padding with zeros. If `bytes` is NULL, it
 * sets the width and height to those that the game now has. */
cartc_result_t cartc_game_observe(cartc_game_t *game, cartc_observation_t *observation);

/* States. One cannot be taken after a trap. */

/* NULL after a failure. It lasts until it is freed, and any threads may restore it at once. */
cartc_state_t *cartc_game_save(cartc_game_t *game);
cartc_result_t cartc_game_restore(cartc_game_t *game, const cartc_state_t *state);
void cartc_game_free_state(cartc_state_t *state);

/* A state as the bytes of a snapshot file: slower, but good on any machine. */
const void *cartc_game_snapshot(cartc_game_t *game, size_t *size);
cartc_result_t cartc_game_load_snapshot(cartc_game_t *game, const void *snapshot, size_t size);

/* The bytes of a replay file that leads from the last reset to now, without what restores have
 * undone. It needs `records`, and takes as long as playing it. NULL after a failure. */
const void *cartc_game_replay(cartc_game_t *game, size_t *size);

/* Many steps in one call, for learning from a language whose calls are slow. */

typedef struct {
    cartc_game_t *game;
    uint32_t frames;
    uint32_t late_frames; /* this many of them come first, and hold `earlier_input` */
    /* A key, a command or a restart counts only on the first frame that holds its input. */
    const cartc_input_t *input;
    const cartc_input_t *earlier_input;
    const char *score;               /* an expression, or NULL */
    const char *until;               /* a condition that ends the move early, or NULL */
    cartc_observation_t observation; /* is made afterwards, if it has `bytes` */

    double gain; /* is set to how much the score rose; 0 if it was ever missing */
    cartc_result_t result;
    bool is_done; /* the game is over, or `until` holds */
} cartc_move_t;

/* Makes each move in turn, and returns how many left their game done or failed. */
size_t cartc_game_play(cartc_move_t *moves, size_t count);

#ifdef __cplusplus
}
#endif

#endif
