#include "base/bytes.h"

#include <stdio.h>

#include "base/alloc.h"

int bytes_compare(bytes_t left, bytes_t right)
{
    size_t common = left.size < right.size ? left.size : right.size;
    int order = common ? memcmp(left.data, right.data, common) : 0;
    return order ? order : (left.size > right.size) - (left.size < right.size);
}

bytes_t bytes_copy(bytes_t bytes)
{
    uint8_t *copy = alloc_zeroed(bytes.size + 1, 1);
    if (bytes.size) {
        memcpy(copy, bytes.data, bytes.size);
    }
    return (bytes_t){copy, bytes.size};
}

uint8_t *buffer_extend(buffer_t *buffer, size_t size)
{
    if (size > SIZE_MAX / 4 - buffer->size) {
        alloc_failed("memory");
    }
    size_t needed = buffer->size + size + 1;
    if (!buffer->data || needed > buffer->capacity) {
        size_t doubled = buffer->capacity ? buffer->capacity * 2 : 64;
        buffer->capacity = needed > doubled ? needed : doubled;
        buffer->data = alloc_resize(buffer->data, buffer->capacity, 1);
    }
    uint8_t *added = buffer->data + buffer->size;
    buffer->size += size;
    buffer->data[buffer->size] = 0;
    return added;
}

void buffer_add(buffer_t *buffer, const void *data, size_t size)
{
    uint8_t *added = buffer_extend(buffer, size);
    if (size) {
        memcpy(added, data, size);
    }
}

void buffer_add_bytes(buffer_t *buffer, bytes_t bytes)
{
    buffer_add(buffer, bytes.data, bytes.size);
}

void buffer_add_byte(buffer_t *buffer, uint8_t byte)
{
    *buffer_extend(buffer, 1) = byte;
}

void buffer_add_text(buffer_t *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_format(buffer_t *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

void buffer_vformat(buffer_t *buffer, const char *format, va_list arguments)
{
    char short_text[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(short_text, sizeof short_text, format, arguments);
    size_t size = length > 0 ? (size_t)length : 0;
    if (size < sizeof short_text) {
        buffer_add(buffer, short_text, size);
    } else {
        vsnprintf((char *)buffer_extend(buffer, size), size + 1, format, again);
    }
    va_end(again);
}

void buffer_truncate(buffer_t *buffer, size_t size)
{
    if (size < buffer->size) {
        buffer->size = size;
        buffer->data[size] = 0;
    }
}

void buffer_set(buffer_t *buffer, bytes_t bytes)
{
    buffer_truncate(buffer, 0);
    buffer_add_bytes(buffer, bytes);
}

void buffer_free(buffer_t *buffer)
{
    free(buffer->data);
    *buffer = (buffer_t){0};
}
