#include "api/caller.h"

/* Consoles number their streams from 0 up. */
#define TOOLCHAIN_STREAM ((uint64_t)1 << 62)

static void run_hook(const api_class_t *owner, api_member_kind_t when, void *state)
{
    const api_member_t *member = api_find(owner, when, NULL);
    if (member) {
        member->hook(state);
    }
}

api_host_t *api_host_new(const api_host_config_t *config)
{
    api_host_t *host = alloc_zeroed(1, sizeof *host);
    host->config = *config;
    host->instances = alloc_zeroed(config->class_count, sizeof(void *));
    for (size_t i = 0; i < config->class_count; i++) {
        host->instances[i] = alloc_zeroed(1, config->classes[i]->state_size);
        if (config->classes[i]->construct) {
            config->classes[i]->construct(host->instances[i]);
        }
        run_hook(config->classes[i], API_MEMBER_START, host->instances[i]);
    }
    return host;
}

static void free_caller(api_caller_t *caller)
{
    if (!caller->log.write) { /* a sink's owner may be gone by now */
        api_caller_finish_lines(caller);
    }
    for (size_t i = 0; i < COUNT_OF(caller->unfinished_lines); i++) {
        buffer_free(&caller->unfinished_lines[i]);
    }
    buffer_free(&caller->cut_result);
    guest_free(caller->guest);
    free(caller);
}

void api_host_free(api_host_t *host)
{
    if (!host) {
        return;
    }
    for (size_t i = 0; i < host->callers.count; i++) {
        free_caller(host->callers.items[i]);
    }
    for (size_t i = 0; i < host->config.class_count; i++) {
        run_hook(host->config.classes[i], API_MEMBER_FINISH, host->instances[i]);
        if (host->config.classes[i]->destroy) {
            host->config.classes[i]->destroy(host->instances[i]);
        }
        free(host->instances[i]);
    }
    for (size_t i = 0; i < COUNT_OF(host->copies); i++) {
        buffer_free(&host->copies[i]);
    }
    buffer_free(&host->journal.recorded);
    buffer_free(&host->fields_before_call);
    free(host->callers.items);
    free(host->instances);
    free(host);
}

behaviour_t api_host_behaviour(const api_host_t *host)
{
    return host->config.behaviour;
}

static void refuel(const api_host_t *host, guest_t *guest)
{
    guest_set_fuel(guest, host->config.fuel ? (int64_t)host->config.fuel : INT64_MAX);
}

guest_t *api_host_add_guest(api_host_t *host, const guest_code_t *code, void *console_state,
                            log_sink_t log)
{
    const api_host_config_t *config = &host->config;
    size_t slot_count = GUEST_HOST_FIRST_CLASS + config->class_count;
    api_caller_t *caller = alloc_zeroed(1, sizeof *caller + slot_count * sizeof(void *));
    caller->host = host;
    caller->log = log;
    caller->generator = pcg32_seeded(config->seed, TOOLCHAIN_STREAM + host->callers.count);
    caller->hosts[GUEST_HOST_CONSOLE] = console_state;
    caller->hosts[GUEST_HOST_TOOLCHAIN] = caller;
    for (size_t i = 0; i < config->class_count; i++) {
        caller->hosts[GUEST_HOST_FIRST_CLASS + i] = host->instances[i];
    }
    caller->guest = guest_new(
        code, &(guest_config_t){config->memory_limit, config->tracks_writes, caller->hosts});
    refuel(host, caller->guest);
    ARRAY_PUSH(&host->callers, caller);
    return caller->guest;
}

size_t api_host_guest_count(const api_host_t *host)
{
    return host->callers.count;
}

guest_t *api_host_guest(const api_host_t *host, size_t index)
{
    return host->callers.items[index]->guest;
}

void api_host_begin_frame(api_host_t *host, uint64_t frame)
{
    host->frame = frame;
    if (host->journal.recorded.size) {
        buffer_truncate(&host->journal.recorded, 0);
    }
    for (size_t i = 0; i < host->callers.count; i++) {
        api_caller_finish_lines(host->callers.items[i]);
        buffer_truncate(&host->callers.items[i]->cut_result, 0);
        refuel(host, host->callers.items[i]->guest);
    }
}

api_journal_t *api_host_journal(api_host_t *host)
{
    return &host->journal;
}

static void sync_classes(api_host_t *host, bool development_only, archive_t *archive)
{
    for (size_t i = 0; i < host->config.class_count; i++) {
        const api_class_t *owner = host->config.classes[i];
        if (api_is_development_only(owner) == development_only) {
            api_sync_fields(owner, host->instances[i], archive);
        }
    }
}

void api_host_sync(api_host_t *host, archive_t *archive)
{
    for (size_t i = 0; i < host->callers.count; i++) {
        ARCHIVE_NUMBER(archive, &host->callers.items[i]->generator.state);
    }
    sync_classes(host, false, archive);
}

void api_host_sync_unhashed(api_host_t *host, archive_t *archive)
{
    for (size_t i = 0; i < host->callers.count; i++) {
        api_caller_t *caller = host->callers.items[i];
        if (api_caller_has_mended_wasi(caller)) {
            ARCHIVE_NUMBER(archive, &caller->slept_ns);
        }
    }
    sync_classes(host, true, archive);
}

void api_caller_log(const api_caller_t *caller, log_level_t level, bytes_t text)
{
    if (caller->log.write) {
        caller->log.write(caller->log.context, level, text);
    } else {
        log_guest(level, text);
    }
}

buffer_t *api_call_scratch(void)
{
    api_host_t *host = api_caller()->host;
    buffer_t *copy = &host->copies[host->next_copy++ % COUNT_OF(host->copies)];
    buffer_truncate(copy, 0);
    return copy;
}
