#include "consoles/arena/draw.h"

#include <inttypes.h>

#include "base/text.h"
#include "consoles/arena/match.h"
#include "media/font.h"

enum {
    /* The usual map fills this at 12 pixels a tile. One that cannot fit at 1 makes it grow. */
    BOARD_WIDTH = 780,
    BOARD_HEIGHT = 492,
    LARGEST_TILE = 36,
    MARGIN = 8,
    PANEL_WIDTH = 220,
    LINE_HEIGHT = 12,
    CARD_HEIGHT = 44,
    LOG_HEIGHT = BOT_LOG_KEPT_LINES * LINE_HEIGHT,
};

enum {
    COLOUR_BACKGROUND = 0x0e1016,
    COLOUR_PANEL = 0x191d27,
    COLOUR_TEXT = 0xdfe3ec,
    COLOUR_FAINT = 0x8a92a6,
    COLOUR_WARNING = 0xf2c14e,
    COLOUR_ERROR = 0xff7b72,
    COLOUR_FLOOR = 0x2b303d,
    COLOUR_WALL = 0x747c91,
    COLOUR_DOOR = 0xc98a45,
};

/* Where the map is on the canvas. */
typedef struct {
    canvas_t *canvas;
    const match_t *match;
    int left;
    int top;
    int tile;
} board_t;

static int smaller(int one, int other)
{
    return one < other ? one : other;
}

static int larger(int one, int other)
{
    return one > other ? one : other;
}

static uint32_t seat_colour(uint32_t seat)
{
    static const uint32_t colours[] = {0xff6b6b, 0x4dc3ff, 0x7ee081, 0xffd166,
                                       0xc792ff, 0xff9f43, 0x4de1c1, 0xff8ad8};
    return colours[seat % COUNT_OF(colours)];
}

static uint32_t blend(uint32_t base, uint32_t tint, uint32_t percent)
{
    uint32_t colour = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        uint32_t sum = (base >> shift & 0xFF) * (100 - percent) + (tint >> shift & 0xFF) * percent;
        colour |= sum / 100 << shift;
    }
    return colour;
}

/* Fills the middle of a tile, leaving a border of that many twelfths. */
static void fill_tile(const board_t *board, int64_t x, int64_t y, int twelfths, uint32_t colour)
{
    int inset = board->tile * twelfths / 12;
    canvas_fill(board->canvas, board->left + (int)x * board->tile + inset,
                board->top + (int)y * board->tile + inset, board->tile - 2 * inset,
                board->tile - 2 * inset, colour);
}

static void draw_tile(const board_t *board, int64_t x, int64_t y, uint32_t tint, uint32_t percent)
{
    uint8_t tile = map_tile(&board->match->map, x, y);
    if (tile == TILE_WALL) {
        fill_tile(board, x, y, 0, blend(COLOUR_WALL, tint, percent));
        return;
    }
    uint32_t floor = blend(COLOUR_FLOOR, tint, percent);
    fill_tile(board, x, y, 0, floor);
    if (tile != TILE_FLOOR) {
        fill_tile(board, x, y, 1, blend(COLOUR_DOOR, tint, percent / 2));
    }
    if (tile == TILE_OPEN_DOOR) {
        fill_tile(board, x, y, 2, floor);
    }
}

static void draw_view(const board_t *board, const contender_t *contender)
{
    const map_t *map = &board->match->map;
    uint8_t view[VIEW_LARGEST_SIZE];
    view_compute(map, contender->x, contender->y, view);
    int64_t radius = map->radius;
    for (int64_t i = 0; i < (int64_t)view_size(map->radius); i++) {
        if (view[i] != TILE_VOID) {
            draw_tile(board, contender->x - radius + i % (2 * radius + 1),
                      contender->y - radius + i / (2 * radius + 1),
                      seat_colour(contender->bot.seat), 35);
        }
    }
}

/* Each of four seats has a quarter of the tile, so that trails show through each other. */
static void draw_trail(const board_t *board, const contender_t *contender)
{
    const map_t *map = &board->match->map;
    uint32_t seat = contender->bot.seat;
    int dot = larger(board->tile / 6, 1);
    int corner = larger(board->tile / 2 - dot, 0);
    int left = board->left + corner + (board->tile > 1 && seat & 1 ? dot : 0);
    int top = board->top + corner + (board->tile > 1 && seat & 2 ? dot : 0);
    uint32_t colour = blend(COLOUR_FLOOR, seat_colour(seat), 75);
    for (size_t cell = 0; cell < map_cell_count(map); cell++) {
        if (contender_has_visited(contender, cell)) {
            canvas_fill(board->canvas, left + (int)(cell % map->width) * board->tile,
                        top + (int)(cell / map->width) * board->tile, dot, dot, colour);
        }
    }
}

