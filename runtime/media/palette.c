#include "media/palette.h"

enum { SLOT_BITS = 10, SLOT_COUNT = 1 << SLOT_BITS };

static uint32_t rounded(uint32_t colour, uint32_t steps)
{
    uint32_t result = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        uint32_t step = ((colour >> shift & 255) * steps + 127) / 255;
        result |= step * 255 / steps << shift;
    }
    return result;
}

/* `slots` is a hash table of indices. The result is 0 if the palette is full. */
static uint8_t find_or_add(palette_t *palette, uint8_t *slots, uint32_t colour)
{
    uint32_t slot = colour * 2654435761u >> (32 - SLOT_BITS);
    while (slots[slot] && palette->colours[slots[slot]] != colour) {
        slot = (slot + 1) % SLOT_COUNT;
    }
    if (!slots[slot] && palette->count < PALETTE_SIZE) {
        slots[slot] = (uint8_t)palette->count;
        palette->colours[palette->count++] = colour;
    }
    return slots[slot];
}

static bool fits(palette_t *palette, uint32_t steps, const uint32_t *pixels, size_t count,
                 uint8_t *indices)
{
    uint8_t slots[SLOT_COUNT] = {0};
    *palette = (palette_t){.count = 1};
    for (size_t i = 0; i < count; i++) {
        indices[i] = i && pixels[i] == pixels[i - 1]
                         ? indices[i - 1]
                         : find_or_add(palette, slots, rounded(pixels[i], steps));
        if (!indices[i]) {
            return false;
        }
    }
    return true;
}

/* Each index takes the true colour of most of its pixels, by Boyer and Moore's vote. A background
 * then looks the same from picture to picture, however each was rounded. */
static void prefer_true_colours(palette_t *palette, const uint32_t *pixels, size_t count,
                                const uint8_t *indices)
{
    size_t leads[PALETTE_SIZE] = {0};
    for (size_t i = 0; i < count; i++) {
        uint8_t index = indices[i];
        if (!leads[index] || palette->colours[index] == pixels[i]) {
            palette->colours[index] = pixels[i];
            leads[index]++;
        } else {
            leads[index]--;
        }
    }
}

void palette_index(palette_t *palette, const uint32_t *pixels, size_t count, uint8_t *indices)
{
    /* Steps from black to full, in each channel. The last gives 216 colours, which always fit. */
    static const uint32_t choices[] = {255, 63, 31, 23, 15, 11, 9, 7, 6, 5};
    const uint32_t *steps = choices;
    while (!fits(palette, *steps, pixels, count, indices)) {
        steps++;
    }
    if (steps != choices) {
        prefer_true_colours(palette, pixels, count, indices);
    }
}
