#include "player/explore/trail.h"

#include "machine/state.h"

enum { SNAPSHOTS_LIMIT = 256 << 20, BYTES_COPIED_IN_A_FRAME = 2048 };

typedef struct snapshot {
    game_image_t *image;
    size_t index; /* in `with_snapshots` */
    size_t size;
    uint64_t last_use;
    uint8_t reached[];
} snapshot_t;

static size_t size_of_legs;

size_t legs_size(void)
{
    return size_of_legs;
}

static size_t size_of(const leg_t *leg)
{
    return sizeof *leg + leg->input_size + leg->external.size;
}

static void forget_snapshot(trail_t *trail, leg_t *leg)
{
    snapshot_t *snapshot = leg->snapshot;
    leg_t *last = trail->with_snapshots.items[--trail->with_snapshots.count];
    trail->with_snapshots.items[snapshot->index] = last;
    last->snapshot->index = snapshot->index;
    trail->snapshots_size -= snapshot->size;
    game_image_free(snapshot->image);
    free(snapshot);
    leg->snapshot = NULL;
}

leg_t *leg_hold(leg_t *leg)
{
    if (leg) {
        leg->holders++;
    }
    return leg;
}

void leg_release(trail_t *trail, leg_t *leg)
{
    while (leg && !--leg->holders) {
        leg_t *parent = leg->parent;
        if (leg->snapshot) {
            forget_snapshot(trail, leg);
        }
        if (leg->start) {
            game_start_free(leg->start);
            free(leg->start);
        }
        size_of_legs -= size_of(leg);
        free((void *)leg->external.data);
        free(leg);
        leg = parent;
    }
}

void leg_put(trail_t *trail, leg_t **place, leg_t *leg)
{
    leg_t *old = *place;
    *place = leg_hold(leg);
    leg_release(trail, old);
}

/* The legs after `earlier`, which may be NULL, up to the given one. */
static legs_t path_after(const leg_t *earlier, leg_t *leg)
{
    legs_t path = {0};
    for (; leg != earlier; leg = leg->parent) {
        ARRAY_PUSH(&path, leg);
    }
    for (size_t i = 0; i < path.count / 2; i++) {
        leg = path.items[i];
        path.items[i] = path.items[path.count - 1 - i];
        path.items[path.count - 1 - i] = leg;
    }
    return path;
}

legs_t leg_path(leg_t *leg)
{
    return path_after(NULL, leg);
}

frame_t leg_frame(const leg_t *leg, uint32_t index)
{
    return (frame_t){leg->position - leg->length + index, leg->is_restart,
                     .input = {leg->input, leg->input_size},
                     .external = index + 1 == leg->length ? leg->external : (bytes_t){0}};
}

static leg_t *add_leg(trail_t *trail, leg_t *parent, bytes_t input)
{
    leg_t *leg = alloc_zeroed(1, sizeof *leg + input.size);
    leg->parent = leg_hold(parent);
    leg->root = parent ? parent->root : leg;
    leg->position = parent ? parent->position : 0;
    leg->input_size = input.size;
    if (input.size) {
        memcpy(leg->input, input.data, input.size);
    }
    size_of_legs += size_of(leg);
    leg_put(trail, &trail->here, leg);
    return leg;
}

static void note_outcome(trail_t *trail)
{
    const game_t *game = trail->pilot->game;
    trail->here->is_over = !game_is_running(game);
    if (game->external.size) {
        trail->here->external = bytes_copy(game->external);
        size_of_legs += game->external.size;
    }
    if (pilot_look(trail->pilot)) {
        trail->on_failure(trail->context);
    }
}

bool trail_boot(trail_t *trail, const game_start_t *start, bytes_t external, problem_t *problem)
{
    leg_put(trail, &trail->here, NULL);
    if (!pilot_new_game(trail->pilot, start, problem) ||
        !pilot_boot(trail->pilot, external, problem)) {
        return false;
    }
    leg_t *root = add_leg(trail, NULL, (bytes_t){0});
    trail->remembered = 0;
    root->start = alloc_zeroed(1, sizeof *root->start);
    *root->start = game_start_copy(&trail->pilot->game->start);
    note_outcome(trail);
    return true;
}

