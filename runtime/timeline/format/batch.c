#include "timeline/format/batch.h"

#include "timeline/game.h"

void parameter_list_sync(parameter_list_t *list, archive_t *archive)
{
    uint32_t count = (uint32_t)list->count;
    archive_at_most(archive, &count, PARAMETER_LIMIT, "there are too many parameters");
    for (size_t i = 0; i < count && !archive->error; i++) {
        buffer_t name = {0};
        buffer_t value = {0};
        if (!archive_is_loading(archive)) {
            buffer_add_text(&name, list->items[i].name);
            buffer_add_bytes(&value, list->items[i].value);
        }
        archive_buffer(archive, &name, UINT32_MAX);
        archive_buffer(archive, &value, UINT32_MAX);
        if (archive_is_loading(archive)) {
            parameter_list_add(list, buffer_bytes(&name), buffer_bytes(&value));
        }
        buffer_free(&name);
        buffer_free(&value);
    }
}

void batch_sync(batch_t *batch, size_t guest_count, archive_t *archive)
{
    ARCHIVE_NUMBER(archive, &batch->frames);
    archive_bool(archive, &batch->is_filmed);
    archive_at_most(archive, &batch->behaviour, BEHAVIOUR_LATEST, "the behaviour is unknown");
    archive_at_most(archive, &batch->seat_count, SEAT_LIMIT, "a match has too many seats");
    if (!archive_require(archive, batch->seat_count > 0, "a match has no seat")) {
        return;
    }
    archive_at_most(archive, &batch->match_count, BATCH_SEAT_LIMIT / batch->seat_count,
                    "the batch has too many matches");
    archive_at_most(archive, &batch->list_count, batch->match_count, "there are too many maps");
    archive_require(archive, batch->list_count > 0, "the batch has no parameters");
    for (size_t i = 0; i < batch->match_count; i++) {
        archive_at_most(archive, &batch->lists[i], batch->list_count - 1, "a match has no map");
    }
    archive_bytes(archive, batch->seeds, batch->match_count * sizeof *batch->seeds);
    for (size_t i = 0; i < (size_t)batch->match_count * batch->seat_count; i++) {
        archive_at_most(archive, &batch->guests[i], (uint32_t)guest_count - 1,
                        "a seat is given to a player that the game lacks");
    }
}

static void sync_text(char *text, size_t capacity, archive_t *archive)
{
    uint32_t size = archive_is_loading(archive) ? 0 : (uint32_t)strlen(text);
    archive_at_most(archive, &size, (uint32_t)capacity - 1, "a result's text is too long");
    archive_bytes(archive, text, size);
    text[size] = '\0';
}

void batch_sync_outcome(uint64_t *frames_played, seat_result_t *results, size_t seat_count,
                        archive_t *archive)
{
    ARCHIVE_NUMBER(archive, frames_played);
    for (seat_result_t *result = results; result < results + seat_count; result++) {
        sync_text(result->name, sizeof result->name, archive);
        sync_text(result->version, sizeof result->version, archive);
        sync_text(result->status, sizeof result->status, archive);
        sync_text(result->reason, sizeof result->reason, archive);
        ARCHIVE_NUMBER(archive, &result->rank);
        ARCHIVE_NUMBER(archive, &result->score);
        ARCHIVE_NUMBER(archive, &result->fuel);
        ARCHIVE_NUMBER(archive, &result->missed_turns);
    }
}
