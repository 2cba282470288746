/* What the puzzles share. Each is a WASM-4 cart that traps when it is solved, and that has the
 * timers and random numbers of a real game to distract a search. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "wasm4.h"

static uint32_t ticks;
static uint16_t seconds;
static uint32_t generator = 1;
static struct {
    uint8_t x;
    uint8_t y;
} sparks[16];

static inline uint32_t next_random(void)
{
    generator = generator * 1664525 + 1013904223;
    return generator >> 16;
}

/* The generator takes in the buttons, as games do to seed it. */
static inline void distract(void)
{
    seconds += ++ticks % 60 == 0;
    generator += *GAMEPAD1;
    sparks[ticks % 16].x = (uint8_t)(next_random() % 160);
    sparks[ticks % 16].y = (uint8_t)(seconds % 160);
    for (int i = 0; i < 16; i++) {
        rect(sparks[i].x, sparks[i].y++, 1, 1);
    }
}

/* The buttons that were not held on the frame before. Call it once a frame. */
static inline uint8_t newly_pressed(void)
{
    static uint8_t held;
    uint8_t pressed = *GAMEPAD1 & ~held;
    held = *GAMEPAD1;
    return pressed;
}
