#include "draw.h"
#include "vectron.h"

enum { GLYPH_WIDTH = 4, GLYPH_HEIGHT = 6, ADVANCE = 6 };

/* Each pair of digits is a point, across and then down. A space lifts the beam. */
static const char *const glyphs['Z' + 1] = {
    ['A'] = "0602204246 0444",
    ['B'] = "0333424130000636454433",
    ['C'] = "401001051646",
    ['D'] = "00063645413000",
    ['E'] = "40000646 0333",
    ['F'] = "400006 0333",
    ['G'] = "4010010516464323",
    ['H'] = "0006 4046 0343",
    ['I'] = "0040 2026 0646",
    ['J'] = "4045361605",
    ['K'] = "0006 400346",
    ['L'] = "000646",
    ['M'] = "0600234046",
    ['N'] = "06004640",
    ['O'] = "103041453616050110",
    ['P'] = "06003041423303",
    ['Q'] = "103041442616050110 2446",
    ['R'] = "06003041423303 2346",
    ['S'] = "40100102133344453606",
    ['T'] = "0040 2026",
    ['U'] = "000516364540",
    ['V'] = "002640",
    ['W'] = "0006234640",
    ['X'] = "0046 4006",
    ['Y'] = "002340 2326",
    ['Z'] = "00400646",
    ['0'] = "0040460600",
    ['1'] = "112026 1636",
    ['2'] = "004043030646",
    ['3'] = "00404606 1343",
    ['4'] = "000343 4046",
    ['5'] = "400003434606",
    ['6'] = "400006464303",
    ['7'] = "004016",
    ['8'] = "0040460600 0343",
    ['9'] = "064640000343",
    ['+'] = "0343 2125",
    ['*'] = "0246 4206",
    ['%'] = "4006 0011 3546",
};

label_t label(const char *text, int number)
{
    enum { MOST_DIGITS = 10 };
    label_t result = {0};
    int end = 0;
    while (*text && end < COUNT_OF(result.text) - MOST_DIGITS - 1) {
        result.text[end++] = *text++;
    }
    for (int rest = number / 10; rest; rest /= 10) {
        end++;
    }
    do {
        result.text[end--] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    return result;
}

static void draw_glyph(const char *points, int left)
{
    for (bool is_lifted = true; *points; points += 2) {
        if (*points == ' ') {
            is_lifted = true;
            points++;
        }
        float x = (float)(left + points[0] - '0');
        float y = (float)(points[1] - '0');
        if (is_lifted) {
            setPosition(x, y);
        } else {
            drawLineTo(x, y);
        }
        is_lifted = false;
    }
}

void draw_text(const char *text, vec_t place, float height, alignment_t alignment, uint32_t colour)
{
    int length = 0;
    while (text[length]) {
        length++;
    }
    float unit = height / GLYPH_HEIGHT;
    float width = (float)((length - 1) * ADVANCE + GLYPH_WIDTH) * unit;
    push();
    setTransform(unit, 0, 0, unit, place.x - width * (float)alignment / 2, place.y - height / 2);
    setColor(colour);
    for (int i = 0; i < length; i++) {
        unsigned char letter = (unsigned char)text[i];
        if (letter < COUNT_OF(glyphs) && glyphs[letter]) {
            draw_glyph(glyphs[letter], i * ADVANCE);
        }
    }
    pop();
}
