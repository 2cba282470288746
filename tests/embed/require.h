#pragma once

#include <stdio.h>
#include <stdlib.h>

static inline void require_at(int condition, const char *text, int line)
{
    if (!condition) {
        fprintf(stderr, "line %d: %s\n", line, text);
        exit(1);
    }
}

#define REQUIRE(...) require_at(!!(__VA_ARGS__), #__VA_ARGS__, __LINE__)
