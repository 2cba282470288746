#include "timeline/recorder.h"

#include "base/os_output.h"
#include "base/text.h"
#include "timeline/format/start.h"

enum {
    CHECKPOINT_FRAMES = 2 * FRAMES_PER_SECOND,
    MEMORY_PER_CHECKPOINT_STEP = 8 << 20,
    ROUNDS_BEFORE_HANG = 7, /* of patience; sooner than the player abandons a game */
};

#define PATIENCE_NS (400 * NS_PER_MS)

struct recorder {
    os_output_t *output; /* or else the next, which cannot be cut back */
    buffer_t *memory;
    uint64_t header_size;
    os_thread_t *thread;

    os_monitor_t *monitor; /* guards the rest */
    recorder_mark_t now;
    size_t waiting_written; /* how many of the waiting frames are in the file for the time being */
    frame_t announced;
    unsigned rounds_to_hang; /* 0 unless the announced frame is running, and not yet written */
    bool has_written_hang;
    buffer_t chunks;
    bool has_failed;
    bool is_closing;
};

static void fail(recorder_t *recorder, const problem_t *problem)
{
    if (!recorder->has_failed) {
        log_notice("%s; the recording stops here", problem->text);
        recorder->has_failed = true;
    }
}

static void write_bytes(recorder_t *recorder, bytes_t bytes)
{
    problem_t problem;
    if (recorder->memory) {
        buffer_add_bytes(recorder->memory, bytes);
    } else if (!recorder->has_failed &&
               !os_output_write(recorder->output, recorder->now.offset, bytes, &problem)) {
        fail(recorder, &problem);
    }
}

/* Whatever is written next covers it, being at least as long. */
static void write_for_now(recorder_t *recorder)
{
    if (recorder->output && os_output_is_seekable(recorder->output)) {
        write_bytes(recorder, buffer_bytes(&recorder->chunks));
    }
    buffer_truncate(&recorder->chunks, 0);
}

static void write_for_good(recorder_t *recorder)
{
    write_bytes(recorder, buffer_bytes(&recorder->chunks));
    recorder->now.offset += recorder->chunks.size;
    buffer_truncate(&recorder->chunks, 0);
}

static void close_batch(recorder_t *recorder, const chunk_type_t *type)
{
    if (recorder->now.waiting.count) {
        frame_batch_encode(&recorder->now.waiting, type, &recorder->chunks);
        frame_batch_clear(&recorder->now.waiting);
        recorder->waiting_written = 0;
    }
}

static void write_hang_for_now(recorder_t *recorder)
{
    const frame_t *announced = &recorder->announced;
    frame_batch_t batch = {0};
    frame_batch_copy(&batch, &recorder->now.waiting);
    frame_batch_add(&batch, &(frame_t){.number = announced->number,
                                       .is_restart = announced->is_restart,
                                       .input = announced->input,
                                       .trap = TRAP_INTERRUPTED});
    frame_batch_encode(&batch, &chunk_frames, &recorder->chunks);
    frame_batch_free(&batch);
    container_add_chunk(&recorder->chunks, &chunk_end, NULL);
    write_for_now(recorder);
    recorder->has_written_hang = os_output_is_seekable(recorder->output);
}

/* Drops from the file all that was written only for the time being. */
static void cut_file(recorder_t *recorder)
{
    recorder->waiting_written = 0;
    recorder->has_written_hang = false;
    problem_t problem;
    if (!recorder->has_failed &&
        !os_output_truncate(recorder->output, recorder->now.offset, &problem)) {
        fail(recorder, &problem);
    }
}

static void keep_up(void *context)
{
    recorder_t *recorder = context;
    os_monitor_lock(recorder->monitor);
    while (!recorder->is_closing) {
        os_monitor_wait(recorder->monitor, PATIENCE_NS);
        const frame_batch_t *waiting = &recorder->now.waiting;
        if (waiting->count > recorder->waiting_written) {
            frame_batch_encode(waiting, &chunk_frames, &recorder->chunks);
            write_for_now(recorder);
            recorder->waiting_written = waiting->count;
        }
        if (recorder->rounds_to_hang && !--recorder->rounds_to_hang) {
            write_hang_for_now(recorder);
        }
    }
    os_monitor_unlock(recorder->monitor);
}