static void draw_token(canvas_t *canvas, const bot_t *bot, int x, int y, int size)
{
    uint32_t colour = seat_colour(bot->seat);
    canvas_fill(canvas, x, y, size, size,
                bot->fate == BOT_IN ? colour : blend(colour, COLOUR_BACKGROUND, 40));
    if (size >= FONT_SIZE && bot->seat < 9) {
        int scale = size / FONT_SIZE;
        int inset = (size - FONT_SIZE * scale + 1) / 2;
        font_draw_glyph(canvas, font_glyph('1' + bot->seat), x + inset, y + inset, scale,
                        COLOUR_BACKGROUND);
    }
}

static void draw_bot(const board_t *board, const contender_t *contender)
{
    int size = larger(board->tile, FONT_SIZE);
    int overhang = (size - board->tile) / 2;
    draw_token(board->canvas, &contender->bot,
               board->left + (int)contender->x * board->tile - overhang,
               board->top + (int)contender->y * board->tile - overhang, size);
}

/* Like tiles side by side are one rectangle, unless they are doors. */
static void draw_map_row(const board_t *board, int y)
{
    const map_t *map = &board->match->map;
    const uint8_t *tiles = map->tiles + map_cell(map, 0, y);
    uint32_t darkness = map->is_dark ? 35 : 0;
    uint32_t wall = blend(COLOUR_WALL, COLOUR_BACKGROUND, darkness);
    uint32_t floor = blend(COLOUR_FLOOR, COLOUR_BACKGROUND, darkness);
    for (int x = 0, end = 1; x < (int)map->width; x = end++) {
        if (tiles[x] != TILE_WALL && tiles[x] != TILE_FLOOR) {
            draw_tile(board, x, y, COLOUR_BACKGROUND, darkness);
            continue;
        }
        while (end < (int)map->width && tiles[end] == tiles[x]) {
            end++;
        }
        canvas_fill(board->canvas, board->left + x * board->tile, board->top + y * board->tile,
                    (end - x) * board->tile, board->tile, tiles[x] == TILE_WALL ? wall : floor);
    }
}

/* Everything but the map, which hides what is under it. */
static void draw_background(const board_t *board)
{
    canvas_t *canvas = board->canvas;
    int width = (int)canvas->width;
    int map_height = (int)board->match->map.height * board->tile;
    int right = board->left + (int)board->match->map.width * board->tile;
    canvas_fill(canvas, 0, 0, width, board->top, COLOUR_BACKGROUND);
    canvas_fill(canvas, 0, board->top, board->left, map_height, COLOUR_BACKGROUND);
    canvas_fill(canvas, right, board->top, width, map_height, COLOUR_BACKGROUND);
    canvas_fill(canvas, 0, board->top + map_height, width, (int)canvas->height, COLOUR_BACKGROUND);
}

static void draw_board(const board_t *board)
{
    const match_t *match = board->match;
    draw_background(board);
    for (int y = 0; y < (int)match->map.height; y++) {
        draw_map_row(board, y);
    }
    const contender_t *end = match->contenders + match->count;
    for (const contender_t *contender = match->contenders; contender < end; contender++) {
        if (contender->bot.fate == BOT_IN) {
            draw_view(board, contender);
        }
    }
    for (const contender_t *contender = match->contenders; contender < end; contender++) {
        draw_trail(board, contender);
    }
    for (const contender_t *contender = match->contenders; contender < end; contender++) {
        if (contender->bot.has_joined && map_holds(&match->map, contender->x, contender->y)) {
            draw_bot(board, contender);
        }
    }
}

/* Draws as much as fits the width, and empties the buffer. */
static void draw_text(canvas_t *canvas, buffer_t *text, int x, int y, int width, uint32_t colour)
{
    bytes_t rest = buffer_bytes(text);
    for (int used = FONT_SIZE; rest.size && used <= width; used += FONT_SIZE) {
        text_take_character(&rest);
    }
    font_draw(canvas, (bytes_t){text->data, text->size - rest.size}, x, y, 1, colour);
    buffer_free(text);
}

static void draw_card(canvas_t *canvas, const contender_t *contender, int x, int y, bool is_full)
{
    const bot_t *bot = &contender->bot;
    int left = x + 2 * FONT_SIZE;
    int width = PANEL_WIDTH - 2 * MARGIN - 2 * FONT_SIZE;
    draw_token(canvas, bot, x, y - 1, FONT_SIZE + 2);

    buffer_t text = {0};
    buffer_format(&text, "%" PRIu32, contender->score);
    int score_width = font_text_width(buffer_bytes(&text), 1);
    draw_text(canvas, &text, left + width - score_width, y, width, seat_colour(bot->seat));
    bot_add_label(bot, &text);
    draw_text(canvas, &text, left, y, width - score_width - FONT_SIZE,
              bot->fate == BOT_IN ? COLOUR_TEXT : COLOUR_FAINT);
    if (!is_full) {
        return;
    }
    buffer_add_text(&text, bot_status(bot));
    if (bot->strikes) {
        buffer_format(&text, ", strike %" PRIu32, bot->strikes);
    }
    bool is_well = bot->fate == BOT_IN || bot->fate == BOT_RESIGNED;
    draw_text(canvas, &text, left, y + LINE_HEIGHT, width, is_well ? COLOUR_FAINT : COLOUR_ERROR);
    buffer_format(&text, "fuel %" PRIu64, bot->fuel_used);
    draw_text(canvas, &text, left, y + 2 * LINE_HEIGHT, width, COLOUR_FAINT);
}

