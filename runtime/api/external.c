/* The journal of external calls. An entry is a hash of the member's name and whether the call
 * returned; if it did, its result, the buffers that it could fill, and any changed fields. */
#include "api/caller.h"
#include "api/marshal.h"
#include "base/hash.h"

static uint32_t name_hash(const api_external_t *call)
{
    uint64_t of_class = hash64(call->owner->name, strlen(call->owner->name), 0);
    return (uint32_t)hash64(call->name, strlen(call->name), of_class);
}

/* A package leaves these calls out, and must still play the replays of a development build. */
static bool is_left_out(const api_external_t *call)
{
    return call->values[0].type == API_VOID && api_is_development_only(call->owner);
}

static void sync_text_result(const api_value_t *result, archive_t *archive)
{
    buffer_t *copy = api_call_scratch();
    bool is_string = result->type == API_STRING;
    const char **string = result->place;
    bytes_t *bytes = result->place;
    if (!archive_is_loading(archive)) {
        buffer_add_bytes(copy, is_string ? bytes_of_text(*string ? *string : "") : *bytes);
    }
    archive_buffer(archive, copy, API_JOURNAL_LIMIT);
    if (is_string) {
        *string = buffer_text(copy);
    } else {
        *bytes = buffer_bytes(copy);
    }
}

static void sync_effects(const api_external_t *call, bool changed_fields, archive_t *archive)
{
    const api_value_t *result = &call->values[0];
    if (api_type_is_range(result->type)) {
        sync_text_result(result, archive);
    } else if (result->type != API_VOID) {
        api_sync_values(call->owner, &(api_part_t){.type = result->type}, result->place, 1,
                        archive);
    }
    for (size_t i = 1; i < call->value_count; i++) {
        if (call->values[i].type == API_BUFFER) {
            const cartc_buffer_t *buffer = call->values[i].place;
            uint32_t size = (uint32_t)buffer->size;
            ARCHIVE_NUMBER(archive, &size);
            if (archive_require(archive, size == buffer->size, "the buffer has another size")) {
                archive_bytes(archive, buffer->data, size);
            }
        }
    }
    archive_bool(archive, &changed_fields);
    if (changed_fields) {
        api_sync_fields(call->owner, call->state, archive);
    }
}

static bool sync_heading(const api_external_t *call, bool returned, archive_t *archive)
{
    uint32_t hash = name_hash(call);
    ARCHIVE_NUMBER(archive, &hash);
    archive_require(archive, hash == name_hash(call), "another call was recorded");
    archive_bool(archive, &returned);
    return returned;
}

static void save_fields(const api_external_t *call, buffer_t *fields)
{
    buffer_truncate(fields, 0);
    archive_t archive = archive_saving_to(fields);
    api_sync_fields(call->owner, call->state, &archive);
}

static _Noreturn void trap_unfinished(const api_external_t *call)
{
    guest_trap_because(TRAP_BAD_ARGUMENT,
                       "%s.%s failed, or took this frame's external results past %d MiB",
                       call->owner->name, call->name, API_JOURNAL_LIMIT >> 20);
}

bool api_external_replay(const api_external_t *call)
{
    api_host_t *host = api_caller()->host;
    api_journal_t *journal = &host->journal;
    if (is_left_out(call)) {
        return journal->is_playing || journal->is_faking;
    }
    if (!journal->is_playing) {
        /* This entry stays only if the call traps. */
        host->open_call_start = journal->recorded.size;
        archive_t archive = archive_saving_to(&journal->recorded);
        sync_heading(call, false, &archive);
        save_fields(call, &host->fields_before_call);
        if (journal->is_faking) {
            api_external_record(call);
        }
        return journal->is_faking;
    }
    archive_t archive = archive_loading_from(journal->pending);
    bool returned = sync_heading(call, false, &archive);
    if (returned && !archive.error) {
        sync_effects(call, false, &archive);
    }
    if (archive.error) {
        guest_trap_because(TRAP_DIVERGED, "%s.%s", call->owner->name, call->name);
    }
    journal->pending = archive.in;
    if (!returned) {
        trap_unfinished(call);
    }
    return true;
}

void api_external_record(const api_external_t *call)
{
    if (is_left_out(call)) {
        return;
    }
    api_host_t *host = api_caller()->host;
    buffer_t *recorded = &host->journal.recorded;
    size_t heading_size = recorded->size - host->open_call_start;
    buffer_truncate(recorded, host->open_call_start);
    archive_t archive = archive_saving_to(recorded);
    sync_heading(call, true, &archive);

    buffer_t fields = {0};
    save_fields(call, &fields);
    bool changed = !bytes_equal(buffer_bytes(&fields), buffer_bytes(&host->fields_before_call));
    buffer_free(&fields);
    sync_effects(call, changed, &archive);

    /* Room is kept for the entry of a later call that does not fit. */
    if (recorded->size + heading_size > API_JOURNAL_LIMIT) {
        buffer_truncate(recorded, host->open_call_start);
        sync_heading(call, false, &archive);
        trap_unfinished(call);
    }
}
