/* A* with a binary heap, over terrain of varying cost. */
#include "kernel.h"

enum { SIDE = 160, CELLS = SIDE * SIDE, SEARCHES = 40, WALL = 0 };

typedef struct {
    uint32_t estimate;
    int32_t cell;
} entry_t;

static uint8_t terrain[CELLS];
static uint32_t costs[CELLS];
static entry_t heap[4 * CELLS + 2];
static int heap_size;

static void push(entry_t entry)
{
    int at = ++heap_size;
    for (; at > 1 && heap[at / 2].estimate > entry.estimate; at /= 2) {
        heap[at] = heap[at / 2];
    }
    heap[at] = entry;
}

static entry_t pop(void)
{
    entry_t best = heap[1];
    entry_t last = heap[heap_size--];
    int at = 1;
    for (int child = 2; child <= heap_size; at = child, child *= 2) {
        child += child < heap_size && heap[child + 1].estimate < heap[child].estimate;
        if (last.estimate <= heap[child].estimate) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = last;
    return best;
}

static uint32_t distance(int from, int to)
{
    return (uint32_t)(__builtin_abs(from % SIDE - to % SIDE) +
                      __builtin_abs(from / SIDE - to / SIDE));
}

static uint32_t search(int start, int goal)
{
    static const int steps[] = {-SIDE, -1, 1, SIDE};
    for (int i = 0; i < CELLS; i++) {
        costs[i] = UINT32_MAX;
    }
    costs[start] = 0;
    heap_size = 0;
    push((entry_t){distance(start, goal), start});
    while (heap_size) {
        int cell = pop().cell;
        if (cell == goal) {
            break;
        }
        for (int i = 0; i < 4; i++) {
            int next = cell + steps[i];
            uint32_t cost = costs[cell] + terrain[next];
            if (terrain[next] != WALL && cost < costs[next]) {
                costs[next] = cost;
                push((entry_t){cost + distance(next, goal), next});
            }
        }
    }
    return costs[goal];
}

static int random_cell(uint32_t *seed)
{
    int row = 1 + (int)(next_random(seed) % (SIDE - 2));
    return row * SIDE + 1 + (int)(next_random(seed) % (SIDE - 2));
}

uint32_t kernel(uint32_t seed)
{
    for (int y = 1; y < SIDE - 1; y++) {
        for (int x = 1; x < SIDE - 1; x++) {
            terrain[y * SIDE + x] = (uint8_t)(next_random(&seed) % 6);
        }
    }
    for (int i = 0; i < SEARCHES; i++) {
        int start = random_cell(&seed);
        int goal = random_cell(&seed);
        seed += search(start, goal);
    }
    return seed;
}
