#include "base/nearest.h"

#include <ctype.h>

enum { LONGEST_COMPARED_NAME = 64 };

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

/* Levenshtein distance, with letter case free. */
static size_t edit_distance(bytes_t left, bytes_t right)
{
    left.size = smaller(left.size, LONGEST_COMPARED_NAME);
    right.size = smaller(right.size, LONGEST_COMPARED_NAME);
    size_t row[LONGEST_COMPARED_NAME + 1];
    for (size_t j = 0; j <= right.size; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < left.size; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < right.size; j++) {
            size_t replaced = diagonal + (tolower(left.data[i]) != tolower(right.data[j]));
            diagonal = row[j + 1];
            row[j + 1] = smaller(replaced, smaller(row[j], row[j + 1]) + 1);
        }
    }
    return row[right.size];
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
    return nearest->best.data && nearest->distance <= 1 + nearest->typed.size / 3;
}
