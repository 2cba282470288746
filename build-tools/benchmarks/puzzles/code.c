/* A code of 40 presses, read from a table. A wrong press starts it again. */
#include "puzzle.h"

static const uint8_t buttons[] = {BUTTON_UP,    BUTTON_DOWN, BUTTON_LEFT,
                                  BUTTON_RIGHT, BUTTON_1,    BUTTON_2};
static const char code[] = "0011232354120534410253320145503214410523";
static uint32_t entered;

void update(void)
{
    distract();
    uint8_t pressed = newly_pressed();
    if (pressed) {
        entered = pressed == buttons[code[entered] - '0'] ? entered + 1 : 0;
    }
    if (!code[entered]) {
        __builtin_trap();
    }
}
