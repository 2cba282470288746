#include "client.h"

static uint8_t block[RESERVE_SIZE];
static const present_circumstances_t *circumstances;

uint32_t setup(uint32_t size)
{
    if (size > sizeof block) {
        return 0;
    }
    *(bot_identity_t *)block = identity;
    return (uint32_t)(uintptr_t)block;
}

bool receiveGameParams(uint32_t offset)
{
    return ((const initial_parameters_t *)(block + offset))->params_version == PARAMS_VERSION;
}

void tick(uint32_t offset)
{
    circumstances = (const present_circumstances_t *)(block + offset);
    play_turn();
}

bool last_move_succeeded(void)
{
    return circumstances->last_result == RESULT_SUCCEEDED;
}

int view_radius(void)
{
    return block[RESERVE_SIZE - 1];
}

tile_t tile_at(int dx, int dy)
{
    int radius = view_radius();
    return (tile_t)circumstances->tiles[(dy + radius) * (2 * radius + 1) + dx + radius];
}

bool is_way(tile_t tile)
{
    return tile != TILE_VOID && tile != TILE_WALL;
}

bool has_way(heading_t heading)
{
    return is_way(tile_at(heading_dx(heading), heading_dy(heading)));
}

bool advance(heading_t heading)
{
    int dx = heading_dx(heading);
    int dy = heading_dy(heading);
    if (tile_at(dx, dy) == TILE_CLOSED_DOOR) {
        *(door_move_t *)block = (door_move_t){MOVE_OPEN, (int16_t)dx, (int16_t)dy};
        return false;
    }
    *(step_move_t *)block = (step_move_t){MOVE_TO, (uint8_t)(heading * DIRECTION_EAST), 1};
    return true;
}

void resign(void)
{
    block[0] = MOVE_RESIGN;
}

void say(const char *text)
{
    size_t size = 0;
    while (text[size]) {
        size++;
    }
    logFunction(LOG_LOG, text, size);
}
