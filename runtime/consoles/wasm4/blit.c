/* Sprites. After clipping, a blit is a grid of screen pixels whose source indices change by a
 * constant from column to column and from row to row. It is painted in strips a word wide,
 * two rows at a time, by looking up each nibble of the source in tables made from DRAW_COLORS. */
#include "consoles/wasm4/row_pair.h"

/* This many fit a word, wherever in a byte they start. */
enum { SURE_PIXELS = 28 };

typedef struct {
    span_t columns;
    span_t rows;
    int64_t index; /* of the source pixel at the top left; the true one is this mod 2^32 */
    int64_t column_step;
    int64_t row_step;
    unsigned depth; /* bits a source pixel */
} grid_t;

static unsigned source_pixel(const uint8_t *source, uint64_t bit, unsigned depth)
{
    return (unsigned)source[bit / 8] >> (8 - depth - bit % 8) & ((1u << depth) - 1);
}

/* How a strip's pixels follow one another in the source. */
typedef enum { READ_FORWARD, READ_BACKWARD, READ_SCATTERED } reading_t;

/* From a byte for each pen, the framebuffer pixels for each nibble of the source. */
ALWAYS_INLINE row_pair_t make_table(row_pair_t pens, unsigned depth, reading_t reading)
{
    const pair_bytes_t nibbles = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    row_pair_t table = {0};
    unsigned pixel_count = 4 / depth;
#pragma GCC unroll 4
    for (unsigned i = 0; i < pixel_count; i++) {
        unsigned place = reading == READ_FORWARD ? 4 - depth - i * depth : i * depth;
        table |= look_up(pens, nibbles >> place & (uint8_t)((1 << depth) - 1)) << 2 * i;
    }
    return table;
}

typedef struct {
    row_pair_t colours;
    row_pair_t opaque;
} tables_t;

ALWAYS_INLINE tables_t make_tables(const uint8_t *memory, unsigned depth, reading_t reading)
{
    uint32_t spread = load_u16(memory + WASM4_DRAW_COLORS);
    spread = (spread | spread << 8) & 0x00ff00ff;
    pair_bytes_t pens = (pair_bytes_t)(row_pair_t){(spread | spread << 4) & 0x0f0f0f0f};
    return (tables_t){make_table((row_pair_t)((pens - 1) & 3), depth, reading),
                      make_table((row_pair_t)((pens != 0) & 3), depth, reading)};
}

/* Two rows of source words, as the indices into a table. With two bits a pixel, a byte of the
 * framebuffer takes two nibbles. */
typedef struct {
    pair_bytes_t left;
    pair_bytes_t right;
} nibbles_t;

ALWAYS_INLINE nibbles_t split_words(row_pair_t words, unsigned depth, reading_t reading)
{
    const pair_bytes_t reversed = {7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8};
    const pair_bytes_t doubled = {0, 0, 1, 1, 2, 2, 3, 3, 8, 8, 9, 9, 10, 10, 11, 11};
    if (depth == 1) {
        words = look_up(words, reading == READ_FORWARD ? doubled : doubled ^ 7);
        const uint64_t even = UINT64_C(0x000f000f000f000f);
        uint64_t high = reading == READ_FORWARD ? even : even << 8;
        return (nibbles_t){
            .left = (pair_bytes_t)((words >> 4 & high) | (words & (high ^ (even | even << 8))))};
    }
    words = reading == READ_BACKWARD ? look_up(words, reversed) : words;
    pair_bytes_t low = (pair_bytes_t)words & 15;
    pair_bytes_t high = (pair_bytes_t)(words >> 4) & 15;
    return reading == READ_FORWARD ? (nibbles_t){high, low} : (nibbles_t){low, high};
}

ALWAYS_INLINE row_pair_t translate(row_pair_t table, nibbles_t nibbles, unsigned depth)
{
    row_pair_t pixels = look_up(table, nibbles.left);
    return depth == 1 ? pixels : pixels | look_up(table << 4, nibbles.right);
}

/* A mask for 1 to 32 of them. */
static inline uint64_t first_pixels(int64_t count)
{
    return UINT64_MAX >> (-2 * count & 63);
}

/* Part of the grid, one word wide. */
typedef struct {
    uint8_t *word;
    unsigned shift; /* takes the translated source to its place in the word */
    uint64_t mask;
} strip_t;

ALWAYS_INLINE void paint_rows(const strip_t *strip, ptrdiff_t step, row_pair_t words,
                              tables_t tables, unsigned depth, reading_t reading)
{
    nibbles_t nibbles = split_words(words, depth, reading);
    paint_pair(strip->word, step,
               translate(tables.opaque, nibbles, depth) << strip->shift & strip->mask,
               translate(tables.colours, nibbles, depth) << strip->shift);
}

