/* The title, the instruments during play, and the result. */
#include "game.h"

static const float margin = 0.03f;
static const float small_text = 0.018f;
static const float row_height = 0.04f;

static void draw_centred(const char *text, float y, float height, uint32_t colour)
{
    draw_text(text, (vec_t){0.5f, y}, height, CENTRE, colour);
}

static void draw_row(const char *name, const char *value, float y, uint32_t colour)
{
    draw_text(name, (vec_t){0.28f, y}, small_text, LEFT, GREY);
    draw_text(value, (vec_t){0.72f, y}, small_text, RIGHT, colour);
}

static void draw_prompt(const char *text)
{
    draw_centred(text, 0.88f, 0.026f, faded(WHITE, 0.7f + 0.3f * sine((float)frame * 0.1f)));
}

static void draw_high_scores(float y, int own_score)
{
    static const char *const ranks[HIGH_SCORE_COUNT] = {"1ST", "2ND", "3RD"};
    for (int i = 0; i < HIGH_SCORE_COUNT; i++) {
        bool is_own = high_scores[i] == own_score;
        draw_row(is_own ? "YOU" : ranks[i], label("", high_scores[i]).text,
                 y + row_height * (float)i, is_own ? GREEN : GOLD);
    }
}

void screens_draw_title(void)
{
    for (int echo = 3; echo >= 0; echo--) {
        float depth = (float)echo;
        vec_t place =
            plus((vec_t){0.5f, 0.22f}, heading((float)frame * 0.015f - 1, 0.005f * depth));
        draw_text("STARDRIFT", place, 0.095f, CENTRE, echo ? faded(PINK, 0.8f / depth) : CYAN);
    }
    draw_centred("QUICK KILLS MULTIPLY YOUR SCORE", 0.34f, small_text, WHITE);
    draw_row("TURN", "LEFT RIGHT", 0.44f, CYAN);
    draw_row("THRUST", "UP", 0.44f + row_height, CYAN);
    draw_row("FIRE", "J", 0.44f + 2 * row_height, CYAN);
    draw_row("SHIELD", "K OR DOWN", 0.44f + 3 * row_height, CYAN);
    draw_high_scores(0.67f, 0);
    draw_prompt("PRESS FIRE");
}

/* A row of ticks that empties towards `start`. */
static void draw_gauge(vec_t start, float width, int value, int full, uint32_t colour)
{
    enum { TICKS = 18 };
    for (int i = 0; i < TICKS; i++) {
        float x = start.x + width * (float)i / (TICKS - 1);
        setColor(faded(colour, i * full < value * TICKS ? 1 : 0.2f));
        draw_line((vec_t){x, start.y - 0.006f}, (vec_t){x, start.y + 0.006f});
    }
}

void screens_draw_instruments(void)
{
    const ship_t *ship = &game.ship;
    draw_text(label("", game.score).text, (vec_t){margin, 0.046f}, 0.036f, LEFT, WHITE);
    for (int i = 0; i < game.spare_ships; i++) {
        draw_outline(ship_outline, COUNT_OF(ship_outline),
                     (vec_t){margin + 0.01f + 0.03f * (float)i, 0.1f}, 0.016f, TURN / 4);
    }
    draw_text(label("WAVE ", game.wave).text, (vec_t){1 - margin, 0.038f}, small_text, RIGHT, GREY);
    if (score_multiplier() > 1) {
        draw_centred(label("*", score_multiplier()).text, 0.044f, 0.032f, GOLD);
        draw_gauge((vec_t){0.43f, 0.082f}, 0.14f, game.chain_time, CHAIN_TIME, GOLD);
    }
    draw_text("SHIELD", (vec_t){margin, 0.935f}, small_text, LEFT, GREY);
    draw_gauge((vec_t){margin, 1 - margin}, 0.16f, ship->shield, FULL_SHIELD, CYAN);
    if (ship->weapon_time) {
        const gift_look_t *look = &gift_looks[ship->weapon];
        draw_text(look->name, (vec_t){1 - margin, 0.935f}, small_text, RIGHT, look->colour);
        draw_gauge((vec_t){1 - margin, 1 - margin}, -0.16f, ship->weapon_time, WEAPON_TIME,
                   look->colour);
    }
    if (game.wave_pause) {
        draw_centred(label("WAVE ", game.wave).text, 0.32f, 0.06f,
                     faded(CYAN, (float)game.wave_pause / 30));
    }
}

void screens_draw_game_over(bool can_restart)
{
    int accuracy = game.shots_fired ? 100 * game.shots_landed / game.shots_fired : 0;
    draw_centred("GAME OVER", 0.2f, 0.075f, RED);
    draw_centred(label("", game.score).text, 0.33f, 0.055f, WHITE);
    draw_row("WAVE", label("", game.wave).text, 0.46f, CYAN);
    draw_row("LONGEST CHAIN", label("", game.longest_chain).text, 0.46f + row_height, CYAN);
    draw_row("ACCURACY %", label("", accuracy).text, 0.46f + 2 * row_height, CYAN);
    draw_high_scores(0.66f, game.score);
    if (can_restart) {
        draw_prompt("FIRE TO PLAY AGAIN");
    }
}
