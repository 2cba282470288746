/* Strokes whose ends lie in the same cells of a grid make a bundle. If one of them would make no
 * difference even when widened by a cell, then neither would any other. Coarse grids catch the
 * inside of a band of strokes, and finer ones its soft edges. */
#include "consoles/vectron/repeats.h"

#include <string.h>

#include "base/alloc.h"

enum {
    SLOT_BITS = 11,
    SHORTEST_SHARE = 16, /* a stroke under this part of the screen is quicker to draw */
    FIRST_WAIT = 2,
    EXACT = 0,
};

static const float cells_per_pixel[] = {2, 16, 128, 1024, EXACT};

typedef struct {
    uint32_t words[5];
} bundle_key_t;

typedef struct {
    bundle_key_t key;
    stroke_effect_t effect; /* as it was last found */
    uint32_t colour;        /* with which */
    uint64_t time;          /* and when */
    uint32_t wait;          /* strokes to let by before finding it again */
    uint32_t next_wait;     /* 0 in an empty slot */
} bundle_t;

struct repeats {
    showing_t showing;
    uint64_t time;        /* counts what is drawn */
    uint32_t pixel;       /* the colour that was drawn last */
    uint64_t pixel_since; /* no other has been drawn since then */
    bundle_t bundles[COUNT_OF(cells_per_pixel)][1 << SLOT_BITS];
};

repeats_t *vectron_repeats_new(showing_t showing)
{
    repeats_t *repeats = alloc_zeroed(1, sizeof *repeats);
    repeats->showing = showing;
    return repeats;
}

void vectron_repeats_note_change(repeats_t *repeats, uint32_t colour)
{
    if (repeats->pixel != colour_pixel(colour)) {
        repeats->pixel = colour_pixel(colour);
        repeats->pixel_since = repeats->time;
    }
    repeats->time++;
}

static bundle_key_t key_of(const stroke_t *stroke, uint32_t size, float cells)
{
    bundle_key_t key = {0};
    if (cells == EXACT) {
        const float shape[] = {stroke->x, stroke->y, stroke->dx, stroke->dy, stroke->half_length};
        memcpy(key.words, shape, sizeof key.words);
        return key;
    }
    float across = stroke->dx * stroke->half_length;
    float down = stroke->dy * stroke->half_length;
    const float ends[] = {stroke->x - across, stroke->y - down, stroke->x + across,
                          stroke->y + down};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        /* The offset keeps an end that is just off the screen positive. */
        key.words[i] = (uint32_t)(int32_t)((ends[i] + (float)size) * cells);
    }
    return key;
}

static bundle_t *find_bundle(bundle_t *slots, bundle_key_t key)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(key.words); i++) {
        hash = (hash ^ hash >> 15 ^ key.words[i]) * 2654435761u;
    }
    bundle_t *bundle = &slots[hash >> (32 - SLOT_BITS)];
    if (!bundle->next_wait || memcmp(&bundle->key, &key, sizeof key) != 0) {
        *bundle = (bundle_t){key, STROKE_CHANGES, .wait = FIRST_WAIT, .next_wait = FIRST_WAIT};
    }
    return bundle;
}

/* More of the same colour only brings levels nearer to it, so an idle bundle stays idle. */
static bool is_known_harmless(const repeats_t *repeats, const bundle_t *bundle, uint32_t colour)
{
    bool is_fresh = bundle->time == repeats->time || (repeats->pixel == colour_pixel(colour) &&
                                                      bundle->time >= repeats->pixel_since);
    return bundle->effect == STROKE_IS_HIDDEN ||
           (bundle->effect == STROKE_IS_IDLE && bundle->colour == colour && is_fresh);
}

static stroke_effect_t effect_of_bundle(const repeats_t *repeats, const canvas_t *canvas,
                                        stroke_t stroke, float cells)
{
    if (cells != EXACT) {
        /* A cell's diagonal, and the most that rounding can move a stroke. */
        stroke.reach += 1.5f / cells + (float)canvas->width * 0x1p-19f;
    }
    stroke_effect_t effect = vectron_stroke_effect(canvas, &stroke, repeats->showing);
    if (effect == STROKE_IS_HIDDEN && stroke.opacity < 256) {
        /* A stronger colour reaches further before its weight rounds to nothing. */
        stroke.opacity = 256.5f;
        bool reaches = vectron_stroke_effect(canvas, &stroke, repeats->showing) != STROKE_IS_HIDDEN;
        return reaches ? STROKE_IS_IDLE : STROKE_IS_HIDDEN;
    }
    return effect;
}

static bool is_harmless(repeats_t *repeats, const canvas_t *canvas, const stroke_t *stroke,
                        uint32_t colour, size_t grid)
{
    float cells = cells_per_pixel[grid];
    bundle_t *bundle = find_bundle(repeats->bundles[grid], key_of(stroke, canvas->width, cells));
    if (is_known_harmless(repeats, bundle, colour)) {
        return true;
    }
    if (bundle->wait) {
        bundle->wait--;
        return false;
    }
    bundle->effect = effect_of_bundle(repeats, canvas, *stroke, cells);
    bundle->colour = colour;
    bundle->time = repeats->time;
    if (bundle->effect == STROKE_CHANGES) {
        bundle->wait = bundle->next_wait;
        bundle->next_wait += bundle->next_wait / 2;
        return false;
    }
    bundle->next_wait = FIRST_WAIT;
    return true;
}

bool vectron_repeats_admit(repeats_t *repeats, const canvas_t *canvas, const stroke_t *stroke,
                           uint32_t colour)
{
    bool is_long = 2 * stroke->half_length * SHORTEST_SHARE >= (float)canvas->width;
    for (size_t grid = 0; is_long && grid < COUNT_OF(cells_per_pixel); grid++) {
        if (is_harmless(repeats, canvas, stroke, colour, grid)) {
            return false;
        }
    }
    vectron_repeats_note_change(repeats, colour);
    return true;
}
