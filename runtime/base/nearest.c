#include "base/nearest.h"

#include <ctype.h>

enum { LONGEST_COMPARED_NAME = 64 };

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

static bool is_same_letter(uint8_t left, uint8_t right)
{
    return tolower(left) == tolower(right);
}

/* The fewest letters to add, drop, replace or swap with a neighbour. Letter case is free. */
static size_t edit_distance(bytes_t left, bytes_t right)
{
    left.size = smaller(left.size, LONGEST_COMPARED_NAME);
    right.size = smaller(right.size, LONGEST_COMPARED_NAME);
    size_t rows[3][LONGEST_COMPARED_NAME + 1] = {0};
    for (size_t i = 0; i <= left.size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= right.size; j++) {
            if (!i || !j) {
                row[j] = i + j;
                continue;
            }
            size_t replaced = above[j - 1] + !is_same_letter(left.data[i - 1], right.data[j - 1]);
            row[j] = smaller(replaced, smaller(row[j - 1], above[j]) + 1);
            if (i > 1 && j > 1 && is_same_letter(left.data[i - 1], right.data[j - 2]) &&
                is_same_letter(left.data[i - 2], right.data[j - 1])) {
                row[j] = smaller(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[left.size % 3][right.size];
}

void nearest_offer(nearest_t *nearest, bytes_t known)
{
    size_t distance = edit_distance(nearest->typed, known);
    if (!nearest->best.data || distance < nearest->distance) {
        nearest->best = known;
        nearest->distance = distance;
    }
}

bool nearest_is_close(const nearest_t *nearest)
{
    return nearest->best.data && nearest->distance <= (nearest->typed.size + 2) / 3;
}
