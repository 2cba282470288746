#include "player/window/panel.h"

#include "base/alloc.h"
#include "base/text.h"
#include "media/font.h"

enum {
    MARGIN = 6,
    LINE_HEIGHT = FONT_SIZE + 2,
    COLUMN_GAP = 2,
    FEWEST_COLUMNS = 8,
    MOST_ROWS = 96
};

static const uint32_t paper = 0xF4101418;
static const uint32_t border = 0xFF506070;
static const uint32_t label_ink = 0xFFA8B8C8;
static const uint32_t ink = 0xFFFFFFFF;

typedef struct {
    bytes_t text;
    int column;
    int row;
    uint32_t colour;
} run_t;

typedef struct {
    ARRAY_OF(run_t) runs;
    int columns;
    int rows;
} layout_t;

static int columns_of(bytes_t text)
{
    return font_text_width(text, 1) / FONT_SIZE;
}

/* Takes as much as fits, ending at a space where there is one. */
static bytes_t take_row(bytes_t *text, int columns)
{
    bytes_t rest = *text;
    const uint8_t *last_space = NULL;
    for (int column = 0; column < columns && rest.size; column++) {
        text_take_character(&rest);
        last_space = rest.size && rest.data[0] == ' ' ? rest.data : last_space;
    }
    const uint8_t *end = rest.size && last_space ? last_space : rest.data;
    bytes_t row = {text->data, (size_t)(end - text->data)};
    *text = text_trimmed((bytes_t){end, text->size - row.size});
    return row;
}

static void add_run(layout_t *layout, bytes_t text, int column, uint32_t colour)
{
    ARRAY_PUSH(&layout->runs, (run_t){text, column, layout->rows, colour});
    int end = column + columns_of(text);
    layout->columns = end > layout->columns ? end : layout->columns;
}

static int find_second_column(bytes_t text)
{
    int column = 0;
    for (bytes_t line, label; text_take_line(&text, &line);) {
        if (text_split(line, '\t', &label, &line) && columns_of(label) + COLUMN_GAP > column) {
            column = columns_of(label) + COLUMN_GAP;
        }
    }
    return column;
}

static layout_t lay_out(bytes_t text, int most_columns)
{
    layout_t layout = {0};
    int second_column = find_second_column(text);
    for (bytes_t line, label; layout.rows < MOST_ROWS && text_take_line(&text, &line);) {
        int column = 0;
        if (text_split(line, '\t', &label, &line)) {
            add_run(&layout, label, 0, label_ink);
            column = second_column;
        }
        int room = most_columns - column > FEWEST_COLUMNS ? most_columns - column : FEWEST_COLUMNS;
        do {
            add_run(&layout, take_row(&line, room), column, ink);
        } while (++layout.rows < MOST_ROWS && line.size);
    }
    return layout;
}

void panel_draw(canvas_t *canvas, bytes_t text, int most_width)
{
    layout_t layout = lay_out(text, (most_width - 2 * MARGIN) / FONT_SIZE);
    int width = layout.columns * FONT_SIZE + 2 * MARGIN;
    int height = layout.rows * LINE_HEIGHT + 2 * MARGIN - (LINE_HEIGHT - FONT_SIZE);
    canvas_resize(canvas, (uint32_t)width, (uint32_t)height);
    canvas_fill(canvas, 0, 0, width, height, border);
    canvas_fill(canvas, 1, 1, width - 2, height - 2, paper);
    for (size_t i = 0; i < layout.runs.count; i++) {
        const run_t *run = &layout.runs.items[i];
        font_draw(canvas, run->text, MARGIN + run->column * FONT_SIZE,
                  MARGIN + run->row * LINE_HEIGHT, 1, run->colour);
    }
    free(layout.runs.items);
}