/* How many bits of its byte are read before the pixel at that bit. */
ALWAYS_INLINE unsigned bits_before(int64_t bit, unsigned depth, reading_t reading)
{
    return reading == READ_FORWARD ? (unsigned)bit & 7 : 8 - depth - ((unsigned)bit & 7);
}

/* The eight bytes from that pixel on, or back from it. In a ragged sprite the rows start at
 * different bits of a byte, so each is shifted to the start of one. */
ALWAYS_INLINE uint64_t read_word(const uint8_t *source, int64_t bit, bool is_ragged, unsigned depth,
                                 reading_t reading)
{
    uint64_t word = load_u64(source + (bit >> 3) - (reading == READ_FORWARD ? 0 : 7));
    if (!is_ragged) {
        return word;
    }
    unsigned before = bits_before(bit, depth, reading);
    word = __builtin_bswap64(word);
    return __builtin_bswap64(reading == READ_FORWARD ? word << before : word >> before);
}

ALWAYS_INLINE void paint_strips(uint8_t *memory, const uint8_t *source, const grid_t *grid,
                                bool is_ragged, unsigned depth, reading_t reading)
{
    tables_t tables = make_tables(memory, depth, reading);
    int64_t first_bit = grid->index * depth;
    int64_t bit_step = grid->row_step * depth;
    for (int64_t x = grid->columns.first; x < grid->columns.end;) {
        /* In framebuffer bits: what comes before the strip in its source word, and in its own. The
         * word starts early if need be, so that the one never exceeds the other. */
        unsigned skipped = is_ragged ? 0 : bits_before(first_bit, depth, reading) * 2 / depth;
        unsigned shift = ((unsigned)x * 2 - skipped) & 7;
        unsigned start = skipped + shift;
        int64_t count = least(grid->columns.end - x, is_ragged ? SURE_PIXELS : (64 - start) / 2);
        strip_t strip = {.word = screen_row(memory, grid->rows.first) + (x >> 2) - start / 8,
                         .shift = shift,
                         .mask = first_pixels(count) << start};
        int64_t rows = grid->rows.end - grid->rows.first;
        int64_t bit = first_bit;
        for (; rows >= 2; rows -= 2, bit += 2 * bit_step) {
            row_pair_t words = {read_word(source, bit, is_ragged, depth, reading),
                                read_word(source, bit + bit_step, is_ragged, depth, reading)};
            paint_rows(&strip, WASM4_ROW_BYTES, words, tables, depth, reading);
            strip.word += (ptrdiff_t)2 * WASM4_ROW_BYTES;
        }
        if (rows) {
            uint64_t word = read_word(source, bit, is_ragged, depth, reading);
            paint_rows(&strip, 0, (row_pair_t){word, word}, tables, depth, reading);
        }
        x += count;
        first_bit += (reading == READ_FORWARD ? count : -count) * depth;
    }
}

ALWAYS_INLINE void paint_along_rows(uint8_t *memory, const uint8_t *source, const grid_t *grid,
                                    unsigned depth, reading_t reading)
{
    if (grid->row_step * depth & 7) {
        paint_strips(memory, source, grid, true, depth, reading);
    } else {
        paint_strips(memory, source, grid, false, depth, reading);
    }
}

/* At most SURE_PIXELS, in the order of the framebuffer. */
ALWAYS_INLINE uint64_t gather(const uint8_t *source, int64_t bit, int64_t bit_step, int64_t count,
                              unsigned depth)
{
    uint64_t pixels = 0;
    if (bit_step & 7) {
        while (count--) {
            pixels = pixels << 2 | source_pixel(source, (uint64_t)(bit + count * bit_step), depth);
        }
        return pixels;
    }
    /* Each is at the same place in its byte, so one shift does for all. */
    unsigned shift = 8 - depth - (unsigned)(bit & 7);
    unsigned mask = ((1u << depth) - 1) << shift;
    while (count--) {
        pixels = pixels * 4 + (source[(bit >> 3) + count * (bit_step >> 3)] & mask);
    }
    return pixels >> shift;
}

/* Each pixel is fetched by itself, and takes two bits whatever the depth. */
ALWAYS_INLINE void paint_scattered(uint8_t *memory, const uint8_t *source, const grid_t *grid,
                                   unsigned depth)
{
    tables_t tables = make_tables(memory, 2, READ_SCATTERED);
    for (int64_t x = grid->columns.first; x < grid->columns.end; x += SURE_PIXELS) {
        int64_t count = least(grid->columns.end - x, SURE_PIXELS);
        unsigned shift = (unsigned)(x & 3) * 2;
        strip_t strip = {.word = screen_row(memory, grid->rows.first) + (x >> 2),
                         .shift = shift,
                         .mask = first_pixels(count) << shift};
        int64_t index = grid->index + (x - grid->columns.first) * grid->column_step;
        for (int64_t y = grid->rows.first; y < grid->rows.end; y++, index += grid->row_step) {
            uint64_t pixels =
                gather(source, index * depth, grid->column_step * depth, count, depth);
            paint_rows(&strip, 0, (row_pair_t){pixels, pixels}, tables, 2, READ_SCATTERED);
            strip.word += WASM4_ROW_BYTES;
        }
    }
}

