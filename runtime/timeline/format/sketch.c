#include "timeline/format/sketch.h"

#include "timeline/format/start.h"

static void flush(sketch_t *sketch, const chunk_type_t *type)
{
    if (sketch->batch.count) {
        frame_batch_encode(&sketch->batch, type, &sketch->chunks);
        frame_batch_clear(&sketch->batch);
    }
    os_draft_add(sketch->draft, buffer_bytes(&sketch->chunks));
    buffer_truncate(&sketch->chunks, 0);
}

sketch_t sketch_begin(const char *path, const console_t *console)
{
    sketch_t sketch = {.draft = os_draft_begin(path, 0)};
    /* No cart has this identity, so only output will be compared. */
    container_add_header(&sketch.chunks, FILE_REPLAY, FILE_VERSION_LATEST,
                         &(cart_t){console, .title = ""});
    return sketch;
}

void sketch_add_start(sketch_t *sketch, const game_start_t *start)
{
    start_chunk_t chunk = {0};
    buffer_t parameters = {0};
    start_encode(start, &chunk, &parameters);
    container_add_chunk(&sketch->chunks, &chunk_start, &chunk);
    buffer_free(&parameters);
}

void sketch_add_boot(sketch_t *sketch, bytes_t external)
{
    frame_batch_add(&sketch->batch, &(frame_t){.external = external});
    flush(sketch, &chunk_boot);
}

void sketch_add_frame(sketch_t *sketch, frame_t frame)
{
    if (frame.is_restart || frame_batch_is_full(&sketch->batch)) {
        flush(sketch, &chunk_frames);
    }
    frame_batch_add(&sketch->batch, &frame);
}

void sketch_add_note(sketch_t *sketch, bytes_t text)
{
    flush(sketch, &chunk_frames);
    container_add_chunk(&sketch->chunks, &chunk_note, &(note_chunk_t){text});
}

static void free_buffers(sketch_t *sketch)
{
    frame_batch_free(&sketch->batch);
    buffer_free(&sketch->chunks);
}

bool sketch_finish(sketch_t *sketch, problem_t *problem)
{
    flush(sketch, &chunk_frames);
    container_add_chunk(&sketch->chunks, &chunk_end, &(note_chunk_t){0});
    flush(sketch, &chunk_frames);
    free_buffers(sketch);
    return os_draft_finish(sketch->draft, problem);
}

void sketch_discard(sketch_t *sketch)
{
    free_buffers(sketch);
    os_draft_discard(sketch->draft);
}