static void draw_scores(canvas_t *canvas, const match_t *match, int left, int height)
{
    canvas_fill(canvas, left, MARGIN, PANEL_WIDTH, height, COLOUR_PANEL);
    buffer_t title = {0};
    buffer_format(&title, "%s %" PRIu64, match_is_over(match) ? "Over after turn" : "Turn",
                  match->turn);
    draw_text(canvas, &title, left + MARGIN, 2 * MARGIN, PANEL_WIDTH - 2 * MARGIN, COLOUR_TEXT);

    int top = 2 * MARGIN + 2 * LINE_HEIGHT;
    int room = MARGIN + height - top;
    bool is_full = (int)match->count * CARD_HEIGHT <= room;
    int card_height = is_full ? CARD_HEIGHT : LINE_HEIGHT;
    for (uint32_t seat = 0; seat < match->count; seat++) {
        int offset = (int)(match_rank(match, seat) - 1) * card_height;
        if (offset + card_height <= room) {
            draw_card(canvas, &match->contenders[seat], left + MARGIN, top + offset, is_full);
        }
    }
}

/* The seat with the latest line that is not yet shown; `count` if there is none. */
static uint32_t latest_speaker(const match_t *match, const uint8_t *shown)
{
    uint32_t speaker = match->count;
    uint64_t latest = 0;
    for (uint32_t seat = 0; seat < match->count; seat++) {
        const bot_log_line_t *line = bot_log_recent(&match->contenders[seat].bot.log, shown[seat]);
        if (line && line->turn >= latest) {
            speaker = seat;
            latest = line->turn;
        }
    }
    return speaker;
}

static void draw_log_line(canvas_t *canvas, const bot_t *bot, const bot_log_line_t *line, int y)
{
    draw_token(canvas, bot, 2 * MARGIN, y - 1, FONT_SIZE + 2);
    buffer_t text = {0};
    buffer_format(&text, "%5" PRIu64 "  ", line->turn);
    uint8_t row[sizeof line->text];
    for (size_t i = 0; i < line->size; i++) { /* each message has one row here */
        row[i] = line->text[i] == '\n' || line->text[i] == '\t' ? ' ' : line->text[i];
    }
    text_add_escaped(&text, (bytes_t){row, line->size});
    static const uint32_t colours[] = {[LOG_ERROR] = COLOUR_ERROR,
                                       [LOG_WARN] = COLOUR_WARNING,
                                       [LOG_LOG] = COLOUR_TEXT,
                                       [LOG_INFO] = COLOUR_FAINT,
                                       [LOG_DEBUG] = COLOUR_FAINT};
    draw_text(canvas, &text, 4 * MARGIN, y, (int)canvas->width - 6 * MARGIN, colours[line->level]);
}

static void draw_logs(canvas_t *canvas, const match_t *match, int top)
{
    canvas_fill(canvas, MARGIN, top, (int)canvas->width - 2 * MARGIN, LOG_HEIGHT + MARGIN,
                COLOUR_PANEL);
    uint8_t *shown = alloc_zeroed(match->count, 1);
    for (int row = BOT_LOG_KEPT_LINES; row--;) {
        uint32_t seat = latest_speaker(match, shown);
        if (seat < match->count) {
            const bot_t *bot = &match->contenders[seat].bot;
            draw_log_line(canvas, bot, bot_log_recent(&bot->log, shown[seat]++),
                          top + MARGIN - 2 + row * LINE_HEIGHT);
        }
    }
    free(shown);
}

const canvas_t *draw_match(void *game, uint32_t size)
{
    (void)size;
    match_t *match = game;
    int columns = (int)match->map.width;
    int rows = (int)match->map.height;
    int tile =
        larger(smaller(smaller(BOARD_WIDTH / columns, BOARD_HEIGHT / rows), LARGEST_TILE), 1);
    int width = larger(columns * tile, BOARD_WIDTH);
    int height = larger(rows * tile, BOARD_HEIGHT);

    canvas_t *canvas = &match->canvas;
    canvas_resize(canvas, (uint32_t)(width + PANEL_WIDTH + 3 * MARGIN),
                  (uint32_t)(height + LOG_HEIGHT + 4 * MARGIN));
    draw_board(&(board_t){canvas, match, MARGIN + (width - columns * tile) / 2,
                          MARGIN + (height - rows * tile) / 2, tile});
    draw_scores(canvas, match, width + 2 * MARGIN, height);
    draw_logs(canvas, match, height + 2 * MARGIN);
    return canvas;
}