void trail_extend(trail_t *trail, const frame_t *frame, uint32_t length)
{
    leg_t *leg = add_leg(trail, trail->here, frame->input);
    leg->is_restart = frame->is_restart;
    do {
        pilot_play(trail->pilot, frame);
        leg->length++;
        leg->position++;
        note_outcome(trail);
    } while (leg->length < length && !leg->is_over && !leg->external.size && !leg->is_restart);
}

/* A leg with one holder is only on the way to others. */
static uint64_t worth(const trail_t *trail, const leg_t *leg)
{
    return leg->snapshot->last_use + (leg->holders > 1 ? trail->clock : 0);
}

/* Looks at a few, since keeping them in order of use would cost more than it saves. */
static void forget_an_old_snapshot(trail_t *trail)
{
    leg_t *oldest = NULL;
    for (uint64_t i = 0; i < 4; i++) {
        uint64_t index =
            hash64(&trail->clock, sizeof trail->clock, i) % trail->with_snapshots.count;
        leg_t *leg = trail->with_snapshots.items[index];
        oldest = !oldest || worth(trail, leg) < worth(trail, oldest) ? leg : oldest;
    }
    forget_snapshot(trail, oldest);
}

void trail_remember(trail_t *trail)
{
    leg_t *leg = trail->here;
    reach_t *reach = &trail->pilot->reach;
    if (leg->snapshot || trail->pilot->game->outcome.phase == GAME_TRAPPED) {
        return;
    }
    while (trail->with_snapshots.count &&
           trail->snapshots_size + guest_image_total_size() > SNAPSHOTS_LIMIT) {
        forget_an_old_snapshot(trail);
    }
    snapshot_t *snapshot = leg->snapshot = alloc_zeroed(1, sizeof *snapshot + reach->count);
    size_t old_size = guest_image_total_size();
    snapshot->image = game_capture(trail->pilot->game);
    snapshot->index = trail->with_snapshots.count;
    snapshot->size = sizeof *snapshot + reach->count + game_image_size(snapshot->image);
    snapshot->last_use = ++trail->clock;
    reach_gather(reach);
    memcpy(snapshot->reached, reach->on_path, reach->count);
    trail->snapshots_size += snapshot->size;
    ARRAY_PUSH(&trail->with_snapshots, leg);
    size_t size = guest_image_total_size();
    trail->last_cost = snapshot->size + (size > old_size ? size - old_size : 0);
    trail->remembered = leg->position;
}

void trail_remember_if_far(trail_t *trail)
{
    uint64_t frames = trail->here->position - trail->remembered;
    if (frames * BYTES_COPIED_IN_A_FRAME > trail->last_cost + GUEST_PAGE_SIZE / 2) {
        trail_remember(trail);
    }
}

/* The leg has a snapshot, or is a root. What has started once starts again. */
static void restore(trail_t *trail, leg_t *leg)
{
    pilot_t *pilot = trail->pilot;
    problem_t problem;
    bool has_game = leg->snapshot && trail->here && trail->here->root == leg->root;
    if ((!has_game && !pilot_new_game(pilot, leg->root->start, &problem)) ||
        (!leg->snapshot && !pilot_boot(pilot, leg->external, &problem))) {
        player_fail(pilot->player, &problem);
        player_stop(pilot->player);
    } else if (leg->snapshot) {
        game_restore(pilot->game, leg->snapshot->image);
        reach_return(&pilot->reach, leg->snapshot->reached);
        leg->snapshot->last_use = ++trail->clock;
    }
    leg_put(trail, &trail->here, leg);
}

void trail_go_to(trail_t *trail, leg_t *leg)
{
    leg_t *base = leg_hold(leg);
    while (!base->snapshot && base->parent) {
        base = base->parent;
    }
    restore(trail, base);
    legs_t path = path_after(base, leg);
    trail->remembered = base->position;
    for (size_t i = 0; i < path.count && !player_should_stop(trail->pilot->player); i++) {
        for (uint32_t j = 0; j < path.items[i]->length; j++) {
            frame_t frame = leg_frame(path.items[i], j);
            pilot_play(trail->pilot, &frame);
        }
        leg_put(trail, &trail->here, path.items[i]);
        trail_remember_if_far(trail);
    }
    trail_remember(trail);
    free(path.items);
    leg_release(trail, leg);
}

void trail_free(trail_t *trail)
{
    leg_put(trail, &trail->here, NULL);
    free(trail->with_snapshots.items);
}
