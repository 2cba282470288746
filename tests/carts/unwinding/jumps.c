/* Draws a line only if longjmp has come back to setjmp. */
#include "setjmp.h"
#include "vectron.h"

void say(int number);

static jmp_buf place;

__attribute__((noinline)) static void fail(void)
{
    longjmp(place, 7);
}

__attribute__((export_name("update"))) void update(void)
{
    int given = setjmp(place);
    say(given);
    if (!given) {
        fail();
    } else {
        drawLineTo(1, 1);
    }
}