static recorder_t *new_recorder(os_output_t *output, buffer_t *memory, const cart_t *cart)
{
    recorder_t *recorder = alloc_zeroed(1, sizeof *recorder);
    recorder->output = output;
    recorder->memory = memory;
    container_add_header(&recorder->chunks, FILE_REPLAY, FILE_VERSION_2, cart);
    write_for_good(recorder);
    recorder->header_size = recorder->now.offset;
    recorder->monitor = os_monitor_new();
    return recorder;
}

recorder_t *recorder_in_memory(buffer_t *replay, const cart_t *cart)
{
    return new_recorder(NULL, replay, cart);
}

recorder_t *recorder_open(const char *path, const cart_t *cart, problem_t *problem)
{
    os_output_t *output = os_output_open(path, problem);
    if (!output) {
        return NULL;
    }
    recorder_t *recorder = new_recorder(output, NULL, cart);
    recorder->thread = os_thread_start(keep_up, recorder, 0);
    return recorder;
}

static bool lock(recorder_t *recorder)
{
    if (recorder) {
        os_monitor_lock(recorder->monitor);
    }
    return recorder;
}

static void add_checkpoint(recorder_t *recorder, game_t *game)
{
    close_batch(recorder, &chunk_frames);
    state_hashes_t hashes = game_state_hashes(game);
    checkpoint_chunk_t chunk = {game->frame, hashes.memory, hashes.globals, hashes.console};
    container_add_chunk(&recorder->chunks, &chunk_checkpoint, &chunk);
    recorder->now.checkpoint_frame = game->frame;
}

static void add_last_checkpoint(recorder_t *recorder, game_t *game)
{
    close_batch(recorder, &chunk_frames);
    if (game && game->outcome.phase != GAME_TRAPPED &&
        game->frame != recorder->now.checkpoint_frame) {
        add_checkpoint(recorder, game);
    }
}

/* With no thread to wait for a hang or a pause, the file is written ahead of every one. */
static bool writes_ahead(const recorder_t *recorder)
{
    return recorder->output && !recorder->thread;
}

/* Once a game has stopped, its replay is whole even if the program never closes it. */
static void write_what_is_ready(recorder_t *recorder, const game_t *game)
{
    if (recorder->chunks.size) {
        write_for_good(recorder);
    }
    if (writes_ahead(recorder) && recorder->now.waiting.count) {
        frame_batch_encode(&recorder->now.waiting, &chunk_frames, &recorder->chunks);
    }
    if (!game_is_running(game) || writes_ahead(recorder)) {
        container_add_chunk(&recorder->chunks, &chunk_end, NULL);
        write_for_now(recorder);
    }
}

void recorder_add_boot(recorder_t *recorder, game_t *game)
{
    if (!lock(recorder)) {
        return;
    }
    start_chunk_t start = {0};
    buffer_t parameters = {0};
    start_encode(&game->start, &start, &parameters);
    container_add_chunk(&recorder->chunks, &chunk_start, &start);
    buffer_free(&parameters);
    frame_t boot = frame_of_game(game, (bytes_t){0});
    frame_batch_add(&recorder->now.waiting, &boot);
    close_batch(recorder, &chunk_boot);
    if (!boot.trap) {
        add_checkpoint(recorder, game);
    }
    write_what_is_ready(recorder, game);
    os_monitor_unlock(recorder->monitor);
}

static void copy_snapshot(recorder_t *recorder, const snapshot_source_t *source)
{
    container_t *file = source->file;
    problem_t problem;
    container_seek(file, source->start);
    while (!recorder->has_failed && container_tell(file) < source->end) {
        if (container_next(file, &problem)) {
            buffer_add_bytes(&recorder->chunks, file->chunk);
            write_for_good(recorder);
        } else {
            fail(recorder, &problem);
        }
    }
    container_seek(file, source->end);
}

void recorder_add_snapshot(recorder_t *recorder, game_t *replaced, const snapshot_source_t *source,
                           const game_t *game)
{
    if (!lock(recorder)) {
        return;
    }
    add_last_checkpoint(recorder, replaced);
    write_for_good(recorder);
    copy_snapshot(recorder, source);
    recorder->now.checkpoint_frame = game->frame;
    write_what_is_ready(recorder, game);
    os_monitor_unlock(recorder->monitor);
}

