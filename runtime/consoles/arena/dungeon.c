/* The method is Bob Nystrom's, from his article "Rooms and Mazes": scatter rooms, fill the space
 * between them with mazes, open doors until all are joined, and then fill in the dead ends. */
#include "consoles/arena/dungeon.h"

/* Rooms and corridors cover the nodes, the cells whose coordinates are both odd. */
enum {
    WIDTH = 65,
    HEIGHT = 41,
    CELL_COUNT = WIDTH * HEIGHT,
    NODE_COUNT = (WIDTH / 2) * (HEIGHT / 2),
    ROOM_ATTEMPTS = 200,
    TURN_ODDS = 100,
    EXTRA_DOOR_ODDS = 30,
};

static const int steps[] = {-WIDTH, 1, WIDTH, -1};

typedef struct {
    uint8_t *tiles;
    pcg32_t *random;
    uint16_t region_of[CELL_COUNT];     /* of each node that is carved; 0 for the rest */
    uint16_t joined_to[NODE_COUNT + 1]; /* a union-find forest of regions */
    uint16_t region_count;
} digger_t;

static int roll(digger_t *digger, int count)
{
    return (int)pcg32_below(digger->random, (uint64_t)count);
}

static void begin_region(digger_t *digger)
{
    digger->region_count++;
    digger->joined_to[digger->region_count] = digger->region_count;
}

static void carve(digger_t *digger, int cell)
{
    digger->tiles[cell] = TILE_FLOOR;
    digger->region_of[cell] = digger->region_count;
}

static void try_room(digger_t *digger, int left, int top, int width, int height)
{
    for (int y = top; y < top + height; y += 2) {
        for (int x = left; x < left + width; x += 2) {
            if (digger->region_of[y * WIDTH + x]) {
                return;
            }
        }
    }
    begin_region(digger);
    for (int y = top; y < top + height; y++) {
        for (int x = left; x < left + width; x++) {
            carve(digger, y * WIDTH + x);
        }
    }
}

static void scatter_rooms(digger_t *digger)
{
    static const int sizes[][2] = {{3, 3}, {3, 5}, {5, 5}, {5, 7}, {5, 9}};
    for (int attempt = 0; attempt < ROOM_ATTEMPTS; attempt++) {
        const int *size = sizes[roll(digger, COUNT_OF(sizes))];
        int turned = roll(digger, 2);
        int width = size[turned];
        int height = size[!turned];
        int left = 1 + 2 * roll(digger, (WIDTH - width) / 2);
        int top = 1 + 2 * roll(digger, (HEIGHT - height) / 2);
        try_room(digger, left, top, width, height);
    }
}

/* The step towards a neighbouring node that is still solid, or 0. */
static int choose_step(digger_t *digger, int node, int last_step)
{
    int x = node % WIDTH;
    int y = node / WIDTH;
    const bool has_neighbour[] = {y > 1, x < WIDTH - 2, y < HEIGHT - 2, (x > 1)};
    int choices[COUNT_OF(steps)];
    int count = 0;
    bool can_go_straight = false;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (has_neighbour[i] && !digger->region_of[node + 2 * steps[i]]) {
            choices[count++] = steps[i];
            can_go_straight |= steps[i] == last_step;
        }
    }
    if (can_go_straight && roll(digger, TURN_ODDS)) {
        return last_step;
    }
    return count ? choices[roll(digger, count)] : 0;
}

static void grow_maze(digger_t *digger, int start)
{
    int path[NODE_COUNT];
    size_t length = 0;
    begin_region(digger);
    carve(digger, start);
    path[length++] = start;
    for (int step = 0; length;) {
        int node = path[length - 1];
        step = choose_step(digger, node, step);
        if (step) {
            carve(digger, node + step);
            carve(digger, node + 2 * step);
            path[length++] = node + 2 * step;
        } else {
            length--;
        }
    }
}

