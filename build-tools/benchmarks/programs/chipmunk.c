/* Chipmunk2D drops boxes and balls into a bin. */
#include "program.h"

#include <chipmunk/chipmunk.h>

enum { BODIES = 300, COLUMNS = 20, STEPS = 60 };

static void add_shape(cpSpace *space, cpShape *shape)
{
    cpShapeSetFriction(cpSpaceAddShape(space, shape), 0.7);
}

static cpSpace *fill_bin(cpBody **bodies)
{
    static const cpVect corners[] = {{0, 900}, {0, 0}, {300, 0}, {300, 900}};
    cpSpace *space = cpSpaceNew();
    cpSpaceSetGravity(space, cpv(0, -300));
    for (int i = 0; i < 3; i++) {
        add_shape(space,
                  cpSegmentShapeNew(cpSpaceGetStaticBody(space), corners[i], corners[i + 1], 4));
    }
    for (int i = 0; i < BODIES; i++) {
        int row = i / COLUMNS;
        bodies[i] = cpSpaceAddBody(space, cpBodyNew(1, 20));
        cpBodySetPosition(bodies[i], cpv(15 + i % COLUMNS * 14 + row % 3, 12 + row * 14));
        add_shape(space, i % 3 ? cpBoxShapeNew(bodies[i], 11, 11, 0.5)
                               : cpCircleShapeNew(bodies[i], 6, cpvzero));
    }
    return space;
}

uint32_t kernel(uint32_t seed)
{
    static cpBody *bodies[BODIES];
    static cpSpace *space;
    space = space ? space : fill_bin(bodies);
    for (int i = 0; i < STEPS; i++) {
        cpSpaceStep(space, 1.0 / 120);
    }
    for (int i = 0; i < BODIES; i++) {
        seed = seed * 31 + (uint32_t)(int32_t)cpBodyGetPosition(bodies[i]).y;
    }
    return seed;
}
