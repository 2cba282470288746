/* Declared names, respelt by the conventions of another language. */
#pragma once

#include "api/table.h"
#include "base/problem.h"

enum { SDK_LONGEST_NAME = 64 };

/* Has room for two declared names with a separator between every two letters. */
typedef struct {
    char text[4 * SDK_LONGEST_NAME + 16];
} sdk_name_t;

typedef enum {
    CASE_KEPT,
    CASE_SNAKE,
    CASE_UPPER, /* UPPER_SNAKE */
    CASE_CAMEL,
    CASE_PASCAL,
    CASE_FOLDED, /* lower case with no separators: names equal in it clash in some language */
} sdk_case_t;

PRINTF_LIKE(1, 2) sdk_name_t sdk_name_format(const char *format, ...);
sdk_name_t sdk_recase(const char *name, sdk_case_t style);

/* The length of the leading words that all of an enum's values share: 5 for TILE_WALL and
 * TILE_FLOOR. What is left of each value still starts with a letter. */
size_t sdk_shared_prefix(const api_part_t *values);
