/* Loops whose number of trips and whose addresses can be worked out before they start.
 *
 * Such a loop is lowered twice. If every access will be inside memory, the first copy runs, with
 * plain pointers and no pins, which the C compiler can vectorise. Otherwise the usual copy runs,
 * and traps where it should.
 *
 * Two things would still stop a vectoriser, so the first copy does without them. One is a branch:
 * all instructions run, and those that it would skip have no effect. The other is a *carried*
 * value, which was loaded on an earlier trip and kept in a local: it is loaded again. */
#pragma once

#include "generate/proofs/flow.h"

enum { DEEPEST_IN_COUNTED_LOOP = 4, MOST_TERMS = 4, MOST_STREAMS = 24, LONGEST_COUNTED_LOOP = 256 };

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
    /* If not NO_INDEX, the stream trails behind that access, and has the values of this local. */
    uint32_t carrier;
} stream_t;

/* It goes round again while `rising` differs from, or is below, `limit`, as unsigned numbers. */
typedef struct {
    size_t branch; /* the position of its br_if, which its end follows */
    bool stops_at_equal;
    linear_t rising;
    linear_t limit;
    int32_t step;
    bool is_contiguous; /* no stream skips any bytes */
    bool has_branches;
    size_t stream_count;
    stream_t streams[MOST_STREAMS];
    /* These two are by instruction, from the first in the loop. If a branch can skip it, the
     * position where the first such branch lands; otherwise NO_INDEX. */
    uint32_t joins[LONGEST_COUNTED_LOOP];
    /* For a local.get, the position that is sure to have set its value on this trip, or NO_INDEX.
     */
    uint32_t setters[LONGEST_COUNTED_LOOP];
} counted_loop_t;

bool counted_loop_find(const flow_accesses_t *accesses, size_t position, counted_loop_t *loop);
