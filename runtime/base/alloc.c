#include "base/alloc.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "base/bytes.h"
#include "base/fatal.h"

_Noreturn void alloc_failed(const char *what)
{
    char text[256];
    snprintf(text, sizeof text, "the system has too little %s", what);
    fatal_error(text);
}

void *alloc_zeroed(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size ? size : 1);
    if (!block) {
        alloc_failed("memory");
    }
    return block;
}

void *alloc_resize(void *block, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total)) {
        alloc_failed("memory");
    }
    void *resized = realloc(block, total ? total : 1);
    if (!resized) {
        alloc_failed("memory");
    }
    return resized;
}

char *alloc_string(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(alloc_resize(NULL, size, 1), text, size);
}

static char *format_list(const char *format, va_list arguments)
{
    buffer_t text = {0};
    buffer_vformat(&text, format, arguments);
    return (char *)text.data;
}

char *alloc_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

void *alloc_make_room(void *items, size_t count, size_t *capacity, size_t size)
{
    if (items && count < *capacity) {
        return items;
    }
    *capacity = count < 4 ? 8 : count * 2;
    return alloc_resize(items, *capacity, size);
}

static void strings_adopt(strings_t *list, char *text)
{
    list->items = alloc_make_room(list->items, list->count + 1, &list->capacity, sizeof(char *));
    list->items[list->count++] = text;
    list->items[list->count] = NULL;
}

void strings_add(strings_t *list, const char *text)
{
    strings_adopt(list, alloc_string(text));
}

void strings_add_format(strings_t *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    strings_adopt(list, format_list(format, arguments));
    va_end(arguments);
}

void strings_add_all(strings_t *list, const strings_t *more)
{
    for (size_t i = 0; i < more->count; i++) {
        strings_add(list, more->items[i]);
    }
}

static int compare_strings(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

bool strings_have(const strings_t *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++) {
        if (!strcmp(list->items[i], text)) {
            return true;
        }
    }
    return false;
}

void strings_sort(strings_t *list)
{
    if (list->count > 1) {
        qsort(list->items, list->count, sizeof(char *), compare_strings);
    }
}

void strings_free(strings_t *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (strings_t){0};
}
