/* Vectors on a field that wraps at 0 and 1, and random numbers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A compiler that fused operations while folding constants would change the replays. */
#pragma STDC FP_CONTRACT OFF

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define TURN 6.2831853f

enum { SECOND = 60 };

typedef struct {
    float x;
    float y;
} vec_t;

static inline vec_t plus(vec_t a, vec_t b)
{
    return (vec_t){a.x + b.x, a.y + b.y};
}

static inline vec_t times(vec_t v, float factor)
{
    return (vec_t){v.x * factor, v.y * factor};
}

static inline float dot(vec_t a, vec_t b)
{
    return a.x * b.x + a.y * b.y;
}

static inline int least(int a, int b)
{
    return a < b ? a : b;
}

static inline int count_down(int timer)
{
    return timer > 0 ? timer - 1 : 0;
}

float sine(float radians);
/* Angles run anticlockwise from the right, as the console's do. */
vec_t heading(float radians, float length);
vec_t with_length(vec_t v, float length);
/* The shortest way from one place to another, which may cross an edge. */
vec_t offset(vec_t from, vec_t to);

typedef struct {
    vec_t place;
    vec_t velocity;
    float radius; /* 0 for an unused slot */
} body_t;

void body_move(body_t *body);
bool bodies_touch(const body_t *one, const body_t *other);

void random_stir(uint32_t value);
int random_below(int count);
float random_between(float low, float high);
vec_t random_heading(float shortest, float longest);
