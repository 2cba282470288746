#include "timeline/format/trace_record.h"

const cbor_field_t trace_record_fields[] = {
    CBOR_OPTIONAL(trace_record_t, kind, NUMBER),
    CBOR_OPTIONAL(trace_record_t, guest, NUMBER),
    CBOR_OPTIONAL(trace_record_t, frame, NUMBER),
    CBOR_OPTIONAL(trace_record_t, is_before_frame, FLAG),
    CBOR_OPTIONAL(trace_record_t, text, BYTES),
    CBOR_REQUIRED(trace_record_t, calls, BYTES),
    {0},
};
