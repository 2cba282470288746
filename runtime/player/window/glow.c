#include "player/window/glow.h"

enum {
    USUAL_SIDE = 160,
    SPREAD_PASSES = 5, /* after the first, which gives the bright core */
    CORE_GAIN = 10,    /* in sixteenths */
    SPREAD_GAIN = 26,
};

/* One cell of the halo, in sixteenths of a level: blue, green, red, and a spare. */
typedef uint16_t cell_t __attribute__((vector_size(8)));

static size_t edge_of_cell(size_t cell, size_t side, size_t picture_side)
{
    return cell * picture_side / side;
}

static cell_t mean_of_block(const canvas_t *picture, size_t left, size_t right, size_t top,
                            size_t bottom)
{
    uint64_t red_blue = 0;
    uint32_t green = 0;
    for (size_t y = top; y < bottom; y++) {
        const uint32_t *row = picture->pixels + y * picture->width;
        uint32_t row_red_blue = 0;
        for (size_t x = left; x < right; x++) {
            row_red_blue += row[x] & 0xFF00FF;
            green += row[x] & 0xFF00;
        }
        red_blue += (uint64_t)(row_red_blue >> 16) << 32 | (row_red_blue & 0xFFFF);
    }
    float scale = 16.0f / (float)(int)((right - left) * (bottom - top));
    return (cell_t){(uint16_t)((float)(int32_t)red_blue * scale + 0.5f),
                    (uint16_t)((float)(int32_t)(green >> 8) * scale + 0.5f),
                    (uint16_t)((float)(int32_t)(red_blue >> 32) * scale + 0.5f)};
}

static void shrink(const canvas_t *picture, cell_t *cells, size_t side)
{
    size_t edges[USUAL_SIDE + 1];
    for (size_t i = 0; i <= side; i++) {
        edges[i] = edge_of_cell(i, side, picture->width);
    }
    for (size_t y = 0; y < side; y++) {
        for (size_t x = 0; x < side; x++) {
            *cells++ = mean_of_block(picture, edges[x], edges[x + 1], edges[y], edges[y + 1]);
        }
    }
}

/* The median of each channel, since lines cover little of the screen. */
static cell_t find_background(const cell_t *cells, size_t count)
{
    uint32_t histogram[3][256] = {0};
    for (size_t i = 0; i < count; i++) {
        for (int channel = 0; channel < 3; channel++) {
            histogram[channel][cells[i][channel] / 16]++;
        }
    }
    cell_t background = {0};
    for (int channel = 0; channel < 3; channel++) {
        size_t level = 0;
        for (size_t below = histogram[channel][0]; below < count / 2;) {
            below += histogram[channel][++level];
        }
        background[channel] = (uint16_t)(level * 16);
    }
    return background;
}

/* Weights 1 2 1, across and then down. */
static void blur(cell_t *cells, size_t side)
{
    cell_t above[USUAL_SIDE];
    for (cell_t *row = cells; row < cells + side * side; row += side) {
        cell_t left = row[0];
        for (size_t x = 0; x < side; x++) {
            cell_t here = row[x];
            row[x] = left + here + here + row[x + (x + 1 < side)];
            left = here;
        }
    }
    memcpy(above, cells, side * sizeof *cells);
    for (size_t y = 0; y < side; y++) {
        cell_t *row = cells + y * side;
        const cell_t *below = y + 1 < side ? row + side : row;
        for (size_t x = 0; x < side; x++) {
            cell_t here = row[x];
            row[x] = (above[x] + here + here + below[x] + 8) >> 4;
            above[x] = here;
        }
    }
}

static uint32_t pixel_of(cell_t core, cell_t spread)
{
    uint32_t pixel = 0;
    for (int channel = 0; channel < 3; channel++) {
        uint32_t level = (uint32_t)(core[channel] * CORE_GAIN + spread[channel] * SPREAD_GAIN) >> 8;
        pixel |= (level < 255 ? level : 255) << 8 * channel;
    }
    return pixel;
}

const canvas_t *glow_render(glow_t *glow, const canvas_t *picture)
{
    uint32_t side = picture->width < USUAL_SIDE ? picture->width : USUAL_SIDE;
    size_t count = (size_t)side * side;
    buffer_truncate(&glow->levels, 0);
    cell_t *core = (cell_t *)buffer_extend(&glow->levels, 2 * count * sizeof *core);
    cell_t *spread = core + count;
    shrink(picture, core, side);
    cell_t background = find_background(core, count);
    for (size_t i = 0; i < count; i++) {
        core[i] = (core[i] - background) & (cell_t)(core[i] > background);
    }
    blur(core, side);
    memcpy(spread, core, count * sizeof *core);
    for (int pass = 0; pass < SPREAD_PASSES; pass++) {
        blur(spread, side);
    }
    canvas_resize(&glow->halo, side, side);
    for (size_t i = 0; i < count; i++) {
        glow->halo.pixels[i] = pixel_of(core[i], spread[i]);
    }
    return &glow->halo;
}

void glow_free(glow_t *glow)
{
    canvas_free(&glow->halo);
    buffer_free(&glow->levels);
}
