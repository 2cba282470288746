/* Makes a failing replay shorter, and then quieter, keeping each change that fails the same way. */
#include "base/path.h"
#include "player/explore/task.h"
#include "player/explore/trail_file.h"
#include "timeline/recorder.h"

/* The rest is kept for taking out presses. */
#define PART_FOR_FRAMES 0.6
#define STOPPED "it was stopped before it had a result"

typedef ARRAY_OF(frame_t) frames_t;

typedef struct {
    const task_t *task;
    pilot_t *pilot;
    trail_t trail;
    leg_t *original; /* which ends in the failure */
    failure_t failure;
    bool has_named_failure; /* the one that the file is named after, where it has several */
    bool knows_place;
    frames_t frames;
    frames_t candidate;
    ARRAY_OF(bytes_t) inputs; /* that were made for them */
} shrinker_t;

/* What a change takes out of a run of frames. */
typedef struct {
    bool removes;      /* the frames themselves */
    bool only_repeats; /* of those, the ones with the same input as the frame before */
    uint8_t pads[PAD_COUNT];
    bool mouse;
    bool mouse_buttons;
    bool modifiers;
    bool key;
} change_t;

static void note_original(void *context)
{
    shrinker_t *shrinker = context;
    for (size_t i = 0; i < shrinker->pilot->failures.count && !shrinker->has_named_failure; i++) {
        const failure_t *failure = &shrinker->pilot->failures.items[i];
        char *name = failure_name(failure, shrinker->pilot->player->cart);
        shrinker->has_named_failure =
            bytes_equal_text(path_stem(shrinker->task->replays.items[0]), name);
        if (!shrinker->original || shrinker->has_named_failure) {
            shrinker->failure = *failure;
            leg_put(&shrinker->trail, &shrinker->original, shrinker->trail.here);
        }
        free(name);
    }
}

static bool reads_on(void *context)
{
    shrinker_t *shrinker = context;
    reach_gather(&shrinker->pilot->reach);
    return !shrinker->has_named_failure && !player_should_stop(shrinker->pilot->player);
}

static const failure_t *find_failure(shrinker_t *shrinker)
{
    const failure_t *wanted = &shrinker->failure;
    for (size_t i = 0, count = pilot_look(shrinker->pilot); i < count; i++) {
        const failure_t *failure = &shrinker->pilot->failures.items[i];
        if (failure->cause == wanted->cause &&
            (failure->place == wanted->place || !shrinker->knows_place)) {
            return failure;
        }
    }
    return NULL;
}

/* Plays on from the first, and drops the frames that follow the failure. */
static bool fails(shrinker_t *shrinker, frames_t *frames, size_t first)
{
    pilot_t *pilot = shrinker->pilot;
    for (size_t i = first; i < frames->count && !player_should_stop(pilot->player); i++) {
        if (!game_is_running(pilot->game) && !frames->items[i].is_restart) {
            return false;
        }
        if (shrinker->failure.has_rough_place) {
            reach_gather(&pilot->reach);
        }
        pilot_play(pilot, &frames->items[i]);
        if (find_failure(shrinker)) {
            frames->count = i + 1;
            return true;
        }
    }
    return false;
}

static bool boot(shrinker_t *shrinker, problem_t *problem)
{
    const leg_t *root = shrinker->original->root;
    return pilot_new_game(shrinker->pilot, root->start, problem) &&
           pilot_boot(shrinker->pilot, root->external, problem);
}

static controls_t controls_of(const console_t *console, const frame_t *frame)
{
    controls_t controls = {0};
    if (!frame->is_restart && console->unpack_input) {
        console->unpack_input(frame->input, &controls);
    }
    return controls;
}

static bytes_t keep_input(shrinker_t *shrinker, bytes_t input)
{
    for (size_t i = shrinker->inputs.count; i--;) {
        if (bytes_equal(shrinker->inputs.items[i], input)) {
            return shrinker->inputs.items[i];
        }
    }
    ARRAY_PUSH(&shrinker->inputs, bytes_copy(input));
    return shrinker->inputs.items[shrinker->inputs.count - 1];
}

/* Returns whether that made a difference. */
static bool quieten(shrinker_t *shrinker, frame_t *frame, const change_t *change)
{
    const console_t *console = shrinker->pilot->player->cart->console;
    controls_t controls = controls_of(console, frame);
    for (size_t i = 0; i < PAD_COUNT; i++) {
        controls.pads[i] &= (uint8_t)~change->pads[i];
    }
    if (change->mouse) {
        controls.has_mouse = false;
        controls.mouse_x = controls.mouse_y = 0;
    }
    controls.mouse_buttons = change->mouse || change->mouse_buttons ? 0 : controls.mouse_buttons;
    controls.modifiers = change->modifiers ? 0 : controls.modifiers;
    controls.key = change->key ? 0 : controls.key;
    buffer_t input = {0};
    console->pack_input(&controls, &input);
    bool differs = !frame->is_restart && !bytes_equal(buffer_bytes(&input), frame->input);
    if (differs) {
        frame->input = keep_input(shrinker, buffer_bytes(&input));
    }
    buffer_free(&input);
    return differs;
}

