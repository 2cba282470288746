/* Walks at random and remembers nothing but its heading, which it tends to keep. */
#include "client.h"

enum { TURN_ODDS = 4 };

const bot_identity_t identity = {"Walker", 1, 0, 0};

static heading_t heading;

void play_turn(void)
{
    if (!has_way(heading) || !getRandomInt(0, TURN_ODDS)) {
        heading_t ways[HEADING_COUNT];
        int count = 0;
        for (heading_t way = NORTH; way < HEADING_COUNT; way++) {
            if (has_way(way)) {
                ways[count++] = way;
            }
        }
        heading = count ? ways[getRandomInt(0, count)] : heading;
    }
    advance(heading);
}
