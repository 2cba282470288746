#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/cbor_items.h"

#define LITERAL(text) ((bytes_t){(const uint8_t *)(text), sizeof(text) - 1})

typedef struct {
    uint64_t n;
    bool t;
    bytes_t s;
} sample_t;

static const cbor_field_t fields[] = {
    CBOR_REQUIRED(sample_t, n, NUMBER),
    CBOR_OPTIONAL(sample_t, t, FLAG),
    CBOR_OPTIONAL(sample_t, s, BYTES),
    {0},
};

static bool take(bytes_t encoded, sample_t *sample)
{
    cbor_cursor_t cursor = {.rest = encoded};
    *sample = (sample_t){0};
    cbor_take_record(&cursor, fields, sample);
    return !cursor.failed && !cursor.rest.size;
}

static void records_are_maps_without_their_empty_fields(void **state)
{
    (void)state;
    buffer_t out = {0};
    cbor_add_record(&out, fields, &(sample_t){0});
    assert_true(bytes_equal(buffer_bytes(&out), LITERAL("\xa1\x61n\x00")));
    buffer_truncate(&out, 0);
    cbor_add_record(&out, fields, &(sample_t){1000, true, LITERAL("xy")});
    assert_true(
        bytes_equal(buffer_bytes(&out), LITERAL("\xa3\x61n\x19\x03\xe8\x61t\xf5\x61s\x42xy")));
    sample_t sample;
    assert_true(take(buffer_bytes(&out), &sample));
    assert_true(sample.n == 1000 && sample.t && bytes_equal_text(sample.s, "xy"));
    buffer_free(&out);
}

static void unknown_keys_of_any_type_are_skipped(void **state)
{
    (void)state;
    sample_t sample;
    assert_true(
        take(LITERAL("\xa5\x61x\x9f\x20\xf9\x3c\x00\xbf\x01\xf6\xff\xff" /* [_ -1, 1.0, {_}] */
                     "\x07\xd8\x18\x5f\x41z\xff"                         /* 7: 24((_ 'z')) */
                     "\x41n\x09"                                         /* bytes, not text */
                     "\x82\x01\x02\xa1\x61n\x08"
                     "\x61n\x05"),
             &sample));
    assert_int_equal(sample.n, 5);
}

static void missing_repeated_and_mistyped_fields_are_refused(void **state)
{
    (void)state;
    sample_t sample;
    assert_false(take(LITERAL("\xa1\x61t\xf5"), &sample));
    assert_false(take(LITERAL("\xa2\x61n\x01\x61n\x02"), &sample));
    assert_false(take(LITERAL("\xa1\x61n\x20"), &sample));
    assert_false(take(LITERAL("\xa2\x61n\x01\x61x\xff"), &sample));
}

static void nesting_stops_at_sixty_four(void **state)
{
    (void)state;
    for (size_t depth = 63; depth <= 64; depth++) {
        buffer_t encoded = {0};
        buffer_add_bytes(&encoded, LITERAL("\xa2\x61n\x01\x61x"));
        memset(buffer_extend(&encoded, depth), 0x81, depth);
        buffer_add_byte(&encoded, 0);
        sample_t sample;
        assert_int_equal(take(buffer_bytes(&encoded), &sample), depth == 63);
        buffer_free(&encoded);
    }
}

static void a_claimed_length_is_reported_and_not_believed(void **state)
{
    (void)state;
    cbor_cursor_t cursor = {.rest = LITERAL("\x58\x20xy")};
    assert_int_equal(cbor_take_bytes(&cursor).size, 0);
    assert_int_equal(cursor.missing, 30);
    cursor = (cbor_cursor_t){.rest = LITERAL("\x5b\xff\xff\xff\xff\xff\xff\xff\xffxy")};
    assert_int_equal(cbor_take_bytes(&cursor).size, 0);
    assert_true(cursor.failed && cursor.missing > UINT32_MAX);
    sample_t sample;
    assert_false(take(LITERAL("\xbb\xff\xff\xff\xff\xff\xff\xff\xff\x61n\x01"), &sample));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_are_maps_without_their_empty_fields),
        cmocka_unit_test(unknown_keys_of_any_type_are_skipped),
        cmocka_unit_test(missing_repeated_and_mistyped_fields_are_refused),
        cmocka_unit_test(nesting_stops_at_sixty_four),
        cmocka_unit_test(a_claimed_length_is_reported_and_not_believed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
