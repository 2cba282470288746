/* Particles that attract each other and bounce off walls. */
#include "kernel.h"

enum { COUNT = 384, STEPS = 100 };

typedef struct {
    float x, y, vx, vy, mass;
} particle_t;

static particle_t particles[COUNT];

static void attract(particle_t *one, particle_t *other)
{
    float dx = other->x - one->x;
    float dy = other->y - one->y;
    float squared = dx * dx + dy * dy + 0.01f;
    float pull = 0.0001f / (squared * __builtin_sqrtf(squared));
    one->vx += dx * pull * other->mass;
    one->vy += dy * pull * other->mass;
    other->vx -= dx * pull * one->mass;
    other->vy -= dy * pull * one->mass;
}

static void move(float *position, float *speed)
{
    *position += *speed * 0.01f;
    if (*position < 0 || *position > 1) {
        *position = *position < 0 ? 0.0f : 1.0f;
        *speed *= -0.8f;
    }
}

uint32_t kernel(uint32_t seed)
{
    for (int i = 0; i < COUNT; i++) {
        particles[i].x = random_unit(&seed);
        particles[i].y = random_unit(&seed);
        particles[i].mass = 0.5f + random_unit(&seed);
    }
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < COUNT; i++) {
            for (int j = i + 1; j < COUNT; j++) {
                attract(&particles[i], &particles[j]);
            }
            move(&particles[i].x, &particles[i].vx);
            move(&particles[i].y, &particles[i].vy);
        }
    }
    for (int i = 0; i < COUNT; i++) {
        seed = seed * 31 + (uint32_t)(particles[i].x * 65536) + (uint32_t)(particles[i].y * 256);
    }
    return seed;
}
