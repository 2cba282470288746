/* A bounded reader of WebAssembly's encodings. The first fault sticks, and every later read gives
 * zero, so a caller need only look before it uses a value as an index. */
#pragma once

#include "base/bytes.h"

typedef enum { FAULT_NONE, FAULT_INVALID, FAULT_UNSUPPORTED, FAULT_LIMIT } fault_kind_t;

/* Both a type and an instruction can ask for these. */
#define FEATURE_THREADS "threads, which are not deterministic"
#define FEATURE_STACK_SWITCHING "stack switching"
#define FEATURE_STRINGS "string references"
#define FEATURE_DESCRIPTORS "custom descriptors"

typedef struct {
    const uint8_t *at;
    const uint8_t *end;
    fault_kind_t fault;
    const uint8_t *fault_at;
    char reason[200];
} cursor_t;

static inline cursor_t cursor_over(bytes_t bytes)
{
    return (cursor_t){.at = bytes.data, .end = bytes.data + bytes.size};
}

static inline size_t cursor_left(const cursor_t *cursor)
{
    return cursor->fault ? 0 : (size_t)(cursor->end - cursor->at);
}

PRINTF_LIKE(3, 4) void cursor_fail(cursor_t *cursor, fault_kind_t kind, const char *format, ...);

/* Each returns whether all is still well. */
static inline bool cursor_require(cursor_t *cursor, bool condition, const char *reason)
{
    if (!condition) {
        cursor_fail(cursor, FAULT_INVALID, "%s", reason);
    }
    return condition && !cursor->fault;
}
bool cursor_limit(cursor_t *cursor, uint64_t count, uint64_t most, const char *things);

uint8_t cursor_byte(cursor_t *cursor);
bytes_t cursor_bytes(cursor_t *cursor, size_t size);
/* Whether the next number ends before the bytes do. */
bool cursor_has_number(const cursor_t *cursor);
uint32_t cursor_u32(cursor_t *cursor);
int64_t cursor_signed(cursor_t *cursor, unsigned bits);
/* The length of a vector, each of whose items takes at least a byte. */
uint32_t cursor_count(cursor_t *cursor, uint32_t most, const char *things);
/* An index below `count`. */
uint32_t cursor_index(cursor_t *cursor, size_t count, const char *thing);
bytes_t cursor_name(cursor_t *cursor);
