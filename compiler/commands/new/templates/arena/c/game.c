#include "arena.h"

/* Every message to and from the arena goes through here. */
static uint8_t block[RESERVE_SIZE];

static const struct {
    direction_t direction;
    int16_t dx;
    int16_t dy;
} ways[] = {
    {DIRECTION_NORTH, 0, -1},
    {DIRECTION_EAST, 1, 0},
    {DIRECTION_SOUTH, 0, 1},
    {DIRECTION_WEST, -1, 0},
};

static int way;

uint32_t setup(uint32_t size)
{
    *(bot_identity_t *)block = (bot_identity_t){.name = "Rover", .major = 1};
    return size <= sizeof block ? (uint32_t)block : 0;
}

bool receiveGameParams(uint32_t offset)
{
    return ((const initial_parameters_t *)(block + offset))->params_version == PARAMS_VERSION;
}

static tile_t tile_ahead(const present_circumstances_t *now)
{
    int width = 2 * now->tiles[now->tile_count] + 1; /* the radius follows the tiles */
    return now->tiles[now->tile_count / 2 + ways[way].dy * width + ways[way].dx];
}

/* Plays one turn. */
void tick(uint32_t offset)
{
    const present_circumstances_t *now = (const void *)(block + offset);
    for (int tries = 0; tries < 8 && tile_ahead(now) == TILE_WALL; tries++) {
        way = getRandomInt(0, 4);
    }
    if (tile_ahead(now) == TILE_CLOSED_DOOR) {
        *(door_move_t *)block = (door_move_t){MOVE_OPEN, ways[way].dx, ways[way].dy};
    } else {
        *(step_move_t *)block = (step_move_t){MOVE_TO, (uint8_t)ways[way].direction, 1};
    }
}
