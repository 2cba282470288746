/* The descriptor that each console exports, as `const console_t console_NAME`.
 *
 * A console is a pure function: its state and one frame's input give the next state, a picture and
 * sound. It reads no clock, file or device. Only `boot` and `step` may call a guest. A hook that
 * makes no sense for a console is NULL. */
#pragma once

#include "api/host.h"
#include "consoles/cart.h"
#include "consoles/controls.h"
#include "consoles/parameters.h"
#include "media/canvas.h"
#include "media/sound.h"

/* For a hook that reads files. A web page has none, and so is spared the code. */
#ifdef __wasm__
#define READS_FILES(hook) (false ? (hook) : NULL)
#else
#define READS_FILES(hook) (hook)
#endif

struct json_t;
struct console_cells;     /* consoles/cells.h */
struct console_commands;  /* consoles/commands.h */
struct console_exploring; /* consoles/exploring.h */
struct console_seats;     /* consoles/seats.h */

/* Everything in it outlives the game. */
typedef struct {
    const cart_t *cart;
    api_host_t *host;
    uint64_t seed;
    const parameter_t *parameters;
    size_t parameter_count;
    bytes_t saved_game;
    uint32_t picture_size; /* the size that `draw` will be asked for; 0 if none is expected */
} console_setup_t;

typedef enum {
    GAME_RUNNING,
    GAME_ENDED,   /* by its own rules; the last frame's output counts */
    GAME_TRAPPED, /* the frame has no output. TRAP_EXIT is still status 0 */
    GAME_REFUSED, /* `boot` turned the parameters down; status 2 */
} game_phase_t;

/* Zeroed, the game is running. */
typedef struct {
    game_phase_t phase;
    trap_t trap;
    char reason[256]; /* for a refusal */
} outcome_t;

/* What `review` is told of a module that has passed the import check. */
typedef struct {
    size_t stripped_size; /* of its file, without names and debug information */
    bool defines_memory;
    bool imports_toolchain_support; /* WASI, or AssemblyScript's abort and seed */
    bool has_custom_font;
    const api_member_t *const *imports; /* the console's functions that it imports */
    size_t import_count;
} module_facts_t;

typedef enum {
    SCREEN_VECTOR, /* square, drawn at whatever size is asked for */
    SCREEN_PIXELS, /* its own resolution, to be scaled without blur */
} screen_kind_t;

/* A picture of four colours, with four pixels to a byte and the leftmost in the lowest bits. */
typedef struct {
    uint32_t width;
    uint32_t height;
    const uint8_t *pixels;
    const uint32_t *palette;
} packed_screen_t;

struct console {
    const char *name;
    const char *summary;

    /* Building. */
    const api_class_t *api;
    const char *frame_export; /* the guest's function that plays a frame */
    bool links_by_name;       /* a wrong signature is adapted, as JavaScript would */
    uint32_t memory_pages;    /* if not 0, env.memory is the console's, and never grows */
    uint64_t memory_limit;    /* the defaults for --max-memory and --fuel; 0 for the usual */
    uint64_t fuel;
    /* Appends warnings, a line each. */
    void (*review)(const module_facts_t *module, buffer_t *warnings);
    bool (*load_font)(bytes_t file, buffer_t *font, problem_t *problem);

    /* Input. Packed input is stored in replays, so `step` and `unpack_input` take any bytes. */
    const console_option_t *options;
    const key_binding_t *keys; /* ends with a NULL key */
    const char *restart_key;   /* if it has one of its own, named as those are */
    unsigned pad_count;
    uint8_t pad_buttons; /* those that it has */
    bool reads_mouse;
    bool reads_keys; /* typed keys and modifiers, with repeat */
    void (*pack_input)(const controls_t *controls, buffer_t *input);
    void (*unpack_input)(bytes_t input, controls_t *controls);

    /* Running. `create` adds its guests to the host but runs none; then comes either `boot`, or
     * the loading of a snapshot. It returns NULL for bad parameters. */
    void *(*create)(const console_setup_t *setup, problem_t *problem);
    void (*destroy)(void *game);
    void (*boot)(void *game, outcome_t *outcome);
    void (*step)(void *game, bytes_t input, outcome_t *outcome);
    /* Of the latest boot or step. It must not depend on how the guest lays out its memory. */
    uint64_t (*output_hash)(void *game);
    uint64_t default_frames; /* without a window; 0 if the console has no natural length */

    /* State, other than the guests'. A load overwrites all of it, and checks every value. It may
     * be into a new game or one in play. If it fails, the game is fit only for `destroy`. The
     * guests are loaded first, and the unhashed part (rasters, the mixer) last. */
    void (*sync)(void *game, archive_t *archive);
    void (*sync_unhashed)(void *game, archive_t *archive);

    /* What the cart itself stores. `take_save` is true once after each frame that wrote it, even if
     * the frame then exited. It is not called after any other trap. */
    size_t save_limit;
    const char *raw_save_name; /* "disk" gives the game --import-disk and --export-disk */
    bool (*take_save)(void *game, bytes_t *saved_game);

    /* Looking. After a trap, these show the last frame that completed. */
    screen_kind_t screen;
    /* The game owns the canvas. `size` matters only to a vector screen. */
    const canvas_t *(*draw)(void *game, uint32_t size);
    packed_screen_t (*packed_screen)(void *game); /* the same picture, if it is kept like that */
    const char *text_extension;                   /* "svg" or "txt", for draw_as_text */
    void (*draw_as_text)(void *game, uint32_t size, buffer_t *text);
    void (*mix)(void *game, sound_frame_t *sound);
    /* Adds to the protocol's game_data. */
    void (*describe)(void *game, struct json_t *data);
    /* What is printed on standard output when a run ends. */
    void (*summarise)(void *game, buffer_t *text);

    /* Abilities that bring a front end of their own. */
    const struct console_cells *cells;       /* a character screen, for a terminal */
    const struct console_commands *commands; /* a frame is a command, and there is no screen */
    const struct console_seats *seats;       /* each file is a separate player, not a module */
    const struct console_exploring *exploring;
};

/* api_host_add_guest for one of the cart's guests, with what every console does for it. */
guest_t *console_add_guest(const console_setup_t *setup, size_t index, void *state, log_sink_t log);

/* Passes on the result of a guest call, noting any trap in the outcome. */
bool console_survived(bool call_succeeded, const guest_t *guest, outcome_t *outcome);

/* Instantiates, then runs what the guest's toolchain set up: `_initialize`, or else `_start`. */
bool console_start_guest(guest_t *guest, outcome_t *outcome);
