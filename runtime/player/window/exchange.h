/* What passes between the window, on the main thread, and the game's thread. Neither ever waits
 * for the other, so a slow display does not slow the game and a stuck game does not stop the
 * window. */
#pragma once

#include <SDL.h>

#include "base/os_threads.h"
#include "timeline/actions.h"

/* How the window stands. */
typedef struct {
    uint32_t picture_size;
    bool is_paused;
    bool is_covered; /* the key list is up, so the game waits */
} window_view_t;

/* What the window asks of the game. */
typedef struct {
    window_view_t view;
    bool is_held[ACTION_COUNT];
    unsigned presses[ACTION_COUNT]; /* since the game last looked */
} requests_t;

/* How the game stands. */
typedef struct {
    SDL_Point mouse_units; /* across and down the picture */
    buffer_t trap;
    buffer_t status; /* empty in ordinary play */
    buffer_t notice; /* news, to be shown for a moment */
} report_t;

typedef struct {
    os_monitor_t *lock;
    requests_t requests;
    report_t report;
    canvas_t picture;
    bool has_new_picture;
} exchange_t;

void exchange_init(exchange_t *exchange);
void exchange_free(exchange_t *exchange);
void report_free(report_t *report);

/* The window's side. */
void exchange_request(exchange_t *exchange, action_t action, bool is_down);
void exchange_set_view(exchange_t *exchange, window_view_t view);
/* Swaps any new picture for the caller's old one, and returns whether it did. */
bool exchange_take_picture(exchange_t *exchange, canvas_t *picture);
void exchange_take_report(exchange_t *exchange, report_t *report);

/* The game's side. Giving wakes the window. */
requests_t exchange_take_requests(exchange_t *exchange);
/* Swaps the picture for a spare one. */
void exchange_give_picture(exchange_t *exchange, canvas_t *picture);
/* Empties the notice. */
void exchange_give_report(exchange_t *exchange, report_t *report);
