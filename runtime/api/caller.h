/* The inside of a host, shared by the files of api/ and by nothing else. */
#pragma once

#include "api/host.h"
#include "base/alloc.h"
#include "base/pcg32.h"

/* One guest, and the state behind its WASI and AssemblyScript imports. */
typedef struct {
    api_host_t *host;
    guest_t *guest;
    log_sink_t log;
    pcg32_t generator;
    uint64_t slept_ns;
    buffer_t unfinished_lines[2]; /* of standard output and standard error */
    buffer_t cut_result;          /* the last text or bytes of this frame that did not fit */
    void *hosts[];
} api_caller_t;

struct api_host {
    api_host_config_t config;
    void **instances; /* by class */
    ARRAY_OF(api_caller_t *) callers;
    uint64_t frame;
    api_journal_t journal;
    size_t open_call_start; /* in the journal */
    buffer_t fields_before_call;
    /* Copies made for one call, used in rotation: its strings, then a replayed result. */
    buffer_t copies[API_MOST_PARAMETERS + 1];
    size_t next_copy;
};

/* The guest that is making the host call in progress. */
static inline api_caller_t *api_caller(void)
{
    return guest_current_host(GUEST_HOST_TOOLCHAIN);
}

static inline bool api_caller_has_mended_wasi(const api_caller_t *caller)
{
    return caller->host->config.behaviour >= BEHAVIOUR_MENDED_WASI;
}

/* An empty buffer that lasts until the host call returns. */
buffer_t *api_call_scratch(void);
void api_caller_log(const api_caller_t *caller, log_level_t level, bytes_t text);
void api_caller_finish_lines(api_caller_t *caller);
/* The declared fields of one instance. */
void api_sync_fields(const api_class_t *owner, void *state, archive_t *archive);
/* `count` elements of a type that can be a field. */
void api_sync_values(const api_class_t *owner, const api_part_t *type, void *values, size_t count,
                     archive_t *archive);
