/* Many cheap calls to the console, with a little work between them. */
#include "kernel.h"

enum { POINTS = 3000000 };

uint32_t kernel(uint32_t seed)
{
    for (int i = 0; i < POINTS; i++) {
        float x = random_unit(&seed);
        set_position(x, 1 - x);
        seed += get_input();
    }
    return seed;
}
