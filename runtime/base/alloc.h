/* Allocation. Running out of host memory is a fatal_error, so that it can never become
 * something that a guest observes. Release everything with free(). */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#include "base/problem.h"

/* `what` finishes the sentence "the system has too little ...". */
_Noreturn void alloc_failed(const char *what);

__attribute__((returns_nonnull)) void *alloc_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *alloc_resize(void *block, size_t count, size_t size);
__attribute__((returns_nonnull)) char *alloc_string(const char *text);
__attribute__((returns_nonnull)) PRINTF_LIKE(1, 2) char *alloc_format(const char *format, ...);

/* A growable array, empty when zeroed. Release it with free(array.items). */
#define ARRAY_OF(type)                                                \
    struct {                                                          \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */ \
        size_t count;                                                 \
        size_t capacity;                                              \
    }

/* Returns `items` with room for one more than `count`. */
__attribute__((returns_nonnull)) void *alloc_make_room(void *items, size_t count, size_t *capacity,
                                                       size_t size);

/* NOLINTBEGIN(bugprone-sizeof-expression): the elements may be pointers. */
#define ARRAY_PUSH(array, ...)                                                            \
    ((array)->items = alloc_make_room((array)->items, (array)->count, &(array)->capacity, \
                                      sizeof *(array)->items),                            \
     (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)
/* NOLINTEND(bugprone-sizeof-expression) */

/* Strings that the list owns. Unless it is empty, items[count] is NULL, as in an argv. */
typedef ARRAY_OF(char *) strings_t;

void strings_add(strings_t *list, const char *text);
PRINTF_LIKE(2, 3) void strings_add_format(strings_t *list, const char *format, ...);
void strings_add_all(strings_t *list, const strings_t *more);
bool strings_have(const strings_t *list, const char *text);
void strings_sort(strings_t *list);
void strings_free(strings_t *list);
