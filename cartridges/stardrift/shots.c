#include "game.h"

enum { SHOT_LIFE = 44, HOSTILE_SHOT_LIFE = 110 };

static const float shot_radius = 0.005f;

void shots_fire(vec_t place, vec_t velocity, bool is_hostile, bool pierces)
{
    for (shot_t *shot = game.shots; shot < game.shots + MOST_SHOTS; shot++) {
        if (!shot->life) {
            *shot = (shot_t){.body = {place, velocity, shot_radius},
                             .life = is_hostile ? HOSTILE_SHOT_LIFE : SHOT_LIFE,
                             .is_hostile = is_hostile,
                             .pierces = pierces};
            game.shots_fired += !is_hostile;
            return;
        }
    }
}

/* Returns whether it hit something. */
static bool strike(const shot_t *shot)
{
    for (rock_t *rock = game.rocks; rock < game.rocks + MOST_ROCKS; rock++) {
        if (bodies_touch(&shot->body, &rock->body)) {
            rock_hit(rock, shot->body.velocity, !shot->is_hostile);
            return true;
        }
    }
    if (!bodies_touch(&shot->body, shot->is_hostile ? &game.ship.body : &game.saucer.body)) {
        return false;
    }
    if (!shot->is_hostile) {
        saucer_destroy();
    } else if (ship_withstands_blow()) {
        sound_play(SOUND_CLANG);
    }
    return true;
}

void shots_update(void)
{
    for (shot_t *shot = game.shots; shot < game.shots + MOST_SHOTS; shot++) {
        if (!shot->life) {
            continue;
        }
        shot->life--;
        body_move(&shot->body);
        if (strike(shot)) {
            game.shots_landed += !shot->is_hostile && !shot->has_hit;
            shot->has_hit = true;
            shot->life = shot->pierces ? shot->life : 0;
        }
    }
}

void shots_draw(void)
{
    for (const shot_t *shot = game.shots; shot < game.shots + MOST_SHOTS; shot++) {
        if (!shot->life) {
            continue;
        }
        vec_t place = shot->body.place;
        if (shot->is_hostile) {
            setColor(RED);
            draw_polygon(4, place, 0.007f, (float)shot->life * 0.3f);
            continue;
        }
        float tail = (float)least(SHOT_LIFE - shot->life, shot->pierces ? 4 : 1);
        setColor(shot->pierces ? gift_looks[GIFT_LANCE].colour : GOLD);
        draw_line(place, plus(place, times(shot->body.velocity, -tail)));
    }
}
