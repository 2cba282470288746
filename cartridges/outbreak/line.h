/* Lines of text, without a C library. Formats take only %s and %d. */
#pragma once

#include <stdbool.h>

#define FORMATS(index) __attribute__((format(printf, index, (index) + 1)))

enum { LINE_CAPACITY = 1024 };

/* Empty when zeroed. What does not fit is dropped. */
typedef struct {
    char text[LINE_CAPACITY];
    int size;
} line_t;

FORMATS(2) void line_add(line_t *line, const char *format, ...);
/* Adds spaces up to the column, and at least one. */
void line_pad(line_t *line, int column);

FORMATS(1) void tell(const char *format, ...);
/* Tells why a command does nothing. Always false. */
FORMATS(1) bool refuse(const char *format, ...);
