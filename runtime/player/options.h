/* A game's command line. */
#pragma once

#include "base/options.h"
#include "consoles/console.h"
#include "player/parts.h"

/* Which of these a game takes depends on its console and on the parts that are linked. */
typedef struct {
    bool headless;
    number_option_t frames;
    number_option_t seed;
    const char *record;
    const char *replay; /* set by --verify too */
    const char *verify;
    const char *continued;
    const char *data_dir;
    const char *import_save;
    const char *export_save;
    const char *log_level;

    bool fullscreen;
    bool no_glow;
    bool mute;
    bool terminal;
    bool install_launcher;
    bool serve;
    bool stay;
    bool matches;
    bool explore;
    strings_t operands; /* only for those two, whose front ends parse what follows "--" */

    const char *input;
    number_option_t behaviour;
    const char *screenshot;
    number_option_t size;
    const char *wav;
    const char *gif;
    range_option_t gif_frames;
    const char *save_state;
    const char *load_state;
    const char *watched; /* a folder that outlasts each build of `cartc run --watch` */
    bool self_check;
    number_option_t time_limit;
    strings_t checks;
    number_option_t checks_delay;
    const char *counts;
    const char *report;
    const char *trace;
    number_option_t trace_frame;

    parameter_list_t parameters; /* from the console's own options */
    strings_t other_inputs;      /* the executable, and whatever files those options name */
} player_options_t;

/* False if the game should end at once with `*status`, because the arguments are wrong or help was
 * asked for; it has then said so. Free the options either way. */
MUST_USE bool player_options_parse(player_options_t *options, const cart_t *cart,
                                   const player_parts_t *parts, int argc, char **argv,
                                   status_t *status);
void player_options_free(player_options_t *options);
