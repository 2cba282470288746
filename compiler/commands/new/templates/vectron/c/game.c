#include "vectron.h"

/* Positions are whole numbers from 0 to FIELD. */
enum { FIELD = 1024, SPEED = 8, REACH = 48 };

static int ship_x = 512, ship_y = 512;
static int coin_x = 832, coin_y = 512;
static int score;
static uint32_t random_state = 1;

static int random_position(void)
{
    random_state = random_state * 1664525 + 1013904223;
    return 128 + (int)((random_state >> 16) % 768);
}

static int step(int position, bool back, bool forward)
{
    position += (forward - back) * SPEED;
    return position < 0 ? 0 : position > FIELD ? FIELD : position;
}

static bool is_near(int a, int b)
{
    return a - b < REACH && b - a < REACH;
}

static void draw_diamond(int x, int y, float size, uint32_t color)
{
    push();
    scale(size, size);
    translate((float)x / FIELD, (float)y / FIELD);
    setColor(color);
    setPosition(0, -1);
    drawLineTo(1, 0);
    drawLineTo(0, 1);
    drawLineTo(-1, 0);
    drawLineTo(0, -1);
    pop();
}

/* Runs 60 times a second. */
void update(void)
{
    uint32_t held = getInput();
    ship_x = step(ship_x, held & BUTTON_LEFT, held & BUTTON_RIGHT);
    ship_y = step(ship_y, held & BUTTON_UP, held & BUTTON_DOWN);
    if (is_near(ship_x, coin_x) && is_near(ship_y, coin_y)) {
        score++;
        coin_x = random_position();
        coin_y = random_position();
        playTone(880, 80);
    }

    clear(0x000010ff);
    draw_diamond(ship_x, ship_y, 0.04f, 0x40ff80ff);
    draw_diamond(coin_x, coin_y, 0.02f, 0xffd040ff);
    for (int i = 0; i < score; i++) {
        draw_diamond(32 + i % 31 * 32, 32 + i / 31 * 32, 0.01f, 0xffd040ff);
    }
}
