#include "game.h"

enum {
    GRACE_TIME = 5 * SECOND / 2,
    RELOAD_TIME = 12,
    RAPID_RELOAD_TIME = 5,
    SHIELD_TO_RAISE = 20,
    SHIELD_PER_BOUNCE = 20
};

static const float hull_radius = 0.014f;
static const float shield_radius = 0.036f;
static const float drawn_size = 0.026f;
static const float thrust = 0.00021f;
static const float drag = 0.984f;
static const float fastest_turn = 0.085f;
static const float shot_speed = 0.0135f;
static const float spread_angle = 0.2f;

const vec_t ship_outline[] = {
    {1, 0}, {-0.8f, 0.66f}, {-0.5f, 0.3f}, {-0.5f, -0.3f}, {-0.8f, -0.66f}};

void ship_launch(void)
{
    game.ship = (ship_t){.body = {.place = {0.5f, 0.5f}, .radius = hull_radius},
                         .angle = TURN / 4,
                         .shield = FULL_SHIELD,
                         .grace = GRACE_TIME};
    effects_ring(game.ship.body.place, 0.09f, CYAN);
}

/* A turn builds up over a few frames, so that a tap gives fine aim. */
static void steer(ship_t *ship, uint32_t buttons)
{
    float direction = (float)(!!(buttons & BUTTON_LEFT) - !!(buttons & BUTTON_RIGHT));
    ship->turn_rate += (direction * fastest_turn - ship->turn_rate) * (direction == 0 ? 1 : 0.3f);
    ship->angle += ship->turn_rate;
    ship->is_thrusting = buttons & BUTTON_UP;
    if (ship->is_thrusting) {
        ship->body.velocity = plus(ship->body.velocity, heading(ship->angle, thrust));
        vec_t exhaust = heading(ship->angle + random_between(-0.35f, 0.35f), -0.005f);
        effects_spark(plus(ship->body.place, heading(ship->angle, -drawn_size)),
                      plus(ship->body.velocity, exhaust), 16, ORANGE);
    }
    ship->body.velocity = times(ship->body.velocity, drag);
    body_move(&ship->body);
}

static void work_shield(ship_t *ship, bool is_wanted)
{
    ship->is_shielded = is_wanted && ship->shield >= (ship->is_shielded ? 1 : SHIELD_TO_RAISE);
    if (ship->is_shielded) {
        ship->shield--;
    } else if (!is_wanted && frame % 15 == 0) {
        ship->shield = least(ship->shield + 1, FULL_SHIELD);
    }
    ship->body.radius = ship->is_shielded ? shield_radius : hull_radius;
}

static void fire(ship_t *ship)
{
    vec_t nose = plus(ship->body.place, heading(ship->angle, drawn_size * 0.7f));
    int side_shots = ship->weapon == GIFT_SPREAD;
    for (int i = -side_shots; i <= side_shots; i++) {
        vec_t velocity = heading(ship->angle + (float)i * spread_angle, shot_speed);
        shots_fire(nose, plus(velocity, times(ship->body.velocity, 0.5f)), false,
                   ship->weapon == GIFT_LANCE);
    }
    ship->reload = ship->weapon == GIFT_RAPID ? RAPID_RELOAD_TIME : RELOAD_TIME;
    sound_play(SOUND_SHOT);
}

static void bounce_off(ship_t *ship, rock_t *rock)
{
    vec_t away = with_length(offset(rock->body.place, ship->body.place), 1);
    float closing = dot(rock->body.velocity, away) - dot(ship->body.velocity, away);
    if (closing > 0) {
        ship->body.velocity = plus(ship->body.velocity, times(away, closing * 1.4f + 0.001f));
        ship->shield -= least(ship->shield, SHIELD_PER_BOUNCE);
        rock_hit(rock, times(away, -1), true);
    }
}

static void collide(ship_t *ship)
{
    for (rock_t *rock = game.rocks; rock < game.rocks + MOST_ROCKS; rock++) {
        if (!bodies_touch(&ship->body, &rock->body)) {
            continue;
        }
        if (ship->is_shielded) {
            bounce_off(ship, rock);
            return;
        }
        if (!ship_withstands_blow()) {
            rock_hit(rock, ship->body.velocity, false);
        }
    }
    if (bodies_touch(&ship->body, &game.saucer.body)) {
        saucer_destroy();
        ship_withstands_blow();
    }
}

void ship_update(uint32_t buttons)
{
    ship_t *ship = &game.ship;
    if (ship->wrecked_time) {
        ship->wrecked_time++;
        return;
    }
    ship->grace = count_down(ship->grace);
    ship->reload = count_down(ship->reload);
    ship->weapon_time = count_down(ship->weapon_time);
    ship->weapon = ship->weapon_time ? ship->weapon : GIFT_NONE;
    steer(ship, buttons);
    work_shield(ship, buttons & (BUTTON_B | BUTTON_DOWN));
    if (buttons & BUTTON_A && !ship->reload && !ship->is_shielded) {
        fire(ship);
    }
    collide(ship);
}

bool ship_withstands_blow(void)
{
    ship_t *ship = &game.ship;
    if (ship->is_shielded || ship->grace) {
        return true;
    }
    effects_burst(&ship->body, 30, 0.007f, CYAN);
    effects_burst(&ship->body, 20, 0.004f, ORANGE);
    effects_ring(ship->body.place, 0.2f, WHITE);
    effects_shake(0.016f);
    sound_play(SOUND_WRECK);
    ship->body.radius = 0;
    ship->wrecked_time = 1;
    ship->weapon_time = game.chain_time = 0;
    return false;
}

void ship_draw(void)
{
    static const vec_t flame[] = {{-0.55f, 0.24f}, {-1.35f, 0}, {-0.55f, -0.24f}};
    const ship_t *ship = &game.ship;
    if (ship->wrecked_time) {
        return;
    }
    vec_t place = plus(ship->body.place, effects_jolt());
    if (ship->is_thrusting) {
        setColor(GOLD);
        draw_outline(flame, COUNT_OF(flame), place, drawn_size * (frame & 2 ? 1 : 1.15f),
                     ship->angle);
    }
    setColor(faded(WHITE, ship->grace & 8 ? 0.35f : 1));
    draw_outline(ship_outline, COUNT_OF(ship_outline), place, drawn_size, ship->angle);
    if (ship->is_shielded) {
        setColor(ship->shield < SECOND / 2 && frame & 4 ? RED : CYAN);
        draw_polygon(8, place, shield_radius, (float)frame * 0.1f);
        draw_polygon(8, place, shield_radius, (float)frame * -0.1f);
    }
}
