/* What a traced game tells cartc, in the file that --trace names: a record for each event of
 * machine/trace.h, as it happens. Both sides come from one release. */
#pragma once

#include "base/cbor_items.h"

typedef struct {
    uint64_t kind;  /* a trace_kind_t */
    uint64_t guest; /* the first of the cart's that has this code */
    uint64_t frame;
    bool is_before_frame; /* the game was starting */
    bytes_t text;
    bytes_t calls; /* a trace_call_t for each, the innermost first */
} trace_record_t;

typedef struct {
    uint32_t function;
    uint32_t site;
} trace_call_t;

extern const cbor_field_t trace_record_fields[];
