#include "player/window/latch.h"

#include "base/alloc.h"
#include "base/bytes.h"
#include "base/os_threads.h"

enum {
    BUTTON_COUNT = 8 * (PAD_COUNT + 1), /* the pads', then the mouse's */
    MOST_CHANGES = 4,                   /* of one button, or it would lag behind the hand */
    MOST_KEYS = 64,
};

typedef struct {
    uint8_t key;
    uint8_t modifiers;
} typed_key_t;

struct latch {
    os_monitor_t *lock;
    controls_t held;
    uint8_t changes[BUTTON_COUNT]; /* presses and releases that no frame has seen */
    typed_key_t keys[MOST_KEYS];
    size_t key_count;
};

static uint64_t buttons_of(const controls_t *controls)
{
    return load_u32(controls->pads) | (uint64_t)controls->mouse_buttons << 32;
}

latch_t *latch_new(void)
{
    latch_t *latch = alloc_zeroed(1, sizeof *latch);
    latch->lock = os_monitor_new();
    return latch;
}

void latch_free(latch_t *latch)
{
    os_monitor_free(latch->lock);
    free(latch);
}

void latch_hold(latch_t *latch, const controls_t *held)
{
    os_monitor_lock(latch->lock);
    uint64_t changed = buttons_of(held) ^ buttons_of(&latch->held);
    for (int button = 0; button < BUTTON_COUNT; button++) {
        if (changed >> button & 1 && ++latch->changes[button] > MOST_CHANGES) {
            latch->changes[button] -= 2;
        }
    }
    latch->held = *held;
    os_monitor_unlock(latch->lock);
}

void latch_type(latch_t *latch, uint8_t key, uint8_t modifiers, bool is_repeat)
{
    os_monitor_lock(latch->lock);
    if (latch->key_count < (is_repeat ? 1 : MOST_KEYS)) {
        latch->keys[latch->key_count++] = (typed_key_t){key, modifiers};
    }
    os_monitor_unlock(latch->lock);
}

controls_t latch_take_frame(latch_t *latch)
{
    os_monitor_lock(latch->lock);
    controls_t controls = latch->held;
    uint64_t buttons = buttons_of(&controls);
    for (int button = 0; button < BUTTON_COUNT; button++) {
        if (latch->changes[button]) {
            /* Takes one change, and undoes those that are still to come. */
            buttons ^= (uint64_t)(--latch->changes[button] & 1) << button;
        }
    }
    store_u32(controls.pads, (uint32_t)buttons);
    controls.mouse_buttons = (uint8_t)(buttons >> 32);
    if (latch->key_count) {
        controls.key = latch->keys[0].key;
        controls.modifiers = latch->keys[0].modifiers;
        memmove(latch->keys, latch->keys + 1, --latch->key_count * sizeof(typed_key_t));
    }
    os_monitor_unlock(latch->lock);
    return controls;
}

void latch_settle(latch_t *latch)
{
    os_monitor_lock(latch->lock);
    memset(latch->changes, 0, sizeof latch->changes);
    latch->key_count = 0;
    os_monitor_unlock(latch->lock);
}
