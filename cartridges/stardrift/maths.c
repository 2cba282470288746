#include "maths.h"

static uint32_t random_state = 1;

float sine(float radians)
{
    float turns = radians / TURN;
    turns -= __builtin_floorf(turns + 0.5f);
    float parabola = 8 * turns - 16 * turns * __builtin_fabsf(turns);
    return parabola + 0.225f * (parabola * __builtin_fabsf(parabola) - parabola);
}

vec_t heading(float radians, float length)
{
    return (vec_t){sine(radians + TURN / 4) * length, -sine(radians) * length};
}

vec_t with_length(vec_t v, float length)
{
    float old_length = __builtin_sqrtf(dot(v, v));
    return old_length > 0 ? times(v, length / old_length) : (vec_t){length, 0};
}

static float wrapped(float position)
{
    return position - __builtin_floorf(position);
}

vec_t offset(vec_t from, vec_t to)
{
    return (vec_t){wrapped(to.x - from.x + 0.5f) - 0.5f, wrapped(to.y - from.y + 0.5f) - 0.5f};
}

void body_move(body_t *body)
{
    vec_t next = plus(body->place, body->velocity);
    body->place = (vec_t){wrapped(next.x), wrapped(next.y)};
}

bool bodies_touch(const body_t *one, const body_t *other)
{
    if (one->radius == 0 || other->radius == 0) {
        return false;
    }
    vec_t gap = offset(one->place, other->place);
    float reach = one->radius + other->radius;
    return dot(gap, gap) < reach * reach;
}

void random_stir(uint32_t value)
{
    random_state += value * 0x85EBCA6B;
}

static uint32_t random_bits(void)
{
    uint32_t bits = random_state += 0x9E3779B9;
    bits = (bits ^ bits >> 16) * 0x21F0AAAD;
    bits = (bits ^ bits >> 15) * 0x735A2D97;
    return bits ^ bits >> 15;
}

int random_below(int count)
{
    return (int)(random_bits() % (uint32_t)count);
}

float random_between(float low, float high)
{
    return low + (high - low) * (float)(random_bits() >> 8) / (1 << 24);
}

vec_t random_heading(float shortest, float longest)
{
    float angle = random_between(0, TURN);
    return heading(angle, random_between(shortest, longest));
}
