/* The window itself: the game's picture, kept in shape, with a glow and panels of text over it. */
#pragma once

#include <SDL.h>

#include "consoles/console.h"

/* The menu is in the middle too, with larger letters. */
typedef enum { PANEL_BOTTOM, PANEL_MIDDLE, PANEL_MENU, PANEL_TOP, PANEL_COUNT } panel_place_t;

typedef struct display display_t;

typedef struct {
    SDL_Rect box; /* as it is when not in full screen */
    bool is_full_screen;
} window_place_t;

/* Starts SDL's video, with the window hidden. NULL if there is no display. */
display_t *display_open(const cart_t *cart, problem_t *problem);
void display_close(display_t *display);

/* Shows the window. If the place's box is empty, it is sized to suit the picture, if there is one
 * yet. */
void display_reveal(display_t *display, window_place_t place);
window_place_t display_place(const display_t *display);
bool display_is_revealed(const display_t *display);
bool display_is_full_screen(const display_t *display);
void display_toggle_full_screen(display_t *display);

/* The size at which a vector screen should be drawn. */
uint32_t display_vector_size(const display_t *display);
/* A point of the window, on a grid of that many units laid over the picture. */
SDL_Point display_locate(const display_t *display, SDL_Point point, SDL_Point units);

/* The picture is borrowed until the next call. */
void display_set_picture(display_t *display, const canvas_t *picture, bool glows);
/* Empty text hides the panel. */
void display_set_panel(display_t *display, panel_place_t place, bytes_t text);
/* For when the window has been uncovered or resized, or its textures lost. */
void display_invalidate(display_t *display);
/* Does nothing unless something has changed. */
void display_present(display_t *display);
