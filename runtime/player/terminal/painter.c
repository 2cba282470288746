#include "player/terminal/painter.h"

#include "base/alloc.h"
#include "base/text.h"

enum { FOREGROUND = 38, BACKGROUND = 48 };

#define UNKNOWN UINT32_MAX

static void set_colour(int plane, uint32_t colour, uint32_t *current, buffer_t *out)
{
    if (colour != *current) {
        buffer_format(out, "\033[%d;2;%u;%u;%um", plane, colour >> 16, colour >> 8 & 0xFF,
                      colour & 0xFF);
        *current = colour;
    }
}

static void start_afresh(painter_t *painter, cell_screen_t screen, buffer_t *out)
{
    size_t count = (size_t)screen.width * screen.height;
    *painter = (painter_t){screen.width, screen.height,
                           alloc_resize(painter->shown, count, sizeof *painter->shown)};
    memset(painter->shown, 0xFF, count * sizeof *painter->shown); /* which no cell is */
    buffer_add_text(out, "\033[0m\033[2J");
}

static void paint_changes(painter_t *painter, cell_screen_t screen, const uint16_t *code_points,
                          os_terminal_size_t visible, buffer_t *out)
{
    uint32_t foreground = UNKNOWN;
    uint32_t background = UNKNOWN;
    for (uint32_t y = 0; y < visible.rows; y++) {
        uint32_t cursor = UNKNOWN;
        for (uint32_t x = 0; x < visible.columns; x++) {
            size_t i = (size_t)y * screen.width + x;
            uint64_t cell = (uint64_t)screen.characters[i] << 48 |
                            (uint64_t)screen.foregrounds[i] << 24 | screen.backgrounds[i];
            if (cell == painter->shown[i]) {
                continue;
            }
            painter->shown[i] = cell;
            if (x != cursor) {
                buffer_format(out, "\033[%u;%uH", y + 1, x + 1);
            }
            set_colour(FOREGROUND, screen.foregrounds[i], &foreground, out);
            set_colour(BACKGROUND, screen.backgrounds[i], &background, out);
            text_add_character(out, code_points[screen.characters[i]]);
            cursor = x + 1;
        }
    }
}

static uint32_t visible_part(uint32_t wanted, uint32_t available)
{
    return available && available < wanted ? available : wanted;
}

void painter_paint(painter_t *painter, cell_screen_t screen, const uint16_t *code_points,
                   os_terminal_size_t terminal, buffer_t *out)
{
    os_terminal_size_t visible = {visible_part(screen.width, terminal.columns),
                                  visible_part(screen.height, terminal.rows)};
    bool fits = visible.columns == screen.width && visible.rows == screen.height;
    bool is_fresh = screen.width != painter->width || screen.height != painter->height;
    if (is_fresh) {
        start_afresh(painter, screen, out);
    }
    if (!fits && is_fresh) {
        buffer_format(out, "\033[%u;1H\033[7mEnlarge the terminal to %ux%u; it is %ux%u\033[0m",
                      visible.rows, screen.width, screen.height, terminal.columns, terminal.rows);
    }
    visible.rows -= !fits;
    paint_changes(painter, screen, code_points, visible, out);
}

void painter_forget(painter_t *painter)
{
    free(painter->shown);
    *painter = (painter_t){0};
}
