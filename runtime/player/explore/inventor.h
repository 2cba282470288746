/* Random input, of the kinds that a person gives. */
#pragma once

#include "base/pcg32.h"
#include "timeline/format/frames.h"

/* Zeroed but for the generator, it is ready. */
typedef struct {
    pcg32_t *random;
    uint32_t longest_hold;
    uint32_t pad_count;
    uint8_t heading; /* a direction that the first pad mostly keeps to; or 0 */
    bool uses_mouse;
    bool rests_pads;
    bool is_wild;   /* it presses any buttons together, even opposite ones */
    uint32_t width; /* of the screen, for the mouse */
    uint32_t height;
    controls_t held;
    struct json_t *commands;
    struct json_t *words; /* an array of the texts and numbers that the game has shown */
    uint32_t words_age;
    buffer_t input;
} inventor_t;

/* From 1 to 2^bits, where each power of two is as likely as the next. */
static inline uint32_t random_scale(pcg32_t *random, uint32_t bits)
{
    return 1 + pcg32_below(random, 1u << pcg32_below(random, bits + 1));
}

/* Chooses how to play for a while: how quickly, and with which devices. */
void inventor_choose_style(inventor_t *inventor, const game_t *game);
/* Returns for how many frames to hold it. The frame lasts until the next call. */
uint32_t inventor_next(inventor_t *inventor, const game_t *game, frame_t *frame);
/* Goes on from a frame that it did not invent, as if it had. */
void inventor_follow(inventor_t *inventor, const console_t *console, const frame_t *frame);
/* The last frame with one button changed; or anything, for a console with no pad. */
void inventor_vary(inventor_t *inventor, const game_t *game, frame_t *frame);
/* The input of a frame in which nothing is held. */
frame_t inventor_idle(inventor_t *inventor, const console_t *console);
void inventor_free(inventor_t *inventor);