static bool is_removed(const frames_t *frames, size_t index, const change_t *change)
{
    const frame_t *frame = &frames->items[index];
    return change->removes &&
           (!change->only_repeats ||
            (index && !frame->is_restart && bytes_equal(frame->input, frame[-1].input)));
}

/* False, and quickly, if it would be no different. */
static bool make_candidate(shrinker_t *shrinker, const change_t *change, size_t first, size_t size)
{
    const frames_t *frames = &shrinker->frames;
    size_t end = size < frames->count - first ? first + size : frames->count;
    bool differs = false;
    for (size_t i = first; !differs && i < end; i++) {
        frame_t copy = frames->items[i];
        differs =
            change->removes ? is_removed(frames, i, change) : quieten(shrinker, &copy, change);
    }
    shrinker->candidate.count = 0;
    for (size_t i = 0; differs && i < frames->count; i++) {
        frame_t frame = frames->items[i];
        bool is_inside = i >= first && i < end;
        if (is_inside && !change->removes) {
            quieten(shrinker, &frame, change);
        }
        if (!is_inside || !is_removed(frames, i, change)) {
            ARRAY_PUSH(&shrinker->candidate, frame);
        }
    }
    return differs;
}

/* Tries the change on each run of that many frames in turn. Returns whether any was kept. */
static bool sweep(shrinker_t *shrinker, const change_t *change, size_t size, double part)
{
    pilot_t *pilot = shrinker->pilot;
    problem_t ignored;
    bool has_changed = false;
    bool can_play = boot(shrinker, &ignored);
    size_t played = 0;
    for (size_t first = 0; can_play && first < shrinker->frames.count &&
                           !task_is_spent(shrinker->task, pilot, part);) {
        if (!make_candidate(shrinker, change, first, size)) {
            first += size;
            continue;
        }
        for (; played < first; played++) {
            pilot_play(pilot, &shrinker->frames.items[played]);
        }
        if (pilot->game->outcome.phase == GAME_TRAPPED) { /* and is about to be restarted */
            first += size;
            continue;
        }
        game_image_t *image = game_capture(pilot->game);
        bool is_kept = fails(shrinker, &shrinker->candidate, first);
        game_restore(pilot->game, image);
        game_image_free(image);
        if (is_kept) {
            frames_t old = shrinker->frames;
            shrinker->frames = shrinker->candidate;
            shrinker->candidate = old;
            has_changed = true;
        }
        first += is_kept && change->removes && !change->only_repeats ? 0 : size;
    }
    return has_changed;
}

static bool try_at_every_size(shrinker_t *shrinker, change_t change, double part)
{
    bool has_changed = false;
    size_t size = shrinker->frames.count;
    for (size = change.removes ? (size + 1) / 2 : size;
         size && !task_is_spent(shrinker->task, shrinker->pilot, part);
         size = size > 1 ? (size + 1) / 2 : 0) {
        has_changed |= sweep(shrinker, &change, size, part);
    }
    return has_changed;
}

static bool take_out_presses(shrinker_t *shrinker)
{
    static const change_t wholesale[] = {
        {.mouse = true},
        {.pads = {0, UINT8_MAX, UINT8_MAX, UINT8_MAX}},
        {.pads = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX}, .modifiers = true, .key = true},
        {.mouse_buttons = true},
        {.modifiers = true},
    };
    bool has_changed = false;
    for (size_t i = 0; i < COUNT_OF(wholesale); i++) {
        has_changed |= try_at_every_size(shrinker, wholesale[i], 1);
    }
    for (unsigned i = 0; i < 8 * shrinker->pilot->player->cart->console->pad_count; i++) {
        change_t change = {0};
        change.pads[i / 8] = (uint8_t)(1 << i % 8);
        has_changed |= try_at_every_size(shrinker, change, 1);
    }
    return has_changed;
}

static void reduce(shrinker_t *shrinker)
{
    const console_t *console = shrinker->pilot->player->cart->console;
    bool has_changed = console->pack_input || console->commands;
    /* Where only presses count, and not time, this alone does most of the work. */
    if (has_changed) {
        sweep(shrinker, &(change_t){.removes = true, .only_repeats = true}, shrinker->frames.count,
              1);
    }
    for (double part = PART_FOR_FRAMES; has_changed; part = 1) {
        has_changed = try_at_every_size(shrinker, (change_t){.removes = true}, part);
        has_changed |= console->pack_input && take_out_presses(shrinker);
    }
}

