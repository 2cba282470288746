/* All that one running game offers its guests besides the console: what toolchains import unasked,
 * and the instances of the author's classes. It owns the guests. */
#pragma once

#include "api/behaviour.h"
#include "api/table.h"
#include "base/archive.h"
#include "base/log.h"
#include "machine/guest.h"

enum { API_JOURNAL_LIMIT = 16 << 20 };

/* The results of one frame's external calls, which are part of its input. */
typedef struct {
    bool is_playing;
    bool is_faking;    /* unless playing, a call is not made, and gives zero or nothing */
    buffer_t recorded; /* appended to unless playing; api_host_begin_frame empties it */
    bytes_t pending;   /* taken from when playing; a call that finds no result is TRAP_DIVERGED */
} api_journal_t;

typedef struct {
    const api_class_t *const *classes; /* those of --host */
    size_t class_count;
    uint64_t seed;
    behaviour_t behaviour;
    uint64_t memory_limit;
    uint64_t fuel; /* each guest's, for the start and then for each frame; 0 for no limit */
    bool tracks_writes;
} api_host_config_t;

typedef struct api_host api_host_t;

api_host_t *api_host_new(const api_host_config_t *config);
void api_host_free(api_host_t *host);
behaviour_t api_host_behaviour(const api_host_t *host);

/* A guest fresh from guest_new, whose calls to the console's class receive `console_state`. */
guest_t *api_host_add_guest(api_host_t *host, const guest_code_t *code, void *console_state,
                            log_sink_t log);
size_t api_host_guest_count(const api_host_t *host);
guest_t *api_host_guest(const api_host_t *host, size_t index);

/* Sets the guests' clock and refills their fuel. */
void api_host_begin_frame(api_host_t *host, uint64_t frame);
api_journal_t *api_host_journal(api_host_t *host);

/* The generators and the classes' declared fields; guests are covered by machine/state.h. */
void api_host_sync(api_host_t *host, archive_t *archive);
/* The fields of development classes, which are never hashed because a package never calls them; and
 * how long each guest has slept, so that a state has the same hash under every behaviour. */
void api_host_sync_unhashed(api_host_t *host, archive_t *archive);
