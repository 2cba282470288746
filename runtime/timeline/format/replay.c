#include "timeline/format/replay.h"

#include "timeline/format/snapshot.h"

static bool take_frame(replay_t *replay, problem_t *problem)
{
    frame_t *frame = &replay->frame;
    if (!frame_cursor_take(&replay->frames, frame)) {
        return container_damaged(&replay->file, problem, "its input is malformed");
    }
    replay_mark_t *next = &replay->next;
    if (next->stage == STAGE_OVER && !frame->is_restart) {
        return container_out_of_place(&replay->file, problem);
    }
    bool may_skip = frame->is_restart && frame->number < GAME_FRAME_LIMIT;
    if (may_skip ? frame->number < next->frame : frame->number != next->frame) {
        return container_damaged(&replay->file, problem, "frames are missing or repeated");
    }
    bool has_more = frame_cursor_has_more(&replay->frames);
    replay->kind = replay->frames.is_boot ? EVENT_BOOT : EVENT_FRAME;
    next->offset = has_more ? replay->file.chunk_offset : container_tell(&replay->file);
    next->frames_taken = has_more ? replay->frames.taken : 0;
    next->frame = frame->number + !replay->frames.is_boot;
    next->stage = frame->trap || frame->ended ? STAGE_OVER : STAGE_RUNNING;
    return true;
}

static bool read_frames(replay_t *replay, const chunk_type_t *type, problem_t *problem)
{
    if (!frame_cursor_open(&replay->frames, &replay->file, type, problem)) {
        return false;
    }
    /* After a seek. A frame that fails here fails again in take_frame. */
    while (replay->frames.taken < replay->next.frames_taken &&
           frame_cursor_take(&replay->frames, &replay->frame)) {
    }
    return take_frame(replay, problem);
}

static bool read_start(replay_t *replay, const chunk_type_t *type, problem_t *problem)
{
    start_chunk_t chunk;
    game_start_free(&replay->start);
    if (!start_read(&replay->file, type, &chunk, &replay->start, problem)) {
        return false;
    }
    bool is_snapshot = type == &chunk_snapshot;
    replay->kind = is_snapshot ? EVENT_SNAPSHOT : EVENT_START;
    replay->frame = (frame_t){.number = chunk.frame};
    replay->pages = chunk.pages;
    replay->next.frame = chunk.frame;
    replay->next.stage = is_snapshot ? STAGE_RUNNING : STAGE_STARTED;
    return true;
}

static bool read_checkpoint(replay_t *replay, problem_t *problem)
{
    replay->kind = EVENT_CHECKPOINT;
    replay->checkpoint = (checkpoint_chunk_t){0};
    return container_read(&replay->file, &chunk_checkpoint, &replay->checkpoint, problem) &&
           (replay->checkpoint.frame == replay->next.frame ||
            container_out_of_place(&replay->file, problem));
}

static bool read_note(replay_t *replay, problem_t *problem)
{
    note_chunk_t chunk = {0};
    bool ok = container_read(&replay->file, &chunk_note, &chunk, problem);
    replay->kind = EVENT_NOTE;
    replay->note = chunk.text;
    return ok;
}

static bool read_chunk(replay_t *replay, problem_t *problem)
{
    container_t *file = &replay->file;
    replay->next.offset = container_tell(file);
    if (replay->next.stage == STAGE_STARTED) {
        return read_frames(replay, &chunk_boot, problem);
    }
    if (container_is_at(file, &chunk_snapshot)) {
        return read_start(replay, &chunk_snapshot, problem);
    }
    if (replay->next.stage == STAGE_EMPTY) {
        return read_start(replay, &chunk_start, problem);
    }
    if (container_is_at(file, &chunk_frames)) {
        return read_frames(replay, &chunk_frames, problem);
    }
    if (container_is_at(file, &chunk_checkpoint)) {
        return read_checkpoint(replay, problem);
    }
    if (container_is_at(file, &chunk_note)) {
        return read_note(replay, problem);
    }
    replay->kind = EVENT_END;
    return container_finish(file, problem);
}

/* Reads the pages again if the caller has loaded them, so that it need not say whether it has. */
static bool pass_pages(replay_t *replay, problem_t *problem)
{
    container_seek(&replay->file, replay->next.offset);
    bool ok = snapshot_skip_pages(&replay->file, replay->pages, problem);
    replay->pages = 0;
    replay->next.offset = container_tell(&replay->file);
    return ok;
}

bool replay_next(replay_t *replay, problem_t *problem)
{
    if (replay->pages && !pass_pages(replay, problem)) {
        return false;
    }
    replay->mark = replay->next;
    if (frame_cursor_has_more(&replay->frames)) {
        return take_frame(replay, problem);
    }
    if (replay->next.offset >= replay->whole_size) {
        replay->kind = EVENT_END;
        return true;
    }
    return container_next(&replay->file, problem) && read_chunk(replay, problem);
}

void replay_seek(replay_t *replay, const replay_mark_t *mark)
{
    replay->next = *mark;
    replay->pages = 0;
    replay->frames.chunk = (frames_chunk_t){0};
    container_seek(&replay->file, mark->offset);
}

static void summarise_event(const replay_t *replay, replay_summary_t *summary)
{
    const frame_t *frame = &replay->frame;
    if (replay->kind == EVENT_FRAME) {
        summary->length++;
        summary->has_restart |= frame->is_restart;
        if (frame->input.size || frame->is_restart) {
            summary->input_length = summary->length;
        }
    }
    summary->has_hang |= frame->trap == TRAP_INTERRUPTED;
    if (replay->kind == EVENT_SNAPSHOT && !summary->snapshots++) {
        summary->before_snapshot = replay->mark;
        summary->length_before_snapshot = summary->length;
    }
}

bool replay_open(replay_t *replay, const container_t *file, replay_summary_t *summary,
                 problem_t *problem)
{
    replay_mark_t first = {.offset = container_tell(file)};
    *replay = (replay_t){.file = *file, .next = first, .whole_size = UINT64_MAX};
    *summary = (replay_summary_t){0};
    bool ok = true;
    while ((ok = replay_next(replay, problem)) && replay->kind != EVENT_END) {
        summarise_event(replay, summary);
    }
    /* The mark is before what could not be read: for a snapshot, before all its pages. */
    summary->is_cut_short = !ok && replay->file.is_cut_short && replay->mark.stage >= STAGE_RUNNING;
    replay->whole_size = replay->mark.offset;
    replay->first = first;
    replay_seek(replay, &first);
    return ok || summary->is_cut_short;
}

void replay_close(replay_t *replay)
{
    container_close(&replay->file);
    game_start_free(&replay->start);
    buffer_free(&replay->frames.last_input);
}

replay_summary_t replay_summary_of(const char *path)
{
    container_t file;
    replay_t replay;
    replay_summary_t summary;
    problem_t ignored;
    if (!container_open(&file, path, &ignored) || file.kind != FILE_REPLAY) {
        container_close(&file);
        return (replay_summary_t){0};
    }
    bool is_read = replay_open(&replay, &file, &summary, &ignored);
    replay_close(&replay);
    return is_read ? summary : (replay_summary_t){0};
}
