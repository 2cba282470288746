#include "timeline/past.h"

#include <stdatomic.h>

#include "timeline/recorder.h"

/* The input and the external results follow it. */
typedef struct {
    uint32_t repeats;
    uint32_t input_size;
    uint32_t external_size;
    uint32_t is_restart;
} entry_t;

/* A stretch of frames. It grows only while it has one owner; a later stretch is an owner too. */
struct past {
    atomic_size_t owners;
    past_t *earlier;
    buffer_t entries;
    size_t last_entry;
    /* The first stretch has a snapshot, or else the other two. */
    bytes_t snapshot;
    game_start_t start;
    bytes_t boot_external;
};

static past_t *new_stretch(past_t *earlier)
{
    past_t *past = alloc_zeroed(1, sizeof *past);
    atomic_init(&past->owners, 1);
    past->earlier = earlier;
    return past;
}

past_t *past_of_boot(const game_t *game)
{
    past_t *past = new_stretch(NULL);
    past->start = game_start_copy(&game->start);
    past->boot_external = bytes_copy(game->external);
    return past;
}

past_t *past_of_snapshot(bytes_t snapshot)
{
    past_t *past = new_stretch(NULL);
    past->snapshot = bytes_copy(snapshot);
    return past;
}

past_t *past_keep(past_t *past)
{
    if (past) {
        past->owners++;
    }
    return past;
}

void past_release(past_t *past)
{
    while (past && !--past->owners) {
        past_t *earlier = past->earlier;
        buffer_free(&past->entries);
        free((void *)past->snapshot.data);
        game_start_free(&past->start);
        free((void *)past->boot_external.data);
        free(past);
        past = earlier;
    }
}

/* Returns the offset of the next. */
static size_t read_entry(const past_t *past, size_t offset, entry_t *entry, frame_t *frame)
{
    memcpy(entry, past->entries.data + offset, sizeof *entry);
    const uint8_t *input = past->entries.data + offset + sizeof *entry;
    *frame = (frame_t){.is_restart = entry->is_restart,
                       .input = {input, entry->input_size},
                       .external = {input + entry->input_size, entry->external_size}};
    return offset + sizeof *entry + entry->input_size + entry->external_size;
}

static bool repeat_last(past_t *past, const frame_t *frame)
{
    entry_t entry;
    frame_t last;
    read_entry(past, past->last_entry, &entry, &last);
    if (last.is_restart != frame->is_restart || !bytes_equal(last.input, frame->input) ||
        !bytes_equal(last.external, frame->external) || entry.repeats == UINT32_MAX) {
        return false;
    }
    entry.repeats++;
    memcpy(past->entries.data + past->last_entry, &entry, sizeof entry);
    return true;
}

past_t *past_add_frame(past_t *past, const frame_t *frame)
{
    if (past && past->owners > 1) {
        past = new_stretch(past);
    }
    if (past && !(past->entries.size && repeat_last(past, frame))) {
        entry_t entry = {1, (uint32_t)frame->input.size, (uint32_t)frame->external.size,
                         frame->is_restart};
        past->last_entry = past->entries.size;
        buffer_add(&past->entries, &entry, sizeof entry);
        buffer_add_bytes(&past->entries, frame->input);
        buffer_add_bytes(&past->entries, frame->external);
    }
    return past;
}

static game_t *record_start(const past_t *first, const cart_t *cart, recorder_t *recorder,
                            problem_t *problem)
{
    game_config_t config = {.cart = cart};
    game_t *game = first->snapshot.data ? snapshot_read_bytes(first->snapshot, &config, problem)
                                        : game_new(&config, &first->start, problem);
    if (game && first->snapshot.data) {
        recorder_add_game(recorder, NULL, game);
    } else if (game) {
        game_boot(game, &first->boot_external);
        recorder_add_boot(recorder, game);
    }
    return game;
}

static void record_stretch(const past_t *past, game_t *game, recorder_t *recorder)
{
    for (size_t offset = 0; offset < past->entries.size;) {
        entry_t entry;
        frame_t frame;
        offset = read_entry(past, offset, &entry, &frame);
        for (uint32_t i = 0; i < entry.repeats; i++) {
            frame.number = game_next_frame(game);
            recorder_announce_frame(recorder, game, &frame);
            if (frame.is_restart) {
                game_restart(game, frame.number, &frame.external);
            } else {
                game_step(game, frame.input, &frame.external);
            }
            recorder_add_frame(recorder, game, frame.input);
        }
    }
}

bool past_record(const past_t *past, const cart_t *cart, buffer_t *replay, problem_t *problem)
{
    if (!past) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "there is no replay, since the game was not recording from its start");
    }
    ARRAY_OF(const past_t *) stretches = {0};
    for (; past; past = past->earlier) {
        ARRAY_PUSH(&stretches, past);
    }
    recorder_t *recorder = recorder_in_memory(replay, cart);
    log_set_muted(true);
    game_t *game = record_start(stretches.items[stretches.count - 1], cart, recorder, problem);
    for (size_t i = stretches.count; game && i-- > 0;) {
        record_stretch(stretches.items[i], game, recorder);
    }
    bool ok = recorder_close(recorder, game) && game;
    game_free(game);
    log_set_muted(false);
    free(stretches.items);
    return ok;
}
