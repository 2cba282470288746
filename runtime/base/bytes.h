/* Borrowed and growable byte strings, and little-endian integers. */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/problem.h"

#ifndef __wasm__
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(void *) == 8,
               "guest memory needs a 64-bit little-endian host");
#endif

typedef struct {
    const uint8_t *data;
    size_t size;
} bytes_t;

/* For "%.*s". */
#define BYTES_ARGS(bytes) (int)(bytes).size, (bytes).size ? (const char *)(bytes).data : ""

static inline bytes_t bytes_of_text(const char *text)
{
    return (bytes_t){(const uint8_t *)text, strlen(text)};
}

/* `count` must be no more than its size. */
static inline bytes_t bytes_after(bytes_t bytes, size_t count)
{
    return count ? (bytes_t){bytes.data + count, bytes.size - count} : bytes;
}

static inline bool bytes_equal(bytes_t left, bytes_t right)
{
    return left.size == right.size && (!left.size || !memcmp(left.data, right.data, left.size));
}

static inline bool bytes_equal_text(bytes_t bytes, const char *text)
{
    return bytes_equal(bytes, bytes_of_text(text));
}

/* Bytewise order, a prefix first. */
int bytes_compare(bytes_t left, bytes_t right);
/* A NUL follows the copy. The caller frees its data. */
bytes_t bytes_copy(bytes_t bytes);

/* Empty when zeroed. Once it has storage, a NUL follows the contents. */
typedef struct {
    uint8_t *data;
    size_t size;
    size_t capacity;
} buffer_t;

static inline bytes_t buffer_bytes(const buffer_t *buffer)
{
    return (bytes_t){buffer->data, buffer->size};
}

static inline const char *buffer_text(const buffer_t *buffer)
{
    return buffer->data ? (const char *)buffer->data : "";
}

/* Grows by `size` bytes, and returns them for the caller to fill. */
__attribute__((returns_nonnull)) uint8_t *buffer_extend(buffer_t *buffer, size_t size);
void buffer_add(buffer_t *buffer, const void *data, size_t size);
void buffer_add_bytes(buffer_t *buffer, bytes_t bytes);
void buffer_add_byte(buffer_t *buffer, uint8_t byte);
void buffer_add_text(buffer_t *buffer, const char *text);
PRINTF_LIKE(2, 3) void buffer_format(buffer_t *buffer, const char *format, ...);
PRINTF_LIKE(2, 0) void buffer_vformat(buffer_t *buffer, const char *format, va_list arguments);
/* Replaces the contents. */
void buffer_set(buffer_t *buffer, bytes_t bytes);
/* Keeps the first `size` bytes, and the storage. */
void buffer_truncate(buffer_t *buffer, size_t size);
void buffer_free(buffer_t *buffer);

#define DEFINE_LITTLE_ENDIAN(bits)                                   \
    static inline uint##bits##_t load_u##bits(const void *from)      \
    {                                                                \
        uint##bits##_t value;                                        \
        memcpy(&value, from, sizeof value);                          \
        return value;                                                \
    }                                                                \
    static inline void store_u##bits(void *to, uint##bits##_t value) \
    {                                                                \
        memcpy(to, &value, sizeof value);                            \
    }

/* load_u16, store_u16 and so on, at any alignment. */
DEFINE_LITTLE_ENDIAN(16)
DEFINE_LITTLE_ENDIAN(32)
DEFINE_LITTLE_ENDIAN(64)
