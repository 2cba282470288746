/* What the arena and a bot say to each other: WasmBots' parameter format 7. */
#pragma once

#include "api/table.h"

enum {
    ARENA_FORMAT = 7,
    ARENA_BLOCK_SIZE = 2048,
    ARENA_NAME_SIZE = 26,
    ARENA_HIT_POINTS = 10,
    ARENA_LARGEST_RADIUS = 22, /* a wider view would not fit the block */
};

/* Where the fields of PresentCircumstances are. The radius follows the tiles. */
enum {
    CIRCUMSTANCES_RESULT = 4,
    CIRCUMSTANCES_HIT_POINTS = 5,
    CIRCUMSTANCES_TILE_COUNT = 7,
    CIRCUMSTANCES_TILES = 9,
};

typedef enum { TILE_VOID, TILE_FLOOR, TILE_OPEN_DOOR, TILE_CLOSED_DOOR, TILE_WALL } tile_t;

typedef enum { RESULT_SUCCEEDED, RESULT_FAILED, RESULT_INVALID, RESULT_ERROR } move_result_t;

typedef enum {
    DIRECTION_NORTH,
    DIRECTION_NORTHEAST,
    DIRECTION_EAST,
    DIRECTION_SOUTHEAST,
    DIRECTION_SOUTH,
    DIRECTION_SOUTHWEST,
    DIRECTION_WEST,
    DIRECTION_NORTHWEST,
} direction_t;

/* The first byte of a bot's reply. Those before MOVE_WAIT are messages, but not moves. */
typedef enum {
    MESSAGE_NONE,
    MESSAGE_ERROR,
    MESSAGE_PARAMETERS,
    MESSAGE_CIRCUMSTANCES,
    MOVE_WAIT,
    MOVE_RESIGN,
    MOVE_TO,
    MOVE_OPEN,
    MOVE_CLOSE,
} message_tag_t;

/* Walls and closed doors stop both sight and bots. */
static inline bool tile_blocks(uint8_t tile)
{
    return tile >= TILE_CLOSED_DOOR;
}

extern const api_class_t cartc_class_arena;
