#include "sprites.h"

#include "wasm4.h"

enum { SHEET_COLUMNS = 4, SHEET_WIDTH = SHEET_COLUMNS * SPRITE_WIDTH };
enum { SHEET_HEIGHT = SPRITE_COUNT / SHEET_COLUMNS * SPRITE_HEIGHT };

/* # is the body, o the face and + a detail. */
static const char art[SHEET_HEIGHT][SHEET_COLUMNS * (SPRITE_WIDTH + 1)] = {
    "...##......##... #..##......##..# ...##......##... ................",
    "...##########... ##.##########.## ...##########... #..............#",
    "...#oooo#oooo... ####oooo#oooo### ...#oooo#oooo... ##...#....#...##",
    "...#oo+o#oo+o... ####oo+o#oo+o### ...#oo+o#oo+o... ###..##..##..###",
    "...#oo+o#oo+o... .###oo+o#oo+o##. ...#oo+o#oo+o... ####.######.####",
    "...##ooo+ooo#... ..###ooo+ooo##.. ..###ooo+ooo##.. ######o##o######",
    "...#####+####... ...#####+####... .#######+######. .#####o##o#####.",
    "...##+####+##... ....########.... ################ .#.##########.#.",
    "...##+####+##... ....########.... ###.########.### ...#..#++#..#...",
    "....########.... .....######..... ##...######...## .......##.......",
    ".....oo..oo..... ......o..o...... #.....o..o.....# ................",
    "................ ................ ................ ................",

    "................ ....o......o.... ....o......o.... ......oooo......",
    "................ #...oo.oo.oo...# ....oo.oo.oo.... ....oooo........",
    ".....#....#..... ##..oooooooo..## ....oooooooo.... ...oooo.........",
    ".....##..##..... ###.oooooooo.### ....oooooooo.... ...ooo..........",
    ".....######..... ################ ....########.... ..oooo..........",
    "...###o##o###... #####++##++##### ..###++##++###.. ..oooo..........",
    ".#####o##o#####. ######+##+###### ######+##+###### ..o#ooo.........",
    "################ .##############. ################ ..ooooo......o..",
    "####..#++#..#### .#.#.#o##o#.#.#. ######o##o###### ...oooooo..ooo..",
    "##.....##.....## ......####...... ###...####...### ...ooo#oooooo...",
    "#..............# ................ ##............## ....oooooooo....",
    "................ ................ #..............# ......oooo......",
};

static uint8_t sheet[SHEET_WIDTH * SHEET_HEIGHT / 4];

void sprites_pack(void)
{
    for (int i = 0; i < SHEET_WIDTH * SHEET_HEIGHT; i++) {
        int column = i % SHEET_WIDTH;
        char mark = art[i / SHEET_WIDTH][column + column / SPRITE_WIDTH];
        int value = mark == '#' ? 1 : mark == 'o' ? 2 : mark == '+' ? 3 : 0;
        sheet[i / 4] = (uint8_t)(sheet[i / 4] << 2 | value);
    }
}

void sprite_draw(sprite_t sprite, int x, int y, uint32_t flips)
{
    blitSub(sheet, x - SPRITE_WIDTH / 2, y - SPRITE_HEIGHT / 2, SPRITE_WIDTH, SPRITE_HEIGHT,
            (int)sprite % SHEET_COLUMNS * SPRITE_WIDTH, (int)sprite / SHEET_COLUMNS * SPRITE_HEIGHT,
            SHEET_WIDTH, BLIT_2BPP | flips);
}
