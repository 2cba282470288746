/* Ovals. WASM-4 defines them by a walk from the middle rows outward, one pixel at a time, that
 * keeps two columns `across` apart and two rows `down` apart. Here the walk takes a pair of rows at
 * a time and finds its columns by bisection, so that it can also start at the edge of the screen.
 */
#include "consoles/wasm4/pixels.h"

typedef unsigned __int128 wide_t;

typedef struct {
    uint64_t a_squared; /* of the width less one */
    uint64_t b_squared; /* of the height less one */
    wide_t limit;
    int64_t column_sum; /* left + right, which the walk never changes */
    int64_t row_sum;
    int64_t across;
    int64_t down;
    pen_t fill;
    uint64_t outline;
} oval_t;

static uint64_t square(int64_t value)
{
    return (uint64_t)(value * value);
}

static wide_t weigh(const oval_t *oval, uint64_t across_term, uint64_t down_term)
{
    return (wide_t)oval->b_squared * across_term + (wide_t)oval->a_squared * down_term;
}

/* The walk's two decisions. Each holds for every `across` from 2 up to some limit. */
typedef bool decision_t(const oval_t *oval, int64_t across);

static bool moves_to_next_rows(const oval_t *oval, int64_t across)
{
    return weigh(oval, square(across - 2), square(oval->down + 1) + 1) <= oval->limit;
}

static bool keeps_columns(const oval_t *oval, int64_t across)
{
    return weigh(oval, square(across - 1) + 1, square(oval->down + 2)) < oval->limit;
}

/* Narrows by as little as makes the decision hold, or else until the columns meet. */
ALWAYS_INLINE int64_t narrow_until(const oval_t *oval, decision_t *holds)
{
    enum { USUAL_STEPS = 4 }; /* all but the flattest parts need fewer */
    int64_t fewest = 0;
    int64_t most = oval->across / 2;
    while (fewest < most) {
        int64_t steps = fewest < USUAL_STEPS ? fewest : (fewest + most) / 2;
        if (holds(oval, oval->across - 2 * steps)) {
            most = steps;
        } else {
            fewest = steps + 1;
        }
    }
    return oval->across - 2 * fewest;
}

ALWAYS_INLINE void paint_in_both(uint8_t *const rows[2], int64_t x, int64_t length, uint64_t colour)
{
    span_t columns = visible_span(x, length);
    if (span_is_empty(columns)) {
        return;
    }
    size_t last = (size_t)columns.end - 1;
    size_t word = (size_t)columns.first / PIXELS_PER_WORD;
    uint64_t mask = UINT64_MAX << (size_t)columns.first % PIXELS_PER_WORD * 2;
    for (; word < last / PIXELS_PER_WORD; word++, mask = UINT64_MAX) {
        paint_word(rows[0] + word * 8, mask, colour);
        paint_word(rows[1] + word * 8, mask, colour);
    }
    mask &= UINT64_MAX >> (62 - last % PIXELS_PER_WORD * 2);
    paint_word(rows[0] + word * 8, mask, colour);
    paint_word(rows[1] + word * 8, mask, colour);
}

/* The outline runs from columns `outer` apart to columns `inner` apart. The two rows are alike, so
 * if one is off the screen, the other is painted twice. */
static void paint_oval_rows(uint8_t *memory, const oval_t *oval, int64_t outer, int64_t inner)
{
    int64_t upper = (oval->row_sum - oval->down) / 2;
    int64_t lower = (oval->row_sum + oval->down) / 2;
    if (!is_on_screen(upper) && !is_on_screen(lower)) {
        return;
    }
    uint8_t *rows[] = {screen_row(memory, is_on_screen(upper) ? upper : lower),
                       screen_row(memory, is_on_screen(lower) ? lower : upper)};
    int64_t thickness = (outer - inner) / 2 + 1;
    int64_t left = (oval->column_sum - outer) / 2;
    int64_t right = (oval->column_sum + inner) / 2;
    paint_in_both(rows, left, thickness, oval->outline);
    paint_in_both(rows, right, thickness, oval->outline);
    if (oval->fill.opaque) {
        paint_in_both(rows, left + thickness, inner - 1, oval->fill.colour);
    }
}

static void walk_rows(uint8_t *memory, oval_t *oval)
{
    int64_t inner = narrow_until(oval, moves_to_next_rows);
    paint_oval_rows(memory, oval, oval->across, inner);
    bool moves = moves_to_next_rows(oval, inner);
    oval->across = moves && keeps_columns(oval, inner) ? inner : inner - 2;
    oval->down += moves ? 2 : 0;
}

/* Rejoins the walk a few rows before `down`: the columns that it would keep there are exact on the
 * steep part of the curve, and on the rest become so after one pair of rows. */
static void skip_toward(oval_t *oval, int64_t down)
{
    enum { LEAD_IN = 8 };
    if (oval->across >= 0 && down - LEAD_IN > oval->down) {
        oval->down = down - LEAD_IN;
        oval->across = narrow_until(oval, keeps_columns);
        oval->down += 2;
    }
}

void wasm4_oval(uint8_t *memory, int32_t x, int32_t y, int32_t width, int32_t height)
{
    if (draw_colour(memory, 1) == 15) {
        return;
    }
    int64_t a = (int64_t)width - 1;
    int64_t b = (int64_t)height - 1;
    oval_t oval = {
        .a_squared = square(a),
        .b_squared = square(b),
        .limit = (wide_t)square(a) * (square(b) + (b % 2 < 0 ? 2 : 0)),
        .column_sum = 2 * (int64_t)x + a,
        .row_sum = 2 * ((int64_t)y + (height >> 1)) - b % 2,
        .across = a,
        .down = b % 2,
        .fill = pen_in_slot(memory, 0),
        .outline = pen_in_slot(memory, 1).colour,
    };
    /* The least and greatest `down` at which either row is on the screen. */
    int64_t below_screen = oval.row_sum - 2 * (int64_t)(WASM4_SCREEN_SIZE - 1);
    int64_t first_seen = greatest(-oval.row_sum, below_screen);
    int64_t last_seen = greatest(oval.row_sum, -below_screen);

    walk_rows(memory, &oval);
    skip_toward(&oval, first_seen);
    while (oval.across >= 0 && oval.down <= greatest(last_seen, 1)) {
        walk_rows(memory, &oval);
    }
    /* The columns of a thin oval meet early, and leave its tips to be finished. */
    oval.down = greatest(oval.down, first_seen);
    for (; oval.down < height && oval.down <= last_seen; oval.down += 2) {
        paint_oval_rows(memory, &oval, oval.across + 2, oval.across + 2);
    }
}
