#include "consoles/grid/look.h"

#include "base/json.h"
#include "base/text.h"
#include "consoles/grid/font.h"

static void draw_cell(uint32_t *pixels, size_t stride, uint8_t character, uint32_t foreground,
                      uint32_t background)
{
    for (size_t row = 0; row < GRID_GLYPH_HEIGHT; row++, pixels += stride) {
        const char *dots = grid_glyph_row(character, row);
        for (size_t column = 0; column < GRID_GLYPH_WIDTH; column++) {
            pixels[column] = dots[column] == '#' ? foreground : background;
        }
    }
}

void grid_draw(cell_screen_t screen, canvas_t *canvas)
{
    canvas_resize(canvas, screen.width * GRID_GLYPH_WIDTH, screen.height * GRID_GLYPH_HEIGHT);
    for (size_t y = 0, cell = 0; y < screen.height; y++) {
        uint32_t *top = canvas->pixels + y * GRID_GLYPH_HEIGHT * canvas->width;
        for (size_t x = 0; x < screen.width; x++, cell++) {
            draw_cell(top + x * GRID_GLYPH_WIDTH, canvas->width, screen.characters[cell],
                      screen.foregrounds[cell], screen.backgrounds[cell]);
        }
    }
}

void grid_draw_as_text(cell_screen_t screen, buffer_t *text)
{
    for (size_t y = 0, cell = 0; y < screen.height; y++) {
        for (size_t x = 0; x < screen.width; x++, cell++) {
            text_add_character(text, grid_code_points[screen.characters[cell]]);
        }
        buffer_add_byte(text, '\n');
    }
}

void grid_describe(cell_screen_t screen, json_t *data)
{
    json_t *characters = json_array();
    json_t *foregrounds = json_array();
    json_t *backgrounds = json_array();
    for (size_t cell = 0; cell < (size_t)screen.width * screen.height; cell++) {
        json_array_append_new(characters, json_integer(screen.characters[cell]));
        json_array_append_new(foregrounds, json_integer(screen.foregrounds[cell]));
        json_array_append_new(backgrounds, json_integer(screen.backgrounds[cell]));
    }
    json_object_set_new(data, "width", json_integer(screen.width));
    json_object_set_new(data, "height", json_integer(screen.height));
    json_object_set_new(data, "chars", characters);
    json_object_set_new(data, "fg", foregrounds);
    json_object_set_new(data, "bg", backgrounds);
}
