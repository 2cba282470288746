#include "wasm4.h"

enum { SIZE = 8, FURTHEST = SCREEN_SIZE - SIZE, SPEED = 2 };

static const uint8_t ship[SIZE] = {0x18, 0x18, 0x3c, 0x24, 0x7e, 0xff, 0xdb, 0x81};

static int ship_x = 40, ship_y = 76;
static int coin_x = 120, coin_y = 76;
static int score;
static uint32_t random_state = 1;

static int random_position(void)
{
    random_state = random_state * 1664525 + 1013904223;
    return 16 + (int)((random_state >> 16) % 128);
}

static int step(int position, bool back, bool forward)
{
    position += (forward - back) * SPEED;
    return position < 0 ? 0 : position > FURTHEST ? FURTHEST : position;
}

static bool is_near(int a, int b)
{
    return a - b < SIZE && b - a < SIZE;
}

/* Runs 60 times a second, on a cleared screen. */
void update(void)
{
    uint8_t held = *GAMEPAD1;
    ship_x = step(ship_x, held & BUTTON_LEFT, held & BUTTON_RIGHT);
    ship_y = step(ship_y, held & BUTTON_UP, held & BUTTON_DOWN);
    if (is_near(ship_x, coin_x) && is_near(ship_y, coin_y)) {
        score++;
        coin_x = random_position();
        coin_y = random_position();
        tone(880, 5, 50, TONE_PULSE1);
    }

    *DRAW_COLORS = 0x32;
    oval(coin_x, coin_y, SIZE, SIZE);
    *DRAW_COLORS = 0x40;
    blit(ship, ship_x, ship_y, SIZE, SIZE, BLIT_1BPP);
    *DRAW_COLORS = 0x04;
    const char digits[] = {(char)('0' + score / 10 % 10), (char)('0' + score % 10), '\0'};
    text("COINS", 4, 4);
    text(digits, 52, 4);
}
