/* CBOR over libcbor's streaming codec, which allocates nothing whatever a length claims. */
#pragma once

#include "base/bytes.h"

void cbor_add_number(buffer_t *out, uint64_t number);
void cbor_add_bytes(buffer_t *out, bytes_t bytes);
/* The text must be valid UTF-8. */
void cbor_add_text(buffer_t *out, bytes_t text);
void cbor_add_array(buffer_t *out, size_t count);
void cbor_add_tag(buffer_t *out, uint64_t tag);

/* The first failure sticks and every later read gives zero, so one look at `failed` will do. */
typedef struct {
    bytes_t rest;
    bool failed;
    uint64_t missing; /* if it failed only for want of bytes, at least how many */
} cbor_cursor_t;

uint64_t cbor_take_number(cbor_cursor_t *cursor);
bytes_t cbor_take_bytes(cbor_cursor_t *cursor);
bytes_t cbor_take_text(cbor_cursor_t *cursor);
/* Returns the number of items that follow. */
uint64_t cbor_take_array(cbor_cursor_t *cursor);
uint64_t cbor_take_tag(cbor_cursor_t *cursor);

/* The type of the member that a field fills. */
typedef enum {
    CBOR_FIELD_NUMBER, /* uint64_t */
    CBOR_FIELD_FLAG,   /* bool */
    CBOR_FIELD_BYTES,  /* bytes_t, as are the rest */
    CBOR_FIELD_TEXT,
    CBOR_FIELD_ITEM, /* any item, still encoded */
} cbor_field_kind_t;

/* A record is a struct that is stored as a map. One table of at most 32 fields serves for writing
 * and reading it. */
typedef struct {
    const char *key; /* NULL ends a table */
    size_t offset;
    cbor_field_kind_t kind;
    bool is_optional; /* left out when it is zero or empty */
} cbor_field_t;

/* clang-format off */
#define CBOR_REQUIRED(type, member, kind) {#member, offsetof(type, member), CBOR_FIELD_##kind, false}
#define CBOR_OPTIONAL(type, member, kind) {#member, offsetof(type, member), CBOR_FIELD_##kind, true}
/* clang-format on */

void cbor_add_record(buffer_t *out, const cbor_field_t *fields, const void *record);
/* Fills a zeroed record with values that point into the input, and skips unknown keys. Fails if a
 * field is missing, repeated or of another type. */
void cbor_take_record(cbor_cursor_t *cursor, const cbor_field_t *fields, void *record);
