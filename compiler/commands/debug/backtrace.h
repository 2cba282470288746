/* The calls of one record of a trace, as lines for a person. */
#pragma once

#include "game/design.h"
#include "timeline/format/trace_record.h"
#include "wasm/debug/locator.h"

/* Zeroed, it has opened nothing yet. It must stay with one design. */
typedef struct {
    locator_t *locators; /* by input; one that has no module has not been opened */
    size_t count;
} backtracer_t;

/* Every line is safe for a terminal. */
void backtrace_add_lines(backtracer_t *backtracer, design_t *design, const trace_record_t *record,
                         const cache_t *cache, strings_t *lines);
void backtracer_free(backtracer_t *backtracer);

static inline size_t backtrace_length(const trace_record_t *record)
{
    return record->calls.size / sizeof(trace_call_t);
}

static inline trace_call_t backtrace_call(const trace_record_t *record, size_t index)
{
    trace_call_t call;
    memcpy(&call, record->calls.data + index * sizeof call, sizeof call);
    return call;
}
