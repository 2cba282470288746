/* The state of a game on the grid console. */
#pragma once

#include "api/table.h"
#include "base/pcg32.h"
#include "consoles/grid/screen.h"
#include "media/canvas.h"

enum { GRID_SLOT_LIMIT = 4 << 20, GRID_STATUS_ROWS = 5 };

typedef struct {
    guest_t *guest;
    const guest_export_t *input;
    const guest_export_t *hover;
    grid_display_t display;
    bool has_run; /* during this frame */
    bool has_saved;
    canvas_t canvas;

    /* In snapshots. */
    grid_screen_t screen;
    pcg32_t generator;
    buffer_t slot;
    bool wants_load;
    uint32_t mouse_x; /* as last delivered */
    uint32_t mouse_y;
} grid_t;

extern const api_class_t cartc_class_grid;
