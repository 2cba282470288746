#include "base/cbor_items.h"

#include <cbor.h>

enum { LONGEST_HEAD = 9, NESTING_LIMIT = 64 };

#if CBOR_MAJOR_VERSION == 0 && CBOR_MINOR_VERSION < 9
typedef size_t length_t;
#else
typedef uint64_t length_t;
#endif

/* Some encoders take a size_t and some a uint64_t, which differ in a web page. */
#define ADD_HEAD(out, encode, value)                             \
    do {                                                         \
        uint8_t head[LONGEST_HEAD];                              \
        buffer_add(out, head, encode(value, head, sizeof head)); \
    } while (false)

void cbor_add_number(buffer_t *out, uint64_t number)
{
    ADD_HEAD(out, cbor_encode_uint, number);
}

void cbor_add_bytes(buffer_t *out, bytes_t bytes)
{
    ADD_HEAD(out, cbor_encode_bytestring_start, bytes.size);
    buffer_add_bytes(out, bytes);
}

void cbor_add_text(buffer_t *out, bytes_t text)
{
    ADD_HEAD(out, cbor_encode_string_start, text.size);
    buffer_add_bytes(out, text);
}

void cbor_add_array(buffer_t *out, size_t count)
{
    ADD_HEAD(out, cbor_encode_array_start, count);
}

void cbor_add_tag(buffer_t *out, uint64_t tag)
{
    ADD_HEAD(out, cbor_encode_tag, tag);
}

static void add_flag(buffer_t *out, bool flag)
{
    uint8_t byte;
    buffer_add(out, &byte, cbor_encode_bool(flag, &byte, sizeof byte));
}

typedef enum {
    ITEM_OTHER, /* complete in itself, and of no use to us */
    ITEM_NUMBER,
    ITEM_FLAG,
    ITEM_BYTES,
    ITEM_TEXT,
    ITEM_ARRAY,
    ITEM_MAP,
    ITEM_TAG,
    ITEM_INDEFINITE,
    ITEM_BREAK,
} item_kind_t;

typedef struct {
    item_kind_t kind;
    uint64_t number;
    bytes_t bytes;
} item_t;

#define DEFINE_NUMBER_CALLBACK(name, type, item_kind)           \
    static void name(void *item, type value)                    \
    {                                                           \
        *(item_t *)item = (item_t){item_kind, .number = value}; \
    }

DEFINE_NUMBER_CALLBACK(on_u8, uint8_t, ITEM_NUMBER)
DEFINE_NUMBER_CALLBACK(on_u16, uint16_t, ITEM_NUMBER)
DEFINE_NUMBER_CALLBACK(on_u32, uint32_t, ITEM_NUMBER)
DEFINE_NUMBER_CALLBACK(on_u64, uint64_t, ITEM_NUMBER)
DEFINE_NUMBER_CALLBACK(on_flag, bool, ITEM_FLAG)
DEFINE_NUMBER_CALLBACK(on_array, length_t, ITEM_ARRAY)
DEFINE_NUMBER_CALLBACK(on_map, length_t, ITEM_MAP)
DEFINE_NUMBER_CALLBACK(on_tag, uint64_t, ITEM_TAG)

static void on_bytes(void *item, cbor_data data, length_t size)
{
    *(item_t *)item = (item_t){ITEM_BYTES, .bytes = {data, size}};
}

static void on_text(void *item, cbor_data data, length_t size)
{
    *(item_t *)item = (item_t){ITEM_TEXT, .bytes = {data, size}};
}

static void on_indefinite(void *item)
{
    ((item_t *)item)->kind = ITEM_INDEFINITE;
}

static void on_break(void *item)
{
    ((item_t *)item)->kind = ITEM_BREAK;
}

static const struct cbor_callbacks callbacks = {
    .uint8 = on_u8,
    .uint16 = on_u16,
    .uint32 = on_u32,
    .uint64 = on_u64,
    .negint8 = cbor_null_negint8_callback,
    .negint16 = cbor_null_negint16_callback,
    .negint32 = cbor_null_negint32_callback,
    .negint64 = cbor_null_negint64_callback,
    .byte_string = on_bytes,
    .byte_string_start = on_indefinite,
    .string = on_text,
    .string_start = on_indefinite,
    .array_start = on_array,
    .indef_array_start = on_indefinite,
    .map_start = on_map,
    .indef_map_start = on_indefinite,
    .tag = on_tag,
    .float2 = cbor_null_float2_callback,
    .float4 = cbor_null_float4_callback,
    .float8 = cbor_null_float8_callback,
    .undefined = cbor_null_undefined_callback,
    .null = cbor_null_null_callback,
    .boolean = on_flag,
    .indef_break = on_break,
};

static item_t take_head(cbor_cursor_t *cursor)
{
    item_t item = {.kind = ITEM_OTHER};
    bytes_t rest = cursor->rest;
    if (cursor->failed || !rest.size) {
        cursor->missing += !cursor->failed;
        cursor->failed = true;
        return item;
    }
    struct cbor_decoder_result result = cbor_stream_decode(rest.data, rest.size, &callbacks, &item);
    if (result.status == CBOR_DECODER_FINISHED) {
        cursor->rest = (bytes_t){rest.data + result.read, rest.size - result.read};
        return item;
    }
    cursor->failed = true;
    if (result.status == CBOR_DECODER_NEDATA) {
        /* libcbor's sum wraps around for a length near 2^64. */
        cursor->missing = result.required > rest.size ? result.required - rest.size : UINT64_MAX;
    }
    return (item_t){.kind = ITEM_OTHER};
}

