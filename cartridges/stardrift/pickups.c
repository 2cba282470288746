#include "game.h"

enum { PICKUP_LIFE = 10 * SECOND };

static const float pickup_radius = 0.024f;
static const float nova_radius = 0.3f;

const gift_look_t gift_looks[GIFT_COUNT] = {
    [GIFT_SPREAD] = {"S", "SPREAD", GREEN},
    [GIFT_RAPID] = {"R", "RAPID", GOLD},
    [GIFT_LANCE] = {"L", "LANCE", CYAN},
    [GIFT_NOVA] = {"N", "NOVA", WHITE},
};

void pickups_drop(vec_t place)
{
    for (pickup_t *pickup = game.pickups; pickup < game.pickups + MOST_PICKUPS; pickup++) {
        if (!pickup->life) {
            pickup->body = (body_t){place, random_heading(0.0003f, 0.0008f), pickup_radius};
            pickup->gift = (gift_t)(1 + random_below(GIFT_COUNT - 1));
            pickup->life = PICKUP_LIFE;
            return;
        }
    }
}

/* It strikes the rocks that were there, and not the pieces that they leave. */
static void set_off_nova(vec_t place)
{
    const body_t blast = {.place = place, .radius = nova_radius};
    bool is_caught[MOST_ROCKS];
    for (int i = 0; i < MOST_ROCKS; i++) {
        is_caught[i] = bodies_touch(&blast, &game.rocks[i].body);
    }
    for (int i = 0; i < MOST_ROCKS; i++) {
        if (is_caught[i]) {
            game.rocks[i].armour = 0;
            rock_hit(&game.rocks[i], offset(place, game.rocks[i].body.place), true);
        }
    }
    if (bodies_touch(&blast, &game.saucer.body)) {
        saucer_destroy();
    }
    effects_ring(place, nova_radius, WHITE);
    effects_ring(place, nova_radius * 0.8f, CYAN);
    effects_shake(0.012f);
    game.ship.grace += SECOND;
}

static void collect(pickup_t *pickup)
{
    const pickup_t taken = *pickup;
    pickup->life = 0;
    sound_play(SOUND_PICKUP);
    if (taken.gift == GIFT_NOVA) {
        set_off_nova(taken.body.place);
    } else {
        effects_ring(taken.body.place, 0.06f, gift_looks[taken.gift].colour);
        game.ship.weapon = taken.gift;
        game.ship.weapon_time = WEAPON_TIME;
    }
}

void pickups_update(void)
{
    for (pickup_t *pickup = game.pickups; pickup < game.pickups + MOST_PICKUPS; pickup++) {
        if (pickup->life) {
            pickup->life--;
            body_move(&pickup->body);
            if (bodies_touch(&pickup->body, &game.ship.body)) {
                collect(pickup);
            }
        }
    }
}

void pickups_draw(void)
{
    for (const pickup_t *pickup = game.pickups; pickup < game.pickups + MOST_PICKUPS; pickup++) {
        if (pickup->life) {
            const gift_look_t *look = &gift_looks[pickup->gift];
            bool is_dim = pickup->life < 2 * SECOND && pickup->life & 8;
            draw_text(look->letter, pickup->body.place, 0.018f, CENTRE,
                      faded(look->colour, is_dim ? 0.3f : 1));
            draw_polygon(6, pickup->body.place, pickup_radius, (float)pickup->life * 0.03f);
        }
    }
}
