/* A maze whose key is at the far end from its door, and a lamp that lasts for 1,200 steps. */
#include "puzzle.h"

enum { SIDE = 41, LAMP = 1200 };

static bool is_open[SIDE][SIDE];
static uint32_t steps;
uint8_t hero_x = 1;
uint8_t hero_y = 1;
bool has_key;

static void dig(int x, int y)
{
    static const int ways[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    is_open[y][x] = true;
    for (uint32_t first = next_random(), i = 0; i < 4; i++) {
        const int *way = ways[(first + i) % 4];
        int far_x = x + 2 * way[0];
        int far_y = y + 2 * way[1];
        if (far_x > 0 && far_x < SIDE && far_y > 0 && far_y < SIDE && !is_open[far_y][far_x]) {
            is_open[y + way[1]][x + way[0]] = true;
            dig(far_x, far_y);
        }
    }
}

void start(void)
{
    dig(1, 1);
}

void update(void)
{
    distract();
    uint8_t pressed = newly_pressed();
    int x = hero_x + (pressed == BUTTON_RIGHT) - (pressed == BUTTON_LEFT);
    int y = hero_y + (pressed == BUTTON_DOWN) - (pressed == BUTTON_UP);
    if (is_open[y][x] && (x != hero_x || y != hero_y) && steps++ < LAMP * (1u + has_key)) {
        hero_x = (uint8_t)x;
        hero_y = (uint8_t)y;
    }
    has_key |= hero_x == SIDE - 2 && hero_y == SIDE - 2;
    if (has_key && hero_x == 1 && hero_y == 1) {
        __builtin_trap();
    }
    rect(hero_x * 4, hero_y * 4, 4, 4);
}
