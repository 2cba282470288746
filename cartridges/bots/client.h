/* What the three bots share: the handshake, reading the view, and writing a move. */
#pragma once

#include "arena.h"

/* The four ways that a bot can step, clockwise. */
typedef enum { NORTH, EAST, SOUTH, WEST, HEADING_COUNT } heading_t;

/* Each bot defines these two. A turn that makes no move is wasted. */
extern const bot_identity_t identity;
void play_turn(void);

static inline heading_t turned(heading_t heading, unsigned quarters_clockwise)
{
    return (heading_t)((heading + quarters_clockwise) % HEADING_COUNT);
}

static inline int heading_dx(heading_t heading)
{
    return (heading == EAST) - (heading == WEST);
}

static inline int heading_dy(heading_t heading)
{
    return (heading == SOUTH) - (heading == NORTH);
}

bool last_move_succeeded(void);
int view_radius(void);
/* Relative to the bot, and within the radius. */
tile_t tile_at(int dx, int dy);
/* Floor or a door. */
bool is_way(tile_t tile);
bool has_way(heading_t heading);

/* Steps that way and returns true; or, if a closed door is there, opens it and returns false. */
bool advance(heading_t heading);
void resign(void);
void say(const char *text);
