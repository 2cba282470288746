#include "game.h"

enum { CROSSING_TIME = 15 * SECOND / 2, RAIDER_POINTS = 200, HUNTER_POINTS = 1000 };

static const float shot_speed = 0.0058f;

static void arrive(saucer_t *saucer)
{
    bool is_hunter = random_below(8) < game.wave - 2;
    float direction = random_below(2) ? 1 : -1;
    /* It comes in far from the ship's row, so that it cannot land on it. */
    float row = game.ship.body.place.y + random_between(0.25f, 0.75f);
    *saucer =
        (saucer_t){.body = {{0, row}, {direction / CROSSING_TIME, 0}, is_hunter ? 0.02f : 0.032f},
                   .is_hunter = is_hunter};
    body_move(&saucer->body);
    effects_ring(saucer->body.place, 0.08f, RED);
}

static void shoot(const saucer_t *saucer)
{
    vec_t aim = offset(saucer->body.place, game.ship.body.place);
    float wildness = saucer->is_hunter ? 0.2f : 0.9f;
    aim = plus(with_length(aim, 1), random_heading(0, wildness));
    shots_fire(saucer->body.place, with_length(aim, shot_speed), true, false);
    sound_play(SOUND_SAUCER_SHOT);
}

static void fly(saucer_t *saucer)
{
    saucer->age++;
    if (saucer->age % SECOND == 0) {
        saucer->body.velocity.y = (float)(random_below(3) - 1) * 0.0016f;
    }
    if (saucer->age % (saucer->is_hunter ? 55 : 75) == 0 && !game.ship.wrecked_time) {
        shoot(saucer);
    }
    if (saucer->age % 24 == 1) {
        sound_play(SOUND_SAUCER);
    }
    body_move(&saucer->body);
    if (saucer->age == CROSSING_TIME) {
        effects_ring(saucer->body.place, 0.08f, RED);
        *saucer = (saucer_t){0};
    }
}

void saucer_update(void)
{
    saucer_t *saucer = &game.saucer;
    if (saucer->body.radius > 0) {
        fly(saucer);
    } else if (!saucer->wait) {
        saucer->wait = (16 - least(game.wave, 10)) * SECOND + random_below(6 * SECOND);
    } else if (!game.wave_pause && !--saucer->wait) {
        arrive(saucer);
    }
}

void saucer_destroy(void)
{
    saucer_t *saucer = &game.saucer;
    effects_burst(&saucer->body, 36, 0.007f, RED);
    effects_ring(saucer->body.place, 0.12f, RED);
    effects_shake(0.008f);
    sound_play(SOUND_LARGE_ROCK);
    score_kill(saucer->is_hunter ? HUNTER_POINTS : RAIDER_POINTS, saucer->body.place);
    pickups_drop(saucer->body.place);
    *saucer = (saucer_t){0};
}

void saucer_draw(void)
{
    static const vec_t hull[] = {{-1.2f, 0.1f}, {1.2f, 0.1f},   {0.55f, 0.55f}, {-0.55f, 0.55f},
                                 {-1.2f, 0.1f}, {-0.5f, -0.3f}, {0.5f, -0.3f},  {1.2f, 0.1f}};
    static const vec_t dome[] = {
        {-0.45f, -0.3f}, {-0.25f, -0.72f}, {0.25f, -0.72f}, {0.45f, -0.3f}};
    const saucer_t *saucer = &game.saucer;
    if (saucer->body.radius == 0) {
        return;
    }
    vec_t place = plus(saucer->body.place, effects_jolt());
    float tilt = 0.15f * sine((float)saucer->age * 0.1f);
    setColor(saucer->age & 8 ? WHITE : GOLD);
    draw_outline(dome, COUNT_OF(dome), place, saucer->body.radius, tilt);
    setColor(RED);
    draw_outline(hull, COUNT_OF(hull), place, saucer->body.radius, tilt);
}
