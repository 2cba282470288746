/* Maps what it sees, always makes for the nearest tile that it has not stood on, and resigns when
 * none is left. */
#include "client.h"

/* It is never told where it is, so its chart starts anywhere and wraps round. On a map with a side
 * over 512 the chart overlaps itself, and the explorer may stop early. */
enum { SIDE = 512, CELL_COUNT = SIDE * SIDE };
enum { KNOWN_WAY = 1, STOOD_ON = 2, REACHED = 4 };

const bot_identity_t identity = {"Explorer", 1, 0, 0};

static uint8_t chart[CELL_COUNT];
static int here;

typedef struct {
    int cell;
    int previous; /* in the search */
    heading_t heading;
} visit_t;

/* A search gives up after this many tiles. */
enum { SEARCH_LIMIT = 1 << 14 };
enum { LONG_ROUTE = 20 };

static visit_t visits[SEARCH_LIMIT];
static uint8_t route[SEARCH_LIMIT]; /* headings, the last step first */
static int route_length;

static int cell_from(int cell, int dx, int dy)
{
    return ((cell / SIDE + dy) & (SIDE - 1)) * SIDE + ((cell + dx) & (SIDE - 1));
}

static int cell_beside(int cell, heading_t heading)
{
    return cell_from(cell, heading_dx(heading), heading_dy(heading));
}

static void chart_view(void)
{
    int radius = view_radius();
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            tile_t tile = tile_at(dx, dy);
            uint8_t *cell = &chart[cell_from(here, dx, dy)];
            if (is_way(tile)) {
                *cell |= KNOWN_WAY;
            } else if (tile == TILE_WALL) {
                *cell = 0;
            }
        }
    }
    chart[here] |= STOOD_ON;
}

static int count_new_neighbours(int cell)
{
    int count = 0;
    for (heading_t heading = NORTH; heading < HEADING_COUNT; heading++) {
        count += chart[cell_beside(cell, heading)] == KNOWN_WAY;
    }
    return count;
}

/* Taking the most hemmed-in new tile first sweeps a room without leaving holes to return for. */
static bool plan_one_step(void)
{
    int fewest = HEADING_COUNT + 1;
    for (heading_t heading = NORTH; heading < HEADING_COUNT; heading++) {
        int cell = cell_beside(here, heading);
        if (chart[cell] == KNOWN_WAY && count_new_neighbours(cell) < fewest) {
            fewest = count_new_neighbours(cell);
            route[0] = (uint8_t)heading;
            route_length = 1;
        }
    }
    return route_length > 0;
}

/* A breadth-first search for the nearest new tile. */
static bool plan_route(void)
{
    int count = 1;
    int next = 0;
    visits[0].cell = here;
    chart[here] |= REACHED;
    for (; next < count && chart[visits[next].cell] & STOOD_ON; next++) {
        for (heading_t heading = NORTH; heading < HEADING_COUNT; heading++) {
            int cell = cell_beside(visits[next].cell, heading);
            if ((chart[cell] & (KNOWN_WAY | REACHED)) == KNOWN_WAY && count < SEARCH_LIMIT) {
                chart[cell] |= REACHED;
                visits[count++] = (visit_t){cell, next, heading};
            }
        }
    }
    for (int i = 0; i < count; i++) {
        chart[visits[i].cell] &= (uint8_t)~REACHED;
    }
    for (int i = next < count ? next : 0; i; i = visits[i].previous) {
        route[route_length++] = (uint8_t)visits[i].heading;
    }
    if (route_length > LONG_ROUTE) {
        say("Nothing new near here; going a long way back.");
    }
    return route_length > 0;
}

void play_turn(void)
{
    static bool has_stepped;
    if (has_stepped && last_move_succeeded()) {
        here = cell_beside(here, (heading_t)route[--route_length]);
    } else if (has_stepped) {
        route_length = 0;
    }
    chart_view();
    if (route_length || plan_one_step() || plan_route()) {
        has_stepped = advance((heading_t)route[route_length - 1]);
    } else {
        say("I have stood on every tile that I can reach.");
        resign();
    }
}