static uint64_t count_presses(const console_t *console, const frames_t *frames)
{
    uint64_t count = 0;
    controls_t last = {0};
    for (size_t i = 0; i < frames->count; i++) {
        controls_t now = controls_of(console, &frames->items[i]);
        for (size_t pad = 0; pad < PAD_COUNT; pad++) {
            count += (uint64_t)__builtin_popcount(now.pads[pad] & ~last.pads[pad]);
        }
        count += (uint64_t)__builtin_popcount(now.mouse_buttons & ~last.mouse_buttons);
        count += now.key != 0;
        last = now;
    }
    return count;
}

/* With true hashes, so that a build without instruments can be compared with this one. */
static bool record(shrinker_t *shrinker, problem_t *problem)
{
    pilot_t *pilot = shrinker->pilot;
    recorder_t *recorder = boot(shrinker, problem)
                               ? recorder_open(shrinker->task->shrunk, pilot->player->cart, problem)
                               : NULL;
    if (!recorder) {
        return false;
    }
    recorder_add_boot(recorder, pilot->game);
    for (size_t i = 0; i < shrinker->frames.count; i++) {
        reach_gather(&pilot->reach);
        pilot_play(pilot, &shrinker->frames.items[i]);
        recorder_add_frame(recorder, pilot->game, shrinker->frames.items[i].input);
    }
    return recorder_close(recorder, pilot->game) ||
           FAIL(problem, STATUS_SYSTEM, "%s could not be written", shrinker->task->shrunk);
}

static bool shrink(shrinker_t *shrinker, problem_t *problem)
{
    const cart_t *cart = shrinker->pilot->player->cart;
    legs_t path = leg_path(shrinker->original);
    for (size_t i = 0; i < path.count; i++) {
        for (uint32_t j = 0; j < path.items[i]->length; j++) {
            ARRAY_PUSH(&shrinker->frames, leg_frame(path.items[i], j));
        }
    }
    free(path.items);
    /* A leg goes on after a check has failed, and is too long to make a rough place exact. */
    shrinker->knows_place = !shrinker->failure.has_rough_place;
    if (!boot(shrinker, problem)) {
        return false;
    }
    if (find_failure(shrinker)) {
        shrinker->frames.count = 0;
    } else if (!fails(shrinker, &shrinker->frames, 0)) {
        return FAIL(problem, STATUS_SYSTEM, STOPPED);
    }
    shrinker->failure = *find_failure(shrinker);
    shrinker->knows_place = true;
    explore_report_t report = {.old_frames = shrinker->frames.count,
                               .old_presses = count_presses(cart->console, &shrinker->frames)};
    reduce(shrinker);
    if (!record(shrinker, problem)) {
        return false;
    }
    const failure_t *failure = find_failure(shrinker);
    if (!failure) {
        return FAIL(problem, STATUS_SYSTEM, STOPPED);
    }
    char *name = failure_name(failure, cart);
    buffer_t text = {0};
    pilot_describe(shrinker->pilot, failure, &text);
    report.frames = shrinker->frames.count;
    report.presses = count_presses(cart->console, &shrinker->frames);
    report.kind = bytes_of_text(failure->kind);
    report.name = bytes_of_text(name);
    report.failure = buffer_bytes(&text);
    bool ok = task_report(shrinker->task, &report, problem);
    buffer_free(&text);
    free(name);
    return ok;
}

bool task_shrink(const task_t *task, pilot_t *pilot, problem_t *problem)
{
    shrinker_t shrinker = {task, .pilot = pilot};
    shrinker.trail = (trail_t){pilot, .on_failure = note_original, .context = &shrinker};
    bool ok =
        trail_read(&shrinker.trail, task->replays.items[0], reads_on, &shrinker, problem) &&
        (shrinker.original                   ? shrink(&shrinker, problem)
         : player_should_stop(pilot->player) ? FAIL(problem, STATUS_SYSTEM, STOPPED)
                                             : task_report(task, &(explore_report_t){0}, problem));
    leg_release(&shrinker.trail, shrinker.original);
    trail_free(&shrinker.trail);
    for (size_t i = 0; i < shrinker.inputs.count; i++) {
        free((void *)shrinker.inputs.items[i].data);
    }
    free(shrinker.inputs.items);
    free(shrinker.frames.items);
    free(shrinker.candidate.items);
    return ok;
}