static void fill_with_mazes(digger_t *digger)
{
    for (int y = 1; y < HEIGHT; y += 2) {
        for (int x = 1; x < WIDTH; x += 2) {
            if (!digger->region_of[y * WIDTH + x]) {
                grow_maze(digger, y * WIDTH + x);
            }
        }
    }
}

static uint16_t root_region(digger_t *digger, int node)
{
    uint16_t region = digger->region_of[node];
    while (digger->joined_to[region] != region) {
        digger->joined_to[region] = digger->joined_to[digger->joined_to[region]];
        region = digger->joined_to[region];
    }
    return region;
}

/* A wall between two nodes of different regions. */
typedef struct {
    int cell;
    int step;
} connector_t;

static int find_connectors(const digger_t *digger, connector_t *connectors)
{
    int count = 0;
    for (int y = 1; y < HEIGHT; y += 2) {
        for (int x = 1; x < WIDTH; x += 2) {
            const uint16_t *region = &digger->region_of[y * WIDTH + x];
            if (x < WIDTH - 2 && region[2] != *region) {
                connectors[count++] = (connector_t){y * WIDTH + x + 1, 1};
            }
            if (y < HEIGHT - 2 && region[WIDTH + WIDTH] != *region) {
                connectors[count++] = (connector_t){(y + 1) * WIDTH + x, WIDTH};
            }
        }
    }
    return count;
}

static tile_t choose_doorway(digger_t *digger)
{
    int twelfth = roll(digger, 12);
    return twelfth < 9 ? TILE_CLOSED_DOOR : twelfth < 11 ? TILE_FLOOR : TILE_OPEN_DOOR;
}

/* Every node is carved by now, so trying every connector joins all the regions. */
static void join_regions(digger_t *digger)
{
    connector_t connectors[2 * NODE_COUNT];
    for (int count = find_connectors(digger, connectors); count;) {
        int chosen = roll(digger, count);
        connector_t connector = connectors[chosen];
        connectors[chosen] = connectors[--count];
        uint16_t one = root_region(digger, connector.cell - connector.step);
        uint16_t other = root_region(digger, connector.cell + connector.step);
        if (one != other || !roll(digger, EXTRA_DOOR_ODDS)) {
            digger->joined_to[one] = other;
            digger->tiles[connector.cell] = (uint8_t)choose_doorway(digger);
        }
    }
}

/* The step out of a dead end, or 0 if the cell is not one. */
static int only_exit(const uint8_t *tiles, int cell)
{
    if (tiles[cell] == TILE_WALL) {
        return 0;
    }
    int exit_count = 0;
    int step = 0;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        bool is_open = tiles[cell + steps[i]] != TILE_WALL;
        exit_count += is_open;
        step += is_open * steps[i];
    }
    return exit_count == 1 ? step : 0;
}

static void wall_up_dead_ends(uint8_t *tiles)
{
    for (int y = 1; y < HEIGHT; y += 2) {
        for (int x = 1; x < WIDTH; x += 2) {
            for (int cell = y * WIDTH + x, step; (step = only_exit(tiles, cell)); cell += step) {
                tiles[cell] = TILE_WALL;
            }
        }
    }
}

void dungeon_generate(map_t *map, pcg32_t *random)
{
    map_init(map, WIDTH, HEIGHT);
    digger_t digger = {.tiles = map->tiles, .random = random};
    for (int corner = 0; corner < 4; corner++) {
        int x = corner % 2 ? WIDTH - 3 : 2;
        int y = corner / 2 ? HEIGHT - 3 : 2;
        try_room(&digger, x - 1, y - 1, 3, 3);
        ARRAY_PUSH(&map->spawns, (uint32_t)(y * WIDTH + x));
    }
    scatter_rooms(&digger);
    fill_with_mazes(&digger);
    join_regions(&digger);
    wall_up_dead_ends(map->tiles);
    map->radius = MAP_DEFAULT_RADIUS;
    map->least_bots = 1;
    map->most_bots = (uint32_t)map->spawns.count;
    map->is_dark = true;
}
