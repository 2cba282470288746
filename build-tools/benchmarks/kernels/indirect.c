/* Entities whose behaviour is a table of function pointers. */
#include "kernel.h"

enum { COUNT = 1024, TICKS = 1500, KINDS = 4, WORLD = 4096 };

typedef struct entity entity_t;

typedef struct {
    void (*think)(entity_t *self, const entity_t *target);
    int (*damage)(const entity_t *self, int distance);
} behaviour_t;

struct entity {
    const behaviour_t *behaviour;
    int x, y, health;
    uint32_t timer;
};

static entity_t entities[COUNT];

static int sign(int value)
{
    return (value > 0) - (value < 0);
}

static void chase(entity_t *self, const entity_t *target)
{
    self->x += sign(target->x - self->x);
    self->y += sign(target->y - self->y);
}

static void flee(entity_t *self, const entity_t *target)
{
    self->x = (self->x - sign(target->x - self->x)) & (WORLD - 1);
    self->y = (self->y - sign(target->y - self->y)) & (WORLD - 1);
}

static void wander(entity_t *self, const entity_t *target)
{
    (void)target;
    uint32_t dice = next_random(&self->timer);
    self->x = (self->x + (int)(dice % 3) - 1) & (WORLD - 1);
    self->y = (self->y + (int)(dice / 3 % 3) - 1) & (WORLD - 1);
}

static void rest(entity_t *self, const entity_t *target)
{
    self->health += self->health < target->health;
}

static int bite(const entity_t *self, int distance)
{
    return distance < 200 ? 1 + self->health / 64 : 0;
}

static int shoot(const entity_t *self, int distance)
{
    return (self->timer & 7) == 0 && distance < 1500;
}

static int harmless(const entity_t *self, int distance)
{
    (void)self;
    (void)distance;
    return 0;
}

static const behaviour_t behaviours[KINDS] = {
    {chase, bite}, {flee, harmless}, {wander, shoot}, {rest, shoot}};

static void spawn(entity_t *entity, uint32_t *seed)
{
    entity->behaviour = &behaviours[next_random(seed) % KINDS];
    entity->x = (int)(next_random(seed) % WORLD);
    entity->y = (int)(next_random(seed) % WORLD);
    entity->health = 200;
    entity->timer = next_random(seed);
}

uint32_t kernel(uint32_t seed)
{
    for (int i = 0; i < COUNT; i++) {
        spawn(&entities[i], &seed);
    }
    for (int tick = 0; tick < TICKS; tick++) {
        for (int i = 0; i < COUNT; i++) {
            entity_t *self = &entities[i];
            entity_t *target = &entities[(i * 7 + 1) % COUNT];
            self->behaviour->think(self, target);
            int distance = __builtin_abs(self->x - target->x) + __builtin_abs(self->y - target->y);
            target->health -= self->behaviour->damage(self, distance);
            if (target->health <= 0) {
                spawn(target, &seed);
            }
        }
    }
    for (int i = 0; i < COUNT; i++) {
        seed = seed * 31 + (uint32_t)(entities[i].x + entities[i].y + entities[i].health);
    }
    return seed;
}
