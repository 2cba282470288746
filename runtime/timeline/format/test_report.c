#include "timeline/format/test_report.h"

const cbor_field_t test_report_fields[] = {
    CBOR_OPTIONAL(test_report_t, failure, BYTES),
    CBOR_OPTIONAL(test_report_t, position, NUMBER),
    CBOR_OPTIONAL(test_report_t, length, NUMBER),
    CBOR_OPTIONAL(test_report_t, input_length, NUMBER),
    CBOR_OPTIONAL(test_report_t, is_cut_short, FLAG),
    CBOR_OPTIONAL(test_report_t, compares_output_only, FLAG),
    CBOR_OPTIONAL(test_report_t, was_interrupted, FLAG),
    CBOR_OPTIONAL(test_report_t, has_trapped, FLAG),
    CBOR_OPTIONAL(test_report_t, has_new_trap, FLAG),
    CBOR_OPTIONAL(test_report_t, differs, FLAG),
    CBOR_OPTIONAL(test_report_t, difference_position, NUMBER),
    CBOR_OPTIONAL(test_report_t, check_count, NUMBER),
    CBOR_OPTIONAL(test_report_t, failed_checks, BYTES),
    CBOR_OPTIONAL(test_report_t, check_position, NUMBER),
    CBOR_OPTIONAL(test_report_t, ignores_output, FLAG),
    CBOR_OPTIONAL(test_report_t, changes, BYTES),
    {0},
};
