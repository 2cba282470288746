#include "grid.h"

enum { WIDTH = 40, HEIGHT = 20, CELLS = WIDTH * HEIGHT };

/* The console shows these after every frame. Colours are 0xRRGGBB00. */
CARTC_EXPORT_VARIABLE int32_t width = WIDTH;
CARTC_EXPORT_VARIABLE int32_t height = HEIGHT;
CARTC_EXPORT_VARIABLE uint8_t chars[CELLS];
CARTC_EXPORT_VARIABLE uint32_t fg[CELLS];
CARTC_EXPORT_VARIABLE uint32_t bg[CELLS];

static int hero_x = 17, hero_y = 10;
static int coin_x = 22, coin_y = 10;
static int score;

static void put(int x, int y, int character, uint32_t color)
{
    chars[y * WIDTH + x] = (uint8_t)character;
    fg[y * WIDTH + x] = color;
    bg[y * WIDTH + x] = 0x10101800;
}

static bool is_wall(int x, int y)
{
    return x == 0 || y == 0 || x == WIDTH - 1 || y == HEIGHT - 1;
}

static void draw(void)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            put(x, y, is_wall(x, y) ? '#' : '.', is_wall(x, y) ? 0x9090a000 : 0x40405000);
        }
    }
    put(coin_x, coin_y, '$', 0xffd04000);
    put(hero_x, hero_y, '@', 0xffffff00);
    put(2, 0, '0' + score / 10 % 10, 0xffd04000);
    put(3, 0, '0' + score % 10, 0xffd04000);
}

/* The size is only a suggestion; this game keeps its own. */
void initialise(int32_t columns, int32_t rows, int32_t statusRows)
{
    (void)columns, (void)rows, (void)statusRows;
    draw();
}

/* Runs for each key that is pressed. */
void input(int32_t key, int32_t modifiers)
{
    (void)modifiers;
    int x = hero_x + (key == KEY_RIGHT) - (key == KEY_LEFT);
    int y = hero_y + (key == KEY_DOWN) - (key == KEY_UP);
    if (!is_wall(x, y)) {
        hero_x = x;
        hero_y = y;
    }
    if (hero_x == coin_x && hero_y == coin_y) {
        score++;
        coin_x = rng(1, WIDTH - 2);
        coin_y = rng(1, HEIGHT - 2);
    }
    draw();
}