ALWAYS_INLINE void paint_at_depth(uint8_t *memory, const uint8_t *source, const grid_t *grid,
                                  unsigned depth)
{
    if (grid->column_step == 1) {
        paint_along_rows(memory, source, grid, depth, READ_FORWARD);
    } else if (grid->column_step == -1) {
        paint_along_rows(memory, source, grid, depth, READ_BACKWARD);
    } else {
        paint_scattered(memory, source, grid, depth);
    }
}

/* For a source that leaves memory or that the blit itself may paint over: one pixel at a time, in
 * the order of the sprite's own rows. */
__attribute__((noinline)) static void paint_in_order(uint8_t *memory, const wasm4_blit_t *blit,
                                                     grid_t grid)
{
    bool rotates = blit->flags & WASM4_BLIT_ROTATE;
    span_t outer = rotates ? grid.columns : grid.rows;
    span_t inner = rotates ? grid.rows : grid.columns;
    for (int64_t j = outer.first; j < outer.end; j++) {
        for (int64_t i = inner.first; i < inner.end; i++) {
            int64_t x = rotates ? j : i;
            int64_t y = rotates ? i : j;
            uint32_t index = (uint32_t)(grid.index + (x - grid.columns.first) * grid.column_step +
                                        (y - grid.rows.first) * grid.row_step);
            uint64_t bit = (uint64_t)blit->address * 8 + (uint64_t)index * grid.depth;
            bool is_inside = bit / 8 < WASM4_MEMORY_SIZE;
            pen_t pen = pen_in_slot(memory, is_inside ? source_pixel(memory, bit, grid.depth) : 0);
            if (pen.opaque) {
                paint_pixel(memory, x, y, pen.colour);
            }
        }
    }
}

/* Whether whole words of the source can be read, in any order. */
static bool is_plain_source(const grid_t *grid, uint32_t address)
{
    int64_t across = (grid->columns.end - grid->columns.first - 1) * grid->column_step;
    int64_t down = (grid->rows.end - grid->rows.first - 1) * grid->row_step;
    int64_t lowest = grid->index + least(across, 0) + least(down, 0);
    int64_t highest = grid->index + greatest(across, 0) + greatest(down, 0);
    int64_t first = address + (lowest * grid->depth >> 3);
    int64_t last = address + (highest * grid->depth >> 3);
    return lowest >= 0 && first >= 8 && last + 8 <= WASM4_MEMORY_SIZE &&
           (first >= WASM4_FRAMEBUFFER + WASM4_FRAMEBUFFER_SIZE || last < WASM4_FRAMEBUFFER);
}

void wasm4_blit(uint8_t *memory, const wasm4_blit_t *blit)
{
    bool rotates = blit->flags & WASM4_BLIT_ROTATE;
    grid_t grid = {.columns = visible_span(blit->x, rotates ? blit->height : blit->width),
                   .rows = visible_span(blit->y, rotates ? blit->width : blit->height),
                   .depth = blit->flags & WASM4_BLIT_2BPP ? 2 : 1};
    if (span_is_empty(grid.columns) || span_is_empty(grid.rows)) {
        return;
    }
    /* Where the top left of the grid is in the sprite, and which way the sprite is read. */
    int64_t cut_left = grid.columns.first - blit->x;
    int64_t cut_top = grid.rows.first - blit->y;
    int64_t column = rotates ? cut_top : cut_left;
    int64_t row = rotates ? cut_left : cut_top;
    int64_t next_column = 1;
    int64_t next_row = blit->stride;
    if ((bool)(blit->flags & WASM4_BLIT_FLIP_X) != rotates) {
        column = blit->width - 1 - column;
        next_column = -1;
    }
    if (blit->flags & WASM4_BLIT_FLIP_Y) {
        row = blit->height - 1 - row;
        next_row = -next_row;
    }
    grid.index = (uint32_t)(blit->source_y + row) * (uint32_t)blit->stride +
                 (uint32_t)(blit->source_x + column);
    grid.column_step = rotates ? next_row : next_column;
    grid.row_step = rotates ? next_column : next_row;

    if (!is_plain_source(&grid, blit->address)) {
        paint_in_order(memory, blit, grid);
    } else if (grid.depth == 1) {
        paint_at_depth(memory, memory + blit->address, &grid, 1);
    } else {
        paint_at_depth(memory, memory + blit->address, &grid, 2);
    }
}
