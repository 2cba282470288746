#include "commands/test/prepend.h"

#include "base/os_draft.h"
#include "timeline/format/replay.h"

/* An hour. */
enum { LONGEST_SCRIPT = 3600 * FRAMES_PER_SECOND };

typedef struct {
    os_draft_t *draft;
    buffer_t chunks;
    frame_batch_t batch;
} writer_t;

bool prepend_check(const script_t *script, const char *script_path, const console_t *console,
                   problem_t *problem)
{
    uint64_t first = 0;
    const char *fault = console->commands || !console->pack_input
                            ? "this game takes no input from a script"
                        : !script->count                          ? "it has no lines"
                        : prepend_length(script) > LONGEST_SCRIPT ? "it lasts over an hour"
                        : script_find_restart(script, &first)     ? "it restarts the game"
                                                                  : NULL;
    return !fault || FAIL(problem, STATUS_BAD_INPUT, "%s cannot be put before the replays: %s",
                          script_path, fault);
}

static void flush(writer_t *writer, const chunk_type_t *type)
{
    if (writer->batch.count) {
        frame_batch_encode(&writer->batch, type, &writer->chunks);
        frame_batch_clear(&writer->batch);
    }
    os_draft_add(writer->draft, buffer_bytes(&writer->chunks));
    buffer_truncate(&writer->chunks, 0);
}

static void add_frame(writer_t *writer, frame_t frame)
{
    if (frame.is_restart || frame_batch_is_full(&writer->batch)) {
        flush(writer, &chunk_frames);
    }
    frame_batch_add(&writer->batch, &frame);
}

static void add_beginning(writer_t *writer, const replay_t *replay, const script_t *script,
                          const console_t *console)
{
    frame_t boot = {.external = replay->frame.external};
    frame_batch_add(&writer->batch, &boot);
    flush(writer, &chunk_boot);
    buffer_t input = {0};
    for (uint64_t frame = 0; frame < prepend_length(script); frame++) {
        controls_t controls = script_controls(script, frame);
        buffer_truncate(&input, 0);
        console->pack_input(&controls, &input);
        add_frame(writer, (frame_t){frame, .input = buffer_bytes(&input)});
    }
    buffer_free(&input);
}

static void add_event(writer_t *writer, const replay_t *replay, const script_t *script,
                      const console_t *console)
{
    if (replay->kind == EVENT_START) {
        start_chunk_t start = {0};
        buffer_t parameters = {0};
        start_encode(&replay->start, &start, &parameters);
        container_add_chunk(&writer->chunks, &chunk_start, &start);
        buffer_free(&parameters);
    } else if (replay->kind == EVENT_BOOT) {
        add_beginning(writer, replay, script, console);
    } else if (replay->kind == EVENT_FRAME) {
        frame_t frame = replay->frame;
        frame.number += prepend_length(script);
        add_frame(writer, frame);
    } else if (replay->kind == EVENT_NOTE || replay->kind == EVENT_END) {
        flush(writer, &chunk_frames);
        container_add_chunk(&writer->chunks, replay->kind == EVENT_END ? &chunk_end : &chunk_note,
                            &(note_chunk_t){replay->note});
    }
}

static bool copy_events(replay_t *replay, const script_t *script, const console_t *console,
                        const char *output, problem_t *problem)
{
    writer_t writer = {.draft = os_draft_begin(output, 0)};
    /* No cart has this identity, so only output will be compared. */
    container_add_header(&writer.chunks, FILE_REPLAY, FILE_VERSION_LATEST,
                         &(cart_t){console, .title = ""});
    bool ok;
    do {
        ok = replay_next(replay, problem);
        if (ok) {
            add_event(&writer, replay, script, console);
        }
    } while (ok && replay->kind != EVENT_END);
    flush(&writer, &chunk_frames);
    frame_batch_free(&writer.batch);
    buffer_free(&writer.chunks);
    if (!ok) {
        os_draft_discard(writer.draft);
    }
    return ok && os_draft_finish(writer.draft, problem);
}

bool prepend_write(const script_t *script, const console_t *console, const char *replay_path,
                   const char *output, problem_t *problem)
{
    container_t file;
    if (!container_open(&file, replay_path, problem) ||
        !container_expect(&file, FILE_REPLAY, &(cart_t){.console = console}, problem)) {
        container_close(&file);
        return false;
    }
    replay_t replay;
    replay_summary_t summary;
    bool ok = replay_open(&replay, &file, &summary, problem) &&
              (!summary.is_cut_short ||
               FAIL(problem, STATUS_BAD_INPUT, "not updated, because the file was cut short")) &&
              (!summary.snapshots ||
               FAIL(problem, STATUS_BAD_INPUT,
                    "not updated, because it loads a snapshot, whose frames cannot be moved")) &&
              copy_events(&replay, script, console, output, problem);
    replay_close(&replay);
    return ok;
}
