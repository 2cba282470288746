/* Alpha-beta search of Connect Four. */
#include "kernel.h"

enum { COLUMNS = 7, ROWS = 6, DEPTH = 7, WIN = 10000, POSITIONS = 16 };

typedef struct {
    int8_t cells[COLUMNS][ROWS];
    int heights[COLUMNS];
    uint32_t nodes;
} board_t;

static int run_length(const board_t *board, int x, int y, int dx, int dy)
{
    int player = (int)board->cells[x][y];
    int length = 0;
    for (x += dx, y += dy; x >= 0 && x < COLUMNS && y >= 0 && y < ROWS; x += dx, y += dy) {
        if (board->cells[x][y] != player) {
            break;
        }
        length++;
    }
    return length;
}

static int worth_of_move(const board_t *board, int x, int y)
{
    static const int directions[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    int worth = 3 - __builtin_abs(x - 3);
    for (int i = 0; i < 4; i++) {
        int dx = directions[i][0];
        int dy = directions[i][1];
        int others = run_length(board, x, y, dx, dy) + run_length(board, x, y, -dx, -dy);
        if (others >= 3) {
            return WIN;
        }
        worth += 4 * others * others;
    }
    return worth;
}

static int negamax(board_t *board, int player, int depth, int score, int alpha, int beta)
{
    static const int order[COLUMNS] = {3, 2, 4, 1, 5, 0, 6};
    board->nodes++;
    if (!depth) {
        return score;
    }
    for (int i = 0; i < COLUMNS && alpha < beta; i++) {
        int x = order[i];
        int y = board->heights[x];
        if (y == ROWS) {
            continue;
        }
        board->cells[x][y] = (int8_t)player;
        board->heights[x]++;
        int worth = worth_of_move(board, x, y);
        int value = worth == WIN
                        ? WIN + depth
                        : -negamax(board, 3 - player, depth - 1, -score - worth, -beta, -alpha);
        board->heights[x]--;
        board->cells[x][y] = 0;
        alpha = value > alpha ? value : alpha;
    }
    return alpha;
}

uint32_t kernel(uint32_t seed)
{
    for (int position = 0; position < POSITIONS; position++) {
        board_t board = {0};
        for (int move = 0; move < 4; move++) {
            uint32_t x = next_random(&seed) % COLUMNS;
            board.cells[x][board.heights[x]++] = (int8_t)(1 + move % 2);
        }
        seed += (uint32_t)negamax(&board, 1, DEPTH, 0, -2 * WIN, 2 * WIN);
        seed += board.nodes;
    }
    return seed;
}
