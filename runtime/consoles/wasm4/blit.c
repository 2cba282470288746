/* Sprites. After clipping, a blit is a grid of screen pixels whose source indices change by a
 * constant from column to column and from row to row. It is painted in strips a word wide. */
#include "consoles/wasm4/pixels.h"

/* With up to three pixels before it in its first byte, a strip still fits a word. */
enum { STRIP_PIXELS = 28 };

typedef struct {
    span_t columns;
    span_t rows;
    int64_t index; /* of the source pixel at the top left; the true one is this mod 2^32 */
    int64_t column_step;
    int64_t row_step;
    unsigned depth; /* bits a source pixel */
} grid_t;

/* Eight one-bit pixels, leftmost highest, as framebuffer masks in the same or reverse order. */
#define SPREAD_BIT(byte, bit, place) (((byte) >> (bit)&1) * 3 << 2 * (place))
#define SPREAD(byte, flip)                                               \
    (SPREAD_BIT(byte, 7, 0 ^ (flip)) | SPREAD_BIT(byte, 6, 1 ^ (flip)) | \
     SPREAD_BIT(byte, 5, 2 ^ (flip)) | SPREAD_BIT(byte, 4, 3 ^ (flip)) | \
     SPREAD_BIT(byte, 3, 4 ^ (flip)) | SPREAD_BIT(byte, 2, 5 ^ (flip)) | \
     SPREAD_BIT(byte, 1, 6 ^ (flip)) | SPREAD_BIT(byte, 0, 7 ^ (flip)))
#define SPREAD_4(n, flip) \
    SPREAD(n, flip), SPREAD((n) + 1, flip), SPREAD((n) + 2, flip), SPREAD((n) + 3, flip)
#define SPREAD_16(n, flip) \
    SPREAD_4(n, flip), SPREAD_4((n) + 4, flip), SPREAD_4((n) + 8, flip), SPREAD_4((n) + 12, flip)
#define SPREAD_64(n, flip)                                                    \
    SPREAD_16(n, flip), SPREAD_16((n) + 16, flip), SPREAD_16((n) + 32, flip), \
        SPREAD_16((n) + 48, flip)
#define SPREAD_256(flip) \
    SPREAD_64(0, flip), SPREAD_64(64, flip), SPREAD_64(128, flip), SPREAD_64(192, flip)

static const uint16_t spread[2][256] = {{SPREAD_256(0)}, {SPREAD_256(7)}};

static unsigned source_pixel(const uint8_t *source, uint64_t bit, unsigned depth)
{
    return (unsigned)source[bit / 8] >> (8 - depth - bit % 8) & ((1u << depth) - 1);
}

/* How a strip's pixels follow one another in the source. */
typedef enum { READ_FORWARD, READ_BACKWARD, READ_SCATTERED } reading_t;

/* These return `count` pixels in framebuffer order, then rubbish. `bit` is the lowest that they
 * read. A one-bit pixel becomes 0 or 3. */
ALWAYS_INLINE uint64_t read_one_bit(const uint8_t *source, uint64_t bit, unsigned count,
                                    bool is_backward)
{
    uint64_t bits = __builtin_bswap64(load_u64(source + bit / 8)) << bit % 8;
    bits = is_backward ? bits >> (64 - count) : __builtin_bswap64(bits);
    uint64_t pixels = spread[is_backward][bits & 255];
    for (unsigned done = 8; done < count; done += 8) {
        pixels |= (uint64_t)spread[is_backward][bits >> done & 255] << 2 * done;
    }
    return pixels;
}

ALWAYS_INLINE uint64_t read_two_bits(const uint8_t *source, uint64_t bit, unsigned count,
                                     bool is_backward)
{
    uint64_t bits = load_u64(source + bit / 8);
    if (is_backward) {
        return __builtin_bswap64(bits) >> (64 - 2 * count - bit % 8);
    }
    bits = select_bits(UINT64_C(0x0f0f0f0f0f0f0f0f), bits >> 4, bits << 4);
    bits = select_bits(UINT64_C(0x3333333333333333), bits >> 2, bits << 2);
    return bits >> bit % 8;
}

ALWAYS_INLINE uint64_t read_scattered(const uint8_t *source, uint64_t bit, unsigned count,
                                      unsigned depth, int64_t bit_step)
{
    uint64_t pixels = 0;
    for (unsigned i = 0; i < count; i++, bit += (uint64_t)bit_step) {
        pixels |= (uint64_t)source_pixel(source, bit, depth) << 2 * i;
    }
    return depth == 1 ? pixels * 3 : pixels;
}

/* Looks all the pixels up at once. */
ALWAYS_INLINE pen_t apply_pens(const pen_t *pens, uint64_t pixels, unsigned depth)
{
    uint64_t odd = depth == 1 ? pixels : (pixels & PIXEL_LOW_BITS) * 3;
    pen_t low = {select_bits(odd, pens[1].colour, pens[0].colour),
                 select_bits(odd, pens[1].opaque, pens[0].opaque)};
    if (depth == 1) {
        return low;
    }
    uint64_t high = (pixels >> 1 & PIXEL_LOW_BITS) * 3;
    return (pen_t){select_bits(high, select_bits(odd, pens[3].colour, pens[2].colour), low.colour),
                   select_bits(high, select_bits(odd, pens[3].opaque, pens[2].opaque), low.opaque)};
}

ALWAYS_INLINE void paint_strips(uint8_t *memory, const uint8_t *source, const grid_t *grid,
                                unsigned depth, reading_t reading)
{
    const pen_t pens[] = {pen_in_slot(memory, 0), pen_in_slot(memory, 1), pen_in_slot(memory, 2),
                          pen_in_slot(memory, 3)};
    const grid_t at = *grid;
    for (int64_t x = at.columns.first; x < at.columns.end; x += STRIP_PIXELS) {
        unsigned count = (unsigned)least(at.columns.end - x, STRIP_PIXELS);
        unsigned shift = (unsigned)(x & 3) * 2;
        uint64_t mask = (UINT64_C(1) << 2 * count) - 1;
        int64_t index = at.index + (x - at.columns.first) * at.column_step;
        uint64_t bit = (uint64_t)(reading == READ_BACKWARD ? index - (count - 1) : index) * depth;
        uint8_t *word = screen_row(memory, at.rows.first) + (x >> 2);
        for (int64_t rows = at.rows.end - at.rows.first; rows > 0; rows--) {
            uint64_t pixels =
                reading == READ_SCATTERED
                    ? read_scattered(source, bit, count, depth, at.column_step * depth)
                : depth == 1 ? read_one_bit(source, bit, count, reading == READ_BACKWARD)
                             : read_two_bits(source, bit, count, reading == READ_BACKWARD);
            pen_t paint = apply_pens(pens, pixels << shift, depth);
            paint_word(word, paint.opaque & mask << shift, paint.colour);
            word += WASM4_ROW_BYTES;
            bit += (uint64_t)at.row_step * depth;
        }
    }
}

ALWAYS_INLINE void paint_at_depth(uint8_t *memory, const uint8_t *source, const grid_t *grid,
                                  unsigned depth)
{
    if (grid->column_step == 1) {
        paint_strips(memory, source, grid, depth, READ_FORWARD);
    } else if (grid->column_step == -1) {
        paint_strips(memory, source, grid, depth, READ_BACKWARD);
    } else {
        paint_strips(memory, source, grid, depth, READ_SCATTERED);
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
    return lowest >= 0 && last + 8 <= WASM4_MEMORY_SIZE &&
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
