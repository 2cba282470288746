#include "game.h"

enum { FIRST_IRON_WAVE = 2, FIRST_SEEKER_WAVE = 3, MOST_LARGE_ROCKS = 10, DROP_ODDS = 11 };

static const struct {
    float radius;
    float speed;
    int points;
    sound_t sound;
} sizes[] = {
    [ROCK_SMALL] = {0.018f, 0.0028f, 100, SOUND_SMALL_ROCK},
    [ROCK_MEDIUM] = {0.037f, 0.0019f, 50, SOUND_MEDIUM_ROCK},
    [ROCK_LARGE] = {0.068f, 0.0011f, 20, SOUND_LARGE_ROCK},
};

static uint32_t colour_of(const rock_t *rock)
{
    static const uint32_t stone_colours[] = {0x4AB8FFFF, 0x52F0B4FF, 0x7FA2FFFF, 0xB690FFFF};
    return rock->kind == ROCK_IRON     ? ORANGE
           : rock->kind == ROCK_SEEKER ? PINK
                                       : stone_colours[(game.wave - 1) % COUNT_OF(stone_colours)];
}

static float speed_of(rock_size_t size)
{
    return sizes[size].speed * (0.94f + 0.06f * (float)least(game.wave, 20));
}

/* A seeker is a regular spiky star, and the others are lumps. */
static void carve(rock_t *rock)
{
    for (int i = 0; i < ROCK_CORNERS; i++) {
        if (rock->kind == ROCK_SEEKER) {
            rock->outline[i] = heading(TURN * (float)(i * 4) / ROCK_CORNERS, 1.1f);
            continue;
        }
        float angle = TURN * ((float)i + random_between(-0.25f, 0.25f)) / ROCK_CORNERS;
        bool is_dented = random_below(4) == 0;
        rock->outline[i] = heading(angle, is_dented ? 0.72f : random_between(0.95f, 1.14f));
    }
}

static void add_rock(rock_size_t size, rock_kind_t kind, vec_t place, vec_t direction)
{
    for (rock_t *rock = game.rocks; rock < game.rocks + MOST_ROCKS; rock++) {
        if (rock->body.radius == 0) {
            vec_t velocity = with_length(direction, speed_of(size) * random_between(0.65f, 1.3f));
            *rock = (rock_t){.body = {place, velocity, sizes[size].radius},
                             .size = size,
                             .kind = kind,
                             .armour = kind == ROCK_IRON ? (int)size + 1 : 0};
            rock->spin = random_between(-0.03f, 0.03f) / (float)(size + 1);
            carve(rock);
            return;
        }
    }
}

static void add_far_from_ship(rock_size_t size, rock_kind_t kind)
{
    vec_t place = plus(game.ship.body.place, random_heading(0.33f, 0.5f));
    add_rock(size, kind, place, random_heading(1, 1));
}

void rocks_start_wave(void)
{
    int count = least(3 + (game.wave + 1) / 2, MOST_LARGE_ROCKS);
    for (int i = 0; i < count; i++) {
        add_far_from_ship(ROCK_LARGE, i < game.wave / FIRST_IRON_WAVE ? ROCK_IRON : ROCK_STONE);
    }
    for (int i = 0; i < least(game.wave / FIRST_SEEKER_WAVE, 6); i++) {
        add_far_from_ship(ROCK_MEDIUM, ROCK_SEEKER);
    }
}

int rocks_count(void)
{
    int count = 0;
    for (int i = 0; i < MOST_ROCKS; i++) {
        count += game.rocks[i].body.radius > 0;
    }
    return count;
}

static void seek_ship(rock_t *rock)
{
    vec_t wanted = with_length(offset(rock->body.place, game.ship.body.place),
                               speed_of(rock->size) * (game.ship.grace ? -1.0f : 1.0f));
    rock->body.velocity = plus(times(rock->body.velocity, 0.985f), times(wanted, 0.015f));
}

void rocks_update(void)
{
    for (rock_t *rock = game.rocks; rock < game.rocks + MOST_ROCKS; rock++) {
        if (rock->body.radius == 0) {
            continue;
        }
        if (rock->kind == ROCK_SEEKER && game.ship.body.radius > 0) {
            seek_ship(rock);
        }
        body_move(&rock->body);
        rock->angle += rock->spin;
        rock->flash = count_down(rock->flash);
    }
}

/* The pieces fly off to either side of the blow. */
static void split(const rock_t *rock, vec_t direction)
{
    static const float sides[] = {1, -1, 0};
    int count = rock->kind == ROCK_SEEKER ? 3 : 2;
    vec_t along = with_length(direction, 1);
    for (int i = 0; i < count; i++) {
        vec_t sideways = times((vec_t){along.y, -along.x}, sides[i]);
        vec_t away = plus(plus(sideways, times(along, 0.5f)), random_heading(0, 0.7f));
        vec_t place = plus(rock->body.place, with_length(away, rock->body.radius / 2));
        bool is_plain = rock->kind == ROCK_IRON && rock->size == ROCK_MEDIUM;
        add_rock(rock->size - 1, is_plain ? ROCK_STONE : rock->kind, place, away);
    }
}

void rock_hit(rock_t *rock, vec_t direction, bool earns_points)
{
    if (rock->armour) {
        rock->armour--;
        rock->flash = 5;
        game.chain_time = earns_points && game.chain_time ? CHAIN_TIME : game.chain_time;
        effects_burst(&rock->body, 4, 0.004f, WHITE);
        sound_play(SOUND_CLANG);
        return;
    }
    const rock_t broken = *rock;
    rock->body.radius = 0;
    effects_burst(&broken.body, 10 + 7 * (int)broken.size, 0.0055f, colour_of(&broken));
    effects_shake(0.002f * (float)broken.size);
    sound_play(sizes[broken.size].sound);
    if (broken.size != ROCK_SMALL) {
        split(&broken, direction);
    }
    if (earns_points) {
        score_kill(sizes[broken.size].points * (broken.kind == ROCK_STONE ? 1 : 2),
                   broken.body.place);
        if (random_below(DROP_ODDS) == 0) {
            pickups_drop(broken.body.place);
        }
    }
}

void rocks_draw(void)
{
    for (const rock_t *rock = game.rocks; rock < game.rocks + MOST_ROCKS; rock++) {
        if (rock->body.radius == 0) {
            continue;
        }
        vec_t place = plus(rock->body.place, effects_jolt());
        for (int layer = 0; layer <= rock->armour; layer++) {
            float part = 1 - 0.22f * (float)layer;
            setColor(faded(rock->flash ? WHITE : colour_of(rock), part * part));
            draw_outline(rock->outline, ROCK_CORNERS, place, rock->body.radius * part, rock->angle);
        }
    }
}
