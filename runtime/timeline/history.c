#include "timeline/history.h"

#include "machine/state.h"

enum {
    CLOSEST_SPACING = 8,
    POINT_OVERHEAD = 2048, /* covers its marks, and bounds the number of points */
};

static size_t point_size(const history_point_t *point)
{
    return POINT_OVERHEAD + game_image_size(point->image) + point->frames.size;
}

static size_t total_size(const history_t *history)
{
    return history->size + guest_image_total_size();
}

static void free_point(history_t *history, history_point_t *point)
{
    history->size -= point_size(point);
    game_image_free(point->image);
    frame_batch_free(&point->recording.waiting);
    buffer_free(&point->frames);
}

/* Drops the oldest points, even all of them, until `growth` more bytes would fit. With none left, a
 * capture replaces the guests' copies one page at a time, and so takes no more room. */
static void make_room(history_t *history, const game_t *game, size_t growth)
{
    size_t budget = HISTORY_BUDGET + game_memory_size(game);
    history_point_t *points = history->points.items;
    size_t dropped = 0;
    while (dropped < history->points.count && total_size(history) + growth > budget) {
        free_point(history, &points[dropped++]);
    }
    if (dropped) {
        history->points.count -= dropped;
        memmove(points, points + dropped, history->points.count * sizeof *points);
    }
}

static history_point_t *last_point(const history_t *history)
{
    return history->points.count ? &history->points.items[history->points.count - 1] : NULL;
}

history_point_t *history_consider(history_t *history, game_t *game, uint64_t position)
{
    const history_point_t *last = last_point(history);
    if (game->outcome.phase == GAME_TRAPPED ||
        (last && position - last->position < history->spacing)) {
        return NULL;
    }
    /* The first image is whole; the others cost only what has changed. */
    size_t cost = 0;
    if (last) {
        cost = game_changed_size(game) + POINT_OVERHEAD + game_image_size(last->image);
        make_room(history, game, cost);
    }
    history_point_t point = {.position = position, .image = game_capture(game)};
    history->size += point_size(&point);
    ARRAY_PUSH(&history->points, point);
    history->spacing = CLOSEST_SPACING + cost * HISTORY_FRAMES / HISTORY_BUDGET;
    return last_point(history);
}

void history_add_frame(history_t *history, const frame_t *frame)
{
    history_point_t *last = last_point(history);
    if (last) {
        history->size -= last->frames.size;
        cbor_add_number(&last->frames, frame->number);
        cbor_add_number(&last->frames, frame->is_restart);
        cbor_add_bytes(&last->frames, frame->input);
        cbor_add_bytes(&last->frames, frame->external);
        history->size += last->frames.size;
    }
}

bool history_take_frame(cbor_cursor_t *frames, frame_t *frame)
{
    *frame = (frame_t){.number = cbor_take_number(frames)};
    frame->is_restart = cbor_take_number(frames);
    frame->input = cbor_take_bytes(frames);
    frame->external = cbor_take_bytes(frames);
    return !frames->failed;
}

const history_point_t *history_find(const history_t *history, uint64_t position)
{
    size_t count = history->points.count;
    while (count && history->points.items[count - 1].position > position) {
        count--;
    }
    return count ? &history->points.items[count - 1] : NULL;
}

buffer_t history_return_to(history_t *history, const history_point_t *point)
{
    history_point_t *last = last_point(history);
    for (; last != point; last--) {
        free_point(history, last);
        history->points.count--;
    }
    buffer_t frames = last->frames;
    history->size -= frames.size;
    last->frames = (buffer_t){0};
    return frames;
}

void history_clear(history_t *history)
{
    for (size_t i = 0; i < history->points.count; i++) {
        free_point(history, &history->points.items[i]);
    }
    free(history->points.items);
    *history = (history_t){0};
}
