/* A level with 50 pits. A fall leads back to its start. */
#include "puzzle.h"

enum { PIT_COUNT = 50, STRETCH = 96, PIT_WIDTH = 36, SPEED = 2, LIFT = 12, DEADLY_DEPTH = 60 };

static struct {
    int32_t x;
    int32_t height;
    int32_t rise;
} hero;

static bool is_over_pit(int32_t x)
{
    int32_t edge = 24 + x / STRETCH * 37 % 32;
    return x % STRETCH >= edge && x % STRETCH < edge + PIT_WIDTH;
}

void update(void)
{
    distract();
    bool stands = !hero.height && !is_over_pit(hero.x);
    if ((newly_pressed() & BUTTON_1) && stands) {
        hero.rise = LIFT;
    } else if (stands) {
        hero.rise = 0;
    }
    if (hero.height >= 0) {
        hero.x += (*GAMEPAD1 & BUTTON_RIGHT ? SPEED : 0) - (*GAMEPAD1 & BUTTON_LEFT ? SPEED : 0);
        hero.x = hero.x < 0 ? 0 : hero.x;
    }
    bool lands = hero.height >= 0 && hero.height + hero.rise <= 0 && !is_over_pit(hero.x);
    hero.height = lands ? 0 : hero.height + hero.rise;
    hero.rise--;
    if (hero.height < -DEADLY_DEPTH) {
        hero.x = hero.height = hero.rise = 0;
    }
    if (hero.x >= PIT_COUNT * STRETCH) {
        __builtin_trap();
    }
    rect(80, 120 - hero.height, 8, 8);
}
