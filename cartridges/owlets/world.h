/* The rules of Owlets. Nothing here draws or makes a sound. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Positions and speeds are in these parts of a pixel. */
enum { PIXEL = 256 };
/* In pixels. The sky wraps from side to side. */
enum { SKY_WIDTH = 160, SKY_TOP = 10, WATER_LEVEL = 150, BRANCH_DEPTH = 4 };
enum { OWL_COUNT = 2, MOST_BATS = 8, MOST_BRANCHES = 5, NIGHT_COUNT = 6, NIGHT_PAUSE = 100 };

typedef struct {
    int x; /* of the centre */
    int y;
    int speed_x;
    int speed_y;
    int wing_beat; /* frames until the wings are up again */
    bool faces_left;
    bool is_perched;
} body_t;

typedef enum { OWL_ABSENT, OWL_FLYING, OWL_FALLING, OWL_OUT } owl_state_t;

typedef struct {
    owl_state_t state;
    body_t body;
    int lives;
    int shield; /* frames */
    int chain;  /* bats hit since it last perched */
} owl_t;

/* A hit turns an elder into a hunter, and finishes the others. */
typedef enum { BAT_NONE, BAT_DRIFTER, BAT_HUNTER, BAT_ELDER } bat_kind_t;

typedef struct {
    bat_kind_t kind;
    body_t body;
    int daze; /* frames in which it neither hurts nor can be hurt */
    int goal_y;
} bat_t;

/* What a bat lets go of. It rises, showing the points won, and can be caught for more. */
typedef struct {
    int x;
    int y;
    int frames_left;
    int points;
} firefly_t;

enum { FIREFLY_FRAMES = 300, FIREFLY_SHY_FRAMES = 40 };

/* In pixels. */
typedef struct {
    int x;
    int y;
    int width;
} branch_t;

typedef struct {
    branch_t branches[MOST_BRANCHES]; /* the owls start on the first two */
    const char *bats;                 /* d, h or e for each */
} night_t;

extern const night_t nights[NIGHT_COUNT];

typedef enum {
    EVENT_FLAP = 1,
    EVENT_BUMP = 2,
    EVENT_HIT = 4,
    EVENT_CATCH = 8,
    EVENT_HURT = 16,
    EVENT_SPLASH = 32,
    EVENT_NIGHT_WON = 64,
} event_t;

typedef enum { WORLD_PLAYING, WORLD_WON, WORLD_LOST } result_t;

typedef struct {
    owl_t owls[OWL_COUNT];
    bat_t bats[MOST_BATS];
    firefly_t fireflies[MOST_BATS];
    int night;
    int night_frames;
    int pause; /* frames from the last bat's fall to the next night */
    int score;
    uint32_t random;
    unsigned events; /* of the latest step */
    result_t result;
} world_t;

typedef struct {
    int steer; /* -1, 0 or 1 */
    bool flaps;
} order_t;

void world_start(world_t *world, uint32_t seed);
/* Brings in an absent owl, at any time. */
void world_join(world_t *world, int player);
void world_step(world_t *world, const order_t *orders);