void recorder_add_game(recorder_t *recorder, game_t *replaced, game_t *game)
{
    if (!lock(recorder)) {
        return;
    }
    add_last_checkpoint(recorder, replaced);
    write_for_good(recorder);
    problem_t problem;
    if (!snapshot_write_chunks(game, &recorder->chunks, &problem)) {
        fail(recorder, &problem);
    }
    recorder->now.checkpoint_frame = game->frame;
    write_what_is_ready(recorder, game);
    os_monitor_unlock(recorder->monitor);
}

/* Hashing takes time in proportion to memory, so checkpoints thin out as it grows. */
static bool is_checkpoint_due(const recorder_t *recorder, const game_t *game)
{
    uint64_t elapsed = game->frame - recorder->now.checkpoint_frame;
    return elapsed >= CHECKPOINT_FRAMES &&
           elapsed >= CHECKPOINT_FRAMES * (game_memory_size(game) / MEMORY_PER_CHECKPOINT_STEP);
}

void recorder_announce_frame(recorder_t *recorder, game_t *game, const frame_t *frame)
{
    if (!lock(recorder)) {
        return;
    }
    if (frame->is_restart) {
        add_last_checkpoint(recorder, game);
        write_for_good(recorder);
    }
    recorder->announced = *frame;
    recorder->rounds_to_hang = ROUNDS_BEFORE_HANG;
    if (writes_ahead(recorder)) {
        cut_file(recorder);
        write_hang_for_now(recorder);
    }
    os_monitor_unlock(recorder->monitor);
}

void recorder_add_frame(recorder_t *recorder, game_t *game, bytes_t input)
{
    if (!lock(recorder)) {
        return;
    }
    recorder->rounds_to_hang = 0;
    if (recorder->has_written_hang) {
        cut_file(recorder);
    }
    frame_t frame = frame_of_game(game, input);
    frame_batch_add(&recorder->now.waiting, &frame);
    if (frame.ended || (!frame.trap && is_checkpoint_due(recorder, game))) {
        add_checkpoint(recorder, game);
    } else if (frame_batch_is_full(&recorder->now.waiting)) {
        close_batch(recorder, &chunk_frames);
    }
    write_what_is_ready(recorder, game);
    os_monitor_unlock(recorder->monitor);
}

void recorder_add_note(recorder_t *recorder, bytes_t text)
{
    if (!lock(recorder)) {
        return;
    }
    buffer_t valid = {0};
    text_add_utf8(&valid, text);
    close_batch(recorder, &chunk_frames);
    container_add_chunk(&recorder->chunks, &chunk_note, &(note_chunk_t){buffer_bytes(&valid)});
    write_for_good(recorder);
    buffer_free(&valid);
    os_monitor_unlock(recorder->monitor);
}

static void copy_mark(recorder_mark_t *to, const recorder_mark_t *from)
{
    to->offset = from->offset;
    to->checkpoint_frame = from->checkpoint_frame;
    frame_batch_copy(&to->waiting, &from->waiting);
}

void recorder_mark(recorder_t *recorder, recorder_mark_t *mark)
{
    if (lock(recorder)) {
        copy_mark(mark, &recorder->now);
        os_monitor_unlock(recorder->monitor);
    }
}

void recorder_cut_back(recorder_t *recorder, const recorder_mark_t *mark)
{
    if (!lock(recorder)) {
        return;
    }
    copy_mark(&recorder->now, mark ? mark : &(recorder_mark_t){.offset = recorder->header_size});
    cut_file(recorder);
    os_monitor_unlock(recorder->monitor);
}

bool recorder_has_failed(recorder_t *recorder)
{
    if (!lock(recorder)) {
        return false;
    }
    bool has_failed = recorder->has_failed;
    os_monitor_unlock(recorder->monitor);
    return has_failed;
}

bool recorder_close(recorder_t *recorder, game_t *game)
{
    if (!lock(recorder)) {
        return true;
    }
    add_last_checkpoint(recorder, game);
    container_add_chunk(&recorder->chunks, &chunk_end, NULL);
    write_for_good(recorder);
    recorder->is_closing = true;
    os_monitor_notify(recorder->monitor);
    os_monitor_unlock(recorder->monitor);

    if (recorder->output) {
        os_thread_join(recorder->thread);
        problem_t problem;
        if (!os_output_close(recorder->output, &problem)) {
            fail(recorder, &problem);
        }
    }
    bool ok = !recorder->has_failed;
    os_monitor_free(recorder->monitor);
    frame_batch_free(&recorder->now.waiting);
    buffer_free(&recorder->chunks);
    free(recorder);
    return ok;
}
