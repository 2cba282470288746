/* Reads a replay as a series of events, checking that they are in order. It needs no cart. */
#pragma once

#include "timeline/format/frames.h"
#include "timeline/format/start.h"

typedef enum {
    EVENT_START, /* always followed by the boot */
    EVENT_BOOT,
    EVENT_SNAPSHOT, /* the container is at its chunk, for snapshot_read */
    EVENT_FRAME,
    EVENT_CHECKPOINT,
    EVENT_NOTE,
    EVENT_END, /* also where a file is cut short */
} event_kind_t;

/* A place between two events. */
typedef struct {
    uint64_t offset;
    size_t frames_taken; /* from the chunk at that offset */
    uint64_t frame;      /* the next to run */
    enum { STAGE_EMPTY, STAGE_STARTED, STAGE_RUNNING, STAGE_OVER } stage;
} replay_mark_t;

typedef struct {
    container_t file;
    replay_mark_t first;
    replay_mark_t mark; /* before the current event */

    /* The current event. Only the members of its kind are set. */
    event_kind_t kind;
    game_start_t start; /* of a snapshot too */
    frame_t frame;      /* of a boot too; of a snapshot, only the number */
    checkpoint_chunk_t checkpoint;
    bytes_t note;

    replay_mark_t next;
    uint64_t whole_size; /* up to its end, or to where it is cut short */
    frame_cursor_t frames;
    uint64_t pages; /* that follow the current snapshot chunk */
} replay_t;

/* What one pass over the file finds. */
typedef struct {
    uint64_t length;       /* in frames */
    uint64_t input_length; /* up to the last frame with input or a restart */
    uint64_t snapshots;
    replay_mark_t before_snapshot; /* the first */
    uint64_t length_before_snapshot;
    bool has_restart;
    bool has_hang;
    bool is_cut_short;
} replay_summary_t;

/* Takes over an open container, and checks all of it. Close the replay even if this fails. */
MUST_USE bool replay_open(replay_t *replay, const container_t *file, replay_summary_t *summary,
                          problem_t *problem);
void replay_close(replay_t *replay);
/* Zeroed unless the file is a replay that can be read. */
replay_summary_t replay_summary_of(const char *path);

MUST_USE bool replay_next(replay_t *replay, problem_t *problem);
/* Makes the event after the mark the next. */
void replay_seek(replay_t *replay, const replay_mark_t *mark);
