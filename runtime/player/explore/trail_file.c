#include "player/explore/trail_file.h"

#include "timeline/format/replay.h"
#include "timeline/format/sketch.h"

enum { LONGEST_LEG = 32 };

typedef struct {
    trail_t *trail;
    bool (*visit)(void *context);
    void *context;
    bool goes_on;
    buffer_t held; /* the input of the frames that are waiting to be played */
    uint32_t count;
} reader_t;

/* A changed cart may be over sooner than it was, and still be restarted. */
static void play(reader_t *reader, const frame_t *frame, uint32_t count)
{
    trail_t *trail = reader->trail;
    while (count && reader->goes_on && (!trail->here->is_over || frame->is_restart)) {
        trail_extend(trail, frame, count);
        count -= trail->here->length;
        reader->goes_on = reader->visit(reader->context);
    }
}

static void play_held(reader_t *reader)
{
    play(reader, &(frame_t){.input = buffer_bytes(&reader->held)}, reader->count);
    reader->count = 0;
}

static void add_frame(reader_t *reader, const frame_t *frame)
{
    bool is_plain = !frame->is_restart && !frame->external.size;
    if (!is_plain || reader->count == LONGEST_LEG ||
        !bytes_equal(frame->input, buffer_bytes(&reader->held))) {
        play_held(reader);
    }
    if (is_plain) {
        buffer_set(&reader->held, frame->input);
        reader->count++;
    } else {
        play(reader, frame, 1);
    }
}

static bool read_events(reader_t *reader, replay_t *replay, problem_t *problem)
{
    game_start_t start = {0};
    bool ok = true;
    while (ok && reader->goes_on && (ok = replay_next(replay, problem)) &&
           replay->kind != EVENT_END) {
        if (replay->kind == EVENT_START) {
            start = game_start_copy(&replay->start);
        } else if (replay->kind == EVENT_BOOT) {
            ok = trail_boot(reader->trail, &start, replay->frame.external, problem);
            reader->goes_on = ok && reader->visit(reader->context);
        } else if (replay->kind == EVENT_FRAME) {
            add_frame(reader, &replay->frame);
        }
    }
    play_held(reader);
    game_start_free(&start);
    return ok;
}

bool trail_read(trail_t *trail, const char *path, bool (*visit)(void *context), void *context,
                problem_t *problem)
{
    container_t file;
    if (!container_open(&file, path, problem) ||
        !container_expect(&file, FILE_REPLAY, trail->pilot->player->cart, problem)) {
        container_close(&file);
        return false;
    }
    replay_t replay;
    replay_summary_t summary;
    reader_t reader = {trail, visit, context, .goes_on = true};
    bool ok = replay_open(&replay, &file, &summary, problem) &&
              (!summary.snapshots ||
               FAIL(problem, STATUS_BAD_INPUT,
                    "%s: it loads a snapshot, so its input does not play from a boot", path)) &&
              read_events(&reader, &replay, problem);
    replay_close(&replay);
    buffer_free(&reader.held);
    return ok;
}

bool trail_write(const trail_t *trail, leg_t *leg, const char *path, problem_t *problem)
{
    sketch_t sketch = sketch_begin(path, trail->pilot->player->cart->console);
    sketch_add_start(&sketch, leg->root->start);
    sketch_add_boot(&sketch, leg->root->external);
    legs_t legs = leg_path(leg);
    for (size_t i = 0; i < legs.count; i++) {
        for (uint32_t j = 0; j < legs.items[i]->length; j++) {
            sketch_add_frame(&sketch, leg_frame(legs.items[i], j));
        }
    }
    free(legs.items);
    return sketch_finish(&sketch, problem);
}

/* A frame at a time, so that it does not depend on how the play is divided into legs. */
uint64_t leg_hash(const leg_t *leg)
{
    const game_start_t *start = leg->root->start;
    uint64_t hash = hash64(start->saved_game.data, start->saved_game.size, start->seed);
    for (size_t i = 0; i < start->parameters.count; i++) {
        bytes_t value = start->parameters.items[i].value;
        hash = hash64(value.data, value.size, hash);
    }
    for (; leg; leg = leg->parent) {
        uint64_t input = hash64(leg->input, leg->input_size, leg->is_restart);
        for (uint32_t i = 0; i < leg->length; i++) {
            hash = hash64(&input, sizeof input, hash);
        }
    }
    return hash;
}
