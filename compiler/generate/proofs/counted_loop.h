/* Loops whose number of trips and whose addresses can be worked out before they start.
 *
 * Such a loop is lowered twice. If every access will be inside memory, the first copy runs, with
 * plain pointers and no pins, which the C compiler can vectorise. Otherwise the usual copy runs,
 * and traps where it should. */
#pragma once

#include "wasm/code.h"

enum { MOST_TERMS = 4, MOST_STREAMS = 16, LONGEST_COUNTED_LOOP = 256 };

/* An i32 as a sum of the locals at the start of a trip, wrapping as wasm does. */
typedef struct {
    bool is_known;
    uint32_t constant;
    uint32_t term_count;
    struct {
        uint32_t local;
        uint32_t factor;
    } terms[MOST_TERMS];
} linear_t;

/* An access whose address moves by the same amount on every trip. */
typedef struct {
    size_t position;
    linear_t address;
    int32_t stride;
} stream_t;

/* It goes round again while `rising` differs from, or is below, `limit`, as unsigned numbers. */
typedef struct {
    size_t branch; /* the position of its br_if, which its end follows */
    bool stops_at_equal;
    linear_t rising;
    linear_t limit;
    int32_t step;
    bool is_contiguous; /* no stream skips any bytes */
    size_t stream_count;
    stream_t streams[MOST_STREAMS];
} counted_loop_t;

/* `is_inside` marks the accesses that are known not to trap. */
bool counted_loop_find(const code_t *code, size_t position, const bool *is_inside,
                       counted_loop_t *loop);
