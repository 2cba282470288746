#include "world.h"

enum {
    GRAVITY = 9,
    FLAP_LIFT = 190,
    FASTEST_RISE = 330,
    FASTEST_FALL = 400,
    OWL_SPEED = 280,
    STEERING = 10,
    BOUNCE = 300,
    WING_BEAT_FRAMES = 8,
};

/* In pixels. */
enum { BODY_RADIUS = 5, REACH = 9, WINNING_HEIGHT = 2, HIGHEST_BAT = 34, LOWEST_BAT = 118 };

enum { LIVES = 3, SHIELD_FRAMES = 150, DAZE_FRAMES = 50, LONGEST_CHAIN = 5 };
enum { BAT_POINTS = 100, FIREFLY_POINTS = 50, LIFE_POINTS = 500, BONUS_SECONDS = 40 };

static int magnitude(int value)
{
    return value < 0 ? -value : value;
}

static int clamp(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

static int random_below(world_t *world, int count)
{
    world->random = world->random * 1664525u + 1013904223u;
    return (int)(world->random >> 16) % count;
}

static int wrap(int x)
{
    return (x + SKY_WIDTH * PIXEL) % (SKY_WIDTH * PIXEL);
}

/* The shorter way round. */
static int offset_between(int from_x, int to_x)
{
    return wrap(to_x - from_x + SKY_WIDTH * PIXEL / 2) - SKY_WIDTH * PIXEL / 2;
}

static bool is_within_reach(const body_t *body, int x, int y)
{
    return magnitude(offset_between(body->x, x)) < REACH * PIXEL &&
           magnitude(y - body->y) < REACH * PIXEL;
}

static bool is_in_a_branch(const world_t *world, int x, int y)
{
    for (int i = 0; i < MOST_BRANCHES; i++) {
        const branch_t *branch = &nights[world->night].branches[i];
        int middle = branch->x * PIXEL + branch->width * PIXEL / 2;
        if (branch->width && y > (branch->y - BODY_RADIUS) * PIXEL &&
            y < (branch->y + BRANCH_DEPTH + BODY_RADIUS) * PIXEL &&
            magnitude(offset_between(middle, x)) < (branch->width + BODY_RADIUS) * PIXEL / 2) {
            return true;
        }
    }
    return false;
}

static void flap(body_t *body)
{
    body->speed_y -= FLAP_LIFT;
    body->wing_beat = WING_BEAT_FRAMES;
}

/* Returns whether it bounced off the end of a branch. */
static bool move(const world_t *world, body_t *body)
{
    body->wing_beat -= body->wing_beat > 0;
    body->speed_y = clamp(body->speed_y + GRAVITY, -FASTEST_RISE, FASTEST_FALL);
    bool bounces = is_in_a_branch(world, wrap(body->x + body->speed_x), body->y);
    if (bounces) {
        body->speed_x = -body->speed_x;
    } else {
        body->x = wrap(body->x + body->speed_x);
    }
    int y = body->y + body->speed_y;
    bool is_blocked = is_in_a_branch(world, body->x, y) || y < (SKY_TOP + BODY_RADIUS) * PIXEL;
    body->is_perched = is_blocked && body->speed_y > 0;
    if (body->is_perched) {
        body->y = y / PIXEL * PIXEL;
        while (is_in_a_branch(world, body->x, body->y)) {
            body->y -= PIXEL;
        }
        body->speed_y = 0;
    } else if (is_blocked) {
        body->speed_y = -body->speed_y / 2;
    } else {
        body->y = y;
    }
    return bounces;
}

static void place_owl(world_t *world, int player)
{
    const branch_t *home = &nights[world->night].branches[player];
    owl_t *owl = &world->owls[player];
    *owl = (owl_t){.state = OWL_FLYING, .lives = owl->lives, .shield = SHIELD_FRAMES};
    owl->body = (body_t){.x = (home->x + home->width / 2) * PIXEL,
                         .y = (home->y - BODY_RADIUS) * PIXEL,
                         .faces_left = player == 1,
                         .is_perched = true};
}

static void fly_owl(world_t *world, owl_t *owl, order_t order)
{
    body_t *body = &owl->body;
    if (order.steer) {
        body->faces_left = order.steer < 0;
        body->speed_x = clamp(body->speed_x + order.steer * STEERING, -OWL_SPEED, OWL_SPEED);
    } else {
        body->speed_x = body->speed_x * (body->is_perched ? 50 : 63) / 64;
    }
    if (order.flaps) {
        flap(body);
        world->events |= EVENT_FLAP;
    }
    move(world, body);
    owl->shield -= owl->shield > 0;
    owl->chain = body->is_perched ? 0 : owl->chain;
}

static void step_owl(world_t *world, int player, order_t order)
{
    owl_t *owl = &world->owls[player];
    if (owl->state == OWL_FLYING) {
        fly_owl(world, owl, order);
    } else if (owl->state == OWL_FALLING) {
        owl->body.speed_y += GRAVITY;
        owl->body.y += owl->body.speed_y;
    } else {
        return;
    }
    if (owl->body.y > (WATER_LEVEL + BODY_RADIUS) * PIXEL) {
        world->events |= EVENT_SPLASH;
        owl->state = OWL_OUT;
        if (--owl->lives) {
            place_owl(world, player);
        }
    }
}

/* A hunter turns toward an owl and tries to get above it. */
static void choose_goal(world_t *world, bat_t *bat)
{
    const owl_t *prey = &world->owls[random_below(world, OWL_COUNT)];
    if (prey->state != OWL_FLYING) {
        prey = &world->owls[prey == world->owls];
    }
    int goal = (HIGHEST_BAT + random_below(world, LOWEST_BAT - HIGHEST_BAT)) * PIXEL;
    if (bat->kind != BAT_DRIFTER && prey->state == OWL_FLYING) {
        goal = prey->body.y - REACH * PIXEL;
        bat->body.faces_left = offset_between(bat->body.x, prey->body.x) < 0;
    }
    bat->goal_y = clamp(goal, HIGHEST_BAT * PIXEL, LOWEST_BAT * PIXEL);
}

static void step_bat(world_t *world, bat_t *bat)
{
    body_t *body = &bat->body;
    bat->daze -= bat->daze > 0;
    if (!random_below(world, bat->kind == BAT_DRIFTER ? 200 : 80)) {
        choose_goal(world, bat);
    }
    int top_speed = (bat->kind == BAT_HUNTER ? 150 : 90) + 8 * world->night;
    body->speed_x += clamp((body->faces_left ? -top_speed : top_speed) - body->speed_x, -5, 5);
    if (body->y > bat->goal_y && body->speed_y > -top_speed / 4 && !body->wing_beat) {
        flap(body);
    }
    body->speed_y = clamp(body->speed_y, -FASTEST_RISE, top_speed);
    if (move(world, body)) {
        body->faces_left = body->speed_x < 0;
    }
}

static void hit_bat(world_t *world, owl_t *owl, int index)
{
    bat_t *bat = &world->bats[index];
    owl->chain += owl->chain < LONGEST_CHAIN;
    owl->body.speed_y = -BOUNCE;
    world->score += BAT_POINTS * owl->chain;
    world->events |= EVENT_HIT;
    world->fireflies[index] =
        (firefly_t){bat->body.x, bat->body.y, FIREFLY_FRAMES, BAT_POINTS * owl->chain};
    bat->kind = bat->kind == BAT_ELDER ? BAT_HUNTER : BAT_NONE;
    bat->daze = DAZE_FRAMES;
    bat->body.speed_y = BOUNCE;
}

static void push_apart(world_t *world, body_t *one, body_t *other)
{
    int away = offset_between(other->x, one->x) < 0 ? -OWL_SPEED : OWL_SPEED;
    if ((one->speed_x - other->speed_x) * away < 0) {
        world->events |= EVENT_BUMP;
    }
    one->speed_x = away;
    other->speed_x = -away;
}

/* Whoever is higher wins. */
static void meet_bats(world_t *world, owl_t *owl)
{
    for (int i = 0; i < MOST_BATS && owl->state == OWL_FLYING; i++) {
        bat_t *bat = &world->bats[i];
        if (!bat->kind || bat->daze || !is_within_reach(&owl->body, bat->body.x, bat->body.y)) {
            continue;
        }
        int advantage = bat->body.y - owl->body.y;
        if (advantage >= WINNING_HEIGHT * PIXEL) {
            hit_bat(world, owl, i);
        } else if (advantage > -2 * WINNING_HEIGHT * PIXEL) {
            push_apart(world, &owl->body, &bat->body);
        } else if (!owl->shield) {
            owl->state = OWL_FALLING;
            owl->body.speed_y = -BOUNCE;
            world->events |= EVENT_HURT;
        }
    }
}

static void step_firefly(world_t *world, firefly_t *firefly)
{
    firefly->frames_left--;
    firefly->x = wrap(firefly->x + (firefly->frames_left & 32 ? 40 : -40));
    firefly->y -= firefly->y > 2 * SKY_TOP * PIXEL ? 40 : 0;
    for (int player = 0; player < OWL_COUNT; player++) {
        const owl_t *owl = &world->owls[player];
        if (owl->state == OWL_FLYING && firefly->frames_left &&
            firefly->frames_left < FIREFLY_FRAMES - FIREFLY_SHY_FRAMES &&
            is_within_reach(&owl->body, firefly->x, firefly->y)) {
            firefly->frames_left = 0;
            world->score += FIREFLY_POINTS;
            world->events |= EVENT_CATCH;
        }
    }
}

/* Even an owl that was out comes back for a new night. */
static void start_night(world_t *world, int night)
{
    world->night = night;
    world->night_frames = 0;
    world->pause = 0;
    for (int i = 0; i < MOST_BATS; i++) {
        world->fireflies[i].frames_left = 0;
    }
    for (int i = 0; nights[night].bats[i]; i++) {
        char letter = nights[night].bats[i];
        world->bats[i] = (bat_t){.kind = letter == 'd'   ? BAT_DRIFTER
                                         : letter == 'h' ? BAT_HUNTER
                                                         : BAT_ELDER,
                                 .body = {.x = (12 + 47 * i) % SKY_WIDTH * PIXEL,
                                          .y = (HIGHEST_BAT + i % 3 * 6) * PIXEL,
                                          .faces_left = random_below(world, 2)},
                                 .daze = DAZE_FRAMES};
        choose_goal(world, &world->bats[i]);
    }
    for (int player = 0; player < OWL_COUNT; player++) {
        owl_t *owl = &world->owls[player];
        if (owl->state != OWL_ABSENT) {
            owl->lives += !owl->lives;
            place_owl(world, player);
        }
    }
}

static void judge(world_t *world, bool has_bats)
{
    int lives = world->owls[0].lives + world->owls[1].lives;
    if (!lives) {
        world->result = WORLD_LOST;
    } else if (has_bats) {
        world->night_frames++;
    } else if (!world->pause++) {
        world->score += 20 * clamp(BONUS_SECONDS - world->night_frames / 60, 0, BONUS_SECONDS);
        world->events |= EVENT_NIGHT_WON;
    } else if (world->pause > NIGHT_PAUSE && world->night + 1 < NIGHT_COUNT) {
        start_night(world, world->night + 1);
    } else if (world->pause > NIGHT_PAUSE) {
        world->score += LIFE_POINTS * lives;
        world->result = WORLD_WON;
    }
}

void world_start(world_t *world, uint32_t seed)
{
    *world = (world_t){.random = seed};
    start_night(world, 0);
}

void world_join(world_t *world, int player)
{
    if (world->owls[player].state == OWL_ABSENT) {
        world->owls[player].lives = LIVES;
        place_owl(world, player);
    }
}

void world_step(world_t *world, const order_t *orders)
{
    world->events = 0;
    bool has_bats = false;
    for (int i = 0; i < MOST_BATS; i++) {
        if (world->bats[i].kind) {
            step_bat(world, &world->bats[i]);
            has_bats = true;
        }
        if (world->fireflies[i].frames_left) {
            step_firefly(world, &world->fireflies[i]);
        }
    }
    for (int player = 0; player < OWL_COUNT; player++) {
        step_owl(world, player, orders[player]);
        meet_bats(world, &world->owls[player]);
    }
    owl_t *owls = world->owls;
    if (owls[0].state == OWL_FLYING && owls[1].state == OWL_FLYING &&
        is_within_reach(&owls[0].body, owls[1].body.x, owls[1].body.y)) {
        push_apart(world, &owls[0].body, &owls[1].body);
    }
    judge(world, has_bats);
}
