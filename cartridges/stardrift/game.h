/* Stardrift: break the rocks, keep the chain going, and outlast the saucers. */
#pragma once

#include "draw.h"
#include "sound.h"
#include "vectron.h"

enum {
    MOST_ROCKS = 96,
    MOST_SHOTS = 48,
    MOST_PICKUPS = 4,
    ROCK_CORNERS = 11,
    FULL_SHIELD = 5 * SECOND / 2,
    WEAPON_TIME = 12 * SECOND,
    CHAIN_TIME = 3 * SECOND / 2,
    HIGH_SCORE_COUNT = 3,
};

typedef enum { PHASE_TITLE, PHASE_PLAYING, PHASE_OVER } phase_t;

typedef enum { GIFT_NONE, GIFT_SPREAD, GIFT_RAPID, GIFT_LANCE, GIFT_NOVA, GIFT_COUNT } gift_t;

typedef struct {
    body_t body; /* has no radius while it is wrecked */
    float angle;
    float turn_rate;
    bool is_thrusting;
    bool is_shielded;
    int shield;
    int grace; /* frames in which a new ship cannot be hurt */
    int reload;
    int wrecked_time;
    gift_t weapon;
    int weapon_time;
} ship_t;

typedef enum { ROCK_SMALL, ROCK_MEDIUM, ROCK_LARGE } rock_size_t;
typedef enum { ROCK_STONE, ROCK_IRON, ROCK_SEEKER } rock_kind_t;

typedef struct {
    body_t body;
    rock_size_t size;
    rock_kind_t kind;
    int armour;
    int flash;
    float angle;
    float spin;
    vec_t outline[ROCK_CORNERS];
} rock_t;

typedef struct {
    body_t body;
    int life;
    bool is_hostile;
    bool pierces;
    bool has_hit;
} shot_t;

typedef struct {
    body_t body;
    bool is_hunter; /* small, and it aims */
    int age;
    int wait; /* until the next one comes */
} saucer_t;

typedef struct {
    body_t body;
    gift_t gift;
    int life;
} pickup_t;

typedef struct {
    int wave;
    int wave_pause;
    int beat_wait;
    bool is_high_beat;
    int spare_ships;
    int ships_won;
    int score;
    int chain; /* kills in quick succession */
    int chain_time;
    int longest_chain;
    int shots_fired;
    int shots_landed;
    ship_t ship;
    saucer_t saucer;
    rock_t rocks[MOST_ROCKS];
    shot_t shots[MOST_SHOTS];
    pickup_t pickups[MOST_PICKUPS];
} game_t;

extern game_t game;
extern int frame;

extern const vec_t ship_outline[5];
void ship_launch(void);
void ship_update(uint32_t buttons);
/* True if it is protected; otherwise the blow wrecks it. */
bool ship_withstands_blow(void);
void ship_draw(void);

void rocks_start_wave(void);
int rocks_count(void);
void rocks_update(void);
void rock_hit(rock_t *rock, vec_t direction, bool earns_points);
void rocks_draw(void);

void shots_fire(vec_t place, vec_t velocity, bool is_hostile, bool pierces);
void shots_update(void);
void shots_draw(void);

void saucer_update(void);
void saucer_destroy(void);
void saucer_draw(void);

typedef struct {
    const char *letter;
    const char *name;
    uint32_t colour;
} gift_look_t;

extern const gift_look_t gift_looks[GIFT_COUNT];
void pickups_drop(vec_t place);
void pickups_update(void);
void pickups_draw(void);

extern int high_scores[HIGH_SCORE_COUNT];
int score_multiplier(void);
void score_kill(int points, vec_t place);
void score_add(int points);
void score_update(void);
void score_enter_high_scores(void);

void effects_burst(const body_t *source, int count, float speed, uint32_t colour);
void effects_spark(vec_t place, vec_t velocity, int life, uint32_t colour);
void effects_ring(vec_t place, float radius, uint32_t colour);
void effects_say(label_t message, vec_t place, uint32_t colour);
void effects_shake(float strength);
/* How far the field is jolted on this frame. */
vec_t effects_jolt(void);
void effects_update(void);
void effects_draw_stars(void);
void effects_draw(void);

void screens_draw_title(void);
void screens_draw_instruments(void);
void screens_draw_game_over(bool can_restart);
