#include "timeline/format/chunks.h"

#define START_FIELDS                                                                             \
    CBOR_REQUIRED(start_chunk_t, seed, NUMBER), CBOR_OPTIONAL(start_chunk_t, behaviour, NUMBER), \
        CBOR_OPTIONAL(start_chunk_t, parameters, ITEM),                                          \
        CBOR_OPTIONAL(start_chunk_t, saved_game, BYTES)

#define RESULT_FIELDS                                                                             \
    CBOR_REQUIRED(frames_chunk_t, hashes, BYTES), CBOR_OPTIONAL(frames_chunk_t, external, ITEM),  \
        CBOR_OPTIONAL(frames_chunk_t, saves, BYTES), CBOR_OPTIONAL(frames_chunk_t, trap, NUMBER), \
        CBOR_OPTIONAL(frames_chunk_t, ended, FLAG)

static const cbor_field_t start_fields[] = {START_FIELDS, {0}};

static const cbor_field_t snapshot_fields[] = {
    START_FIELDS,
    CBOR_REQUIRED(start_chunk_t, frame, NUMBER),
    CBOR_OPTIONAL(start_chunk_t, first_frame, NUMBER),
    CBOR_REQUIRED(start_chunk_t, state, BYTES),
    CBOR_REQUIRED(start_chunk_t, pages, NUMBER),
    {0},
};

static const cbor_field_t page_fields[] = {
    CBOR_OPTIONAL(page_chunk_t, guest, NUMBER),
    CBOR_OPTIONAL(page_chunk_t, memory, NUMBER),
    CBOR_REQUIRED(page_chunk_t, index, NUMBER),
    CBOR_REQUIRED(page_chunk_t, data, BYTES),
    {0},
};

static const cbor_field_t boot_fields[] = {RESULT_FIELDS, {0}};

static const cbor_field_t frames_fields[] = {
    CBOR_REQUIRED(frames_chunk_t, first, NUMBER),
    CBOR_OPTIONAL(frames_chunk_t, restart, FLAG),
    CBOR_REQUIRED(frames_chunk_t, input, BYTES),
    RESULT_FIELDS,
    {0},
};

static const cbor_field_t checkpoint_fields[] = {
    CBOR_REQUIRED(checkpoint_chunk_t, frame, NUMBER),
    CBOR_REQUIRED(checkpoint_chunk_t, memory, NUMBER),
    CBOR_REQUIRED(checkpoint_chunk_t, globals, NUMBER),
    CBOR_REQUIRED(checkpoint_chunk_t, console, NUMBER),
    {0},
};

static const cbor_field_t note_fields[] = {CBOR_REQUIRED(note_chunk_t, text, TEXT), {0}};
static const cbor_field_t save_fields[] = {CBOR_REQUIRED(save_chunk_t, data, BYTES), {0}};
static const cbor_field_t no_fields[] = {{0}};

const chunk_type_t chunk_start = {"start", start_fields};
const chunk_type_t chunk_snapshot = {"snapshot", snapshot_fields};
const chunk_type_t chunk_page = {"page", page_fields};
const chunk_type_t chunk_boot = {"boot", boot_fields};
const chunk_type_t chunk_frames = {"frames", frames_fields};
const chunk_type_t chunk_checkpoint = {"checkpoint", checkpoint_fields};
const chunk_type_t chunk_note = {"note", note_fields};
const chunk_type_t chunk_save = {"save", save_fields};
const chunk_type_t chunk_end = {"end", no_fields};

bool chunk_is_known(bytes_t name)
{
    static const chunk_type_t *const types[] = {
        &chunk_frames, &chunk_checkpoint, &chunk_page, &chunk_start, &chunk_snapshot,
        &chunk_boot,   &chunk_note,       &chunk_save, &chunk_end,   NULL};
    for (const chunk_type_t *const *type = types; *type; type++) {
        if (bytes_equal_text(name, (*type)->name)) {
            return true;
        }
    }
    return false;
}