static item_t take(cbor_cursor_t *cursor, item_kind_t kind)
{
    item_t item = take_head(cursor);
    cursor->failed |= item.kind != kind;
    return cursor->failed ? (item_t){.kind = ITEM_OTHER} : item;
}

uint64_t cbor_take_number(cbor_cursor_t *cursor)
{
    return take(cursor, ITEM_NUMBER).number;
}

bytes_t cbor_take_bytes(cbor_cursor_t *cursor)
{
    return take(cursor, ITEM_BYTES).bytes;
}

bytes_t cbor_take_text(cbor_cursor_t *cursor)
{
    return take(cursor, ITEM_TEXT).bytes;
}

uint64_t cbor_take_array(cbor_cursor_t *cursor)
{
    return take(cursor, ITEM_ARRAY).number;
}

uint64_t cbor_take_tag(cbor_cursor_t *cursor)
{
    return take(cursor, ITEM_TAG).number;
}

static void skip_contents(cbor_cursor_t *cursor, item_t item, int depth)
{
    cursor->failed |= depth > NESTING_LIMIT || item.kind == ITEM_BREAK;
    if (item.kind == ITEM_INDEFINITE) {
        for (item_t part; part = take_head(cursor), !cursor->failed && part.kind != ITEM_BREAK;) {
            skip_contents(cursor, part, depth + 1);
        }
        return;
    }
    bool is_collection = item.kind == ITEM_ARRAY || item.kind == ITEM_MAP;
    uint64_t count = is_collection ? item.number : item.kind == ITEM_TAG;
    for (uint64_t i = 0; i < count && !cursor->failed; i++) {
        skip_contents(cursor, take_head(cursor), depth + 1);
        if (item.kind == ITEM_MAP) {
            skip_contents(cursor, take_head(cursor), depth + 1);
        }
    }
}

static bytes_t take_encoded(cbor_cursor_t *cursor, item_t *head)
{
    bytes_t start = cursor->rest;
    *head = take_head(cursor);
    skip_contents(cursor, *head, 1);
    return (bytes_t){start.data, start.size - cursor->rest.size};
}

static bool is_written(const cbor_field_t *field, const void *record)
{
    const void *member = (const char *)record + field->offset;
    switch (field->kind) {
    case CBOR_FIELD_NUMBER:
        return !field->is_optional || *(const uint64_t *)member;
    case CBOR_FIELD_FLAG:
        return !field->is_optional || *(const bool *)member;
    default:
        return !field->is_optional || ((const bytes_t *)member)->size;
    }
}

static void add_member(buffer_t *out, cbor_field_kind_t kind, const void *member)
{
    switch (kind) {
    case CBOR_FIELD_NUMBER:
        cbor_add_number(out, *(const uint64_t *)member);
        break;
    case CBOR_FIELD_FLAG:
        add_flag(out, *(const bool *)member);
        break;
    case CBOR_FIELD_BYTES:
        cbor_add_bytes(out, *(const bytes_t *)member);
        break;
    case CBOR_FIELD_TEXT:
        cbor_add_text(out, *(const bytes_t *)member);
        break;
    case CBOR_FIELD_ITEM:
        buffer_add_bytes(out, *(const bytes_t *)member);
        break;
    }
}

void cbor_add_record(buffer_t *out, const cbor_field_t *fields, const void *record)
{
    size_t count = 0;
    for (const cbor_field_t *field = fields; field->key; field++) {
        count += is_written(field, record);
    }
    ADD_HEAD(out, cbor_encode_map_start, count);
    for (const cbor_field_t *field = fields; field->key; field++) {
        if (is_written(field, record)) {
            cbor_add_text(out, bytes_of_text(field->key));
            add_member(out, field->kind, (const char *)record + field->offset);
        }
    }
}

static void take_member(cbor_cursor_t *cursor, cbor_field_kind_t kind, void *member)
{
    item_t head;
    switch (kind) {
    case CBOR_FIELD_NUMBER:
        *(uint64_t *)member = cbor_take_number(cursor);
        break;
    case CBOR_FIELD_FLAG:
        *(bool *)member = take(cursor, ITEM_FLAG).number;
        break;
    case CBOR_FIELD_BYTES:
        *(bytes_t *)member = cbor_take_bytes(cursor);
        break;
    case CBOR_FIELD_TEXT:
        *(bytes_t *)member = cbor_take_text(cursor);
        break;
    case CBOR_FIELD_ITEM:
        *(bytes_t *)member = take_encoded(cursor, &head);
        break;
    }
}

void cbor_take_record(cbor_cursor_t *cursor, const cbor_field_t *fields, void *record)
{
    uint32_t seen = 0;
    for (uint64_t left = take(cursor, ITEM_MAP).number; left && !cursor->failed; left--) {
        item_t key;
        take_encoded(cursor, &key);
        size_t i = 0;
        while (fields[i].key &&
               !(key.kind == ITEM_TEXT && bytes_equal_text(key.bytes, fields[i].key))) {
            i++;
        }
        if (fields[i].key) {
            cursor->failed |= seen >> i & 1;
            seen |= 1u << i;
            take_member(cursor, fields[i].kind, (char *)record + fields[i].offset);
        } else {
            take_encoded(cursor, &key);
        }
    }
    for (size_t i = 0; fields[i].key; i++) {
        cursor->failed |= !fields[i].is_optional && !(seen >> i & 1);
    }
}
