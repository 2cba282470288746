/* What a game tells `cartc test` of a replay, in the file that --report names. */
#pragma once

#include "base/cbor_items.h"

typedef struct {
    bytes_t failure; /* empty if there was none */
    /* The rest is set only if the replay could be opened. */
    uint64_t position;
    uint64_t length;
    uint64_t input_length;
    bool is_cut_short;
    bool compares_output_only;
    bool was_interrupted;
    bool has_trapped;
    bool has_new_trap;
    bool differs;
    uint64_t difference_position;
    uint64_t check_count;
    bytes_t failed_checks;   /* a line for each */
    uint64_t check_position; /* where the first of them shows */
    bool ignores_output;
    bytes_t changes; /* such as "frames 7-9, 12"; empty if all output is the same */
} test_report_t;

extern const cbor_field_t test_report_fields[];
