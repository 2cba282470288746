/* The console's copy of the game's display, which outlives a trap. */
#pragma once

#include "base/archive.h"
#include "consoles/cells.h"
#include "machine/guest.h"

enum { GRID_COLUMNS = 80, GRID_ROWS = 40, GRID_SIDE_LIMIT = 512 };

/* The globals by which a game says where its picture is. */
typedef struct {
    const guest_export_t *width;
    const guest_export_t *height;
    const guest_export_t *characters;
    const guest_export_t *foregrounds;
    const guest_export_t *backgrounds;
} grid_display_t;

typedef struct {
    uint32_t width;
    uint32_t height;
    uint32_t *planes; /* foregrounds, then backgrounds, then characters */
    uint64_t hash;
} grid_screen_t;

grid_display_t grid_display_find(const guest_t *guest);

/* Black, at the usual size. A zeroed screen needs this first. */
void grid_screen_clear(grid_screen_t *screen);
void grid_screen_free(grid_screen_t *screen);

/* If the display is too large or outside memory, this kills the guest and changes nothing. */
MUST_USE bool grid_screen_read(grid_screen_t *screen, guest_t *guest,
                               const grid_display_t *display);
void grid_screen_sync(grid_screen_t *screen, archive_t *archive);
cell_screen_t grid_screen_cells(const grid_screen_t *screen);
