#include "wasm/cursor.h"

#include <stdio.h>

#include "base/text.h"

void cursor_fail(cursor_t *cursor, fault_kind_t kind, const char *format, ...)
{
    if (cursor->fault) {
        return;
    }
    cursor->fault = kind;
    cursor->fault_at = cursor->at;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cursor->reason, sizeof cursor->reason, format, arguments);
    va_end(arguments);
}

bool cursor_limit(cursor_t *cursor, uint64_t count, uint64_t most, const char *things)
{
    if (count > most) {
        cursor_fail(cursor, FAULT_LIMIT, "%llu %s", (unsigned long long)most, things);
    }
    return !cursor->fault;
}

bytes_t cursor_bytes(cursor_t *cursor, size_t size)
{
    if (!cursor_require(cursor, size <= cursor_left(cursor), "unexpected end")) {
        return (bytes_t){cursor->at, 0};
    }
    cursor->at += size;
    return (bytes_t){cursor->at - size, size};
}

uint8_t cursor_byte(cursor_t *cursor)
{
    return cursor_require(cursor, cursor->at < cursor->end, "unexpected end") ? *cursor->at++ : 0;
}

bool cursor_has_number(const cursor_t *cursor)
{
    size_t size = 0;
    while (size < cursor_left(cursor) && cursor->at[size] >= 0x80) {
        size++;
    }
    return size < cursor_left(cursor);
}

uint32_t cursor_u32(cursor_t *cursor)
{
    uint32_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = cursor_byte(cursor);
        if (!cursor_require(cursor, shift < 28 || byte < 16, "an integer is too large")) {
            return 0;
        }
        value |= (uint32_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            return value;
        }
    }
}

int64_t cursor_signed(cursor_t *cursor, unsigned bits)
{
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = cursor_byte(cursor);
        if (shift + 7 >= bits) { /* the unused bits of the last byte must repeat the sign */
            unsigned sign = bits - shift - 1;
            cursor_require(cursor, byte >> sign == 0 || byte >> sign == 0x7F >> sign,
                           "an integer is too large");
        }
        if (cursor->fault) {
            return 0;
        }
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            return (int64_t)(byte & 0x40 && shift < 57 ? value | UINT64_MAX << (shift + 7) : value);
        }
    }
}

uint32_t cursor_count(cursor_t *cursor, uint32_t most, const char *things)
{
    uint32_t count = cursor_u32(cursor);
    cursor_require(cursor, count <= cursor_left(cursor), "unexpected end");
    return cursor_limit(cursor, count, most, things) ? count : 0;
}

uint32_t cursor_index(cursor_t *cursor, size_t count, const char *thing)
{
    uint32_t index = cursor_u32(cursor);
    if (index >= count) {
        cursor_fail(cursor, FAULT_INVALID, "unknown %s %u", thing, index);
    }
    return cursor->fault ? 0 : index;
}

bytes_t cursor_name(cursor_t *cursor)
{
    bytes_t name = cursor_bytes(cursor, cursor_u32(cursor));
    cursor_require(cursor, text_is_utf8(name), "a name is not UTF-8");
    return name;
}
