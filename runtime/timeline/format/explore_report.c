#include "timeline/format/explore_report.h"

const cbor_field_t explore_report_fields[] = {
    CBOR_OPTIONAL(explore_report_t, frames, NUMBER),
    CBOR_OPTIONAL(explore_report_t, reached, BYTES),
    CBOR_OPTIONAL(explore_report_t, places, NUMBER),
    CBOR_OPTIONAL(explore_report_t, best, BYTES),
    CBOR_OPTIONAL(explore_report_t, kind, BYTES),
    CBOR_OPTIONAL(explore_report_t, name, BYTES),
    CBOR_OPTIONAL(explore_report_t, failure, BYTES),
    CBOR_OPTIONAL(explore_report_t, presses, NUMBER),
    CBOR_OPTIONAL(explore_report_t, old_frames, NUMBER),
    CBOR_OPTIONAL(explore_report_t, old_presses, NUMBER),
    {0},
};
