/* The entry point of a game. cartc generates a main() that names only the parts that this game
 * needs, so the linker leaves out the rest. */
#pragma once

#include "consoles/cart.h"

typedef struct player player_t;
typedef struct player_tools player_tools_t;

/* Runs the game to its end, and returns the exit status. */
typedef status_t front_end_t(player_t *player);

/* An absent part is NULL. */
typedef struct {
    front_end_t *window;
    front_end_t *terminal; /* for a console with cells */
    front_end_t *prompt;   /* for a console with commands */
    front_end_t *launcher; /* for a package for Linux: adds the game to the menu */
    front_end_t *serve;    /* a development tool, as are the rest */
    front_end_t *matches;  /* for a console with seats: many matches in one process */
    front_end_t *explore;  /* in a build that is traced, and counts coverage and fuel */
    const player_tools_t *tools;
} player_parts_t;

front_end_t window_play, terminal_play, prompt_play, launcher_install, serve_play, matches_play,
    explore_play;
extern const player_tools_t player_tools;

int player_main(const cart_t *cart, const player_parts_t *parts, int argc, char **argv);
