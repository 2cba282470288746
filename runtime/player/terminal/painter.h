/* Cells as escape sequences for a true-colour terminal. Only what has changed is sent. */
#pragma once

#include "base/os_terminal.h"
#include "consoles/cells.h"

/* Zeroed, it knows nothing of what the terminal shows. */
typedef struct {
    uint32_t width;
    uint32_t height;
    uint64_t *shown; /* each cell's character and colours */
} painter_t;

/* What does not fit the terminal is left out, and its last row says so. */
void painter_paint(painter_t *painter, cell_screen_t screen, const uint16_t *code_points,
                   os_terminal_size_t terminal, buffer_t *out);
/* Frees it, so that the next painting is of everything. */
void painter_forget(painter_t *painter);
