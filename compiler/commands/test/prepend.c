#include "commands/test/prepend.h"

#include "timeline/format/replay.h"
#include "timeline/format/sketch.h"

/* An hour. */
enum { LONGEST_SCRIPT = 3600 * FRAMES_PER_SECOND };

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

static void add_script(sketch_t *sketch, const script_t *script, const console_t *console)
{
    buffer_t input = {0};
    for (uint64_t frame = 0; frame < prepend_length(script); frame++) {
        controls_t controls = script_controls(script, frame);
        buffer_truncate(&input, 0);
        console->pack_input(&controls, &input);
        sketch_add_frame(sketch, (frame_t){frame, .input = buffer_bytes(&input)});
    }
    buffer_free(&input);
}

static bool copy_events(replay_t *replay, const script_t *script, const console_t *console,
                        const char *output, problem_t *problem)
{
    sketch_t sketch = sketch_begin(output, console);
    while (replay_next(replay, problem)) {
        frame_t frame = replay->frame;
        if (replay->kind == EVENT_START) {
            sketch_add_start(&sketch, &replay->start);
        } else if (replay->kind == EVENT_BOOT) {
            sketch_add_boot(&sketch, frame.external);
            add_script(&sketch, script, console);
        } else if (replay->kind == EVENT_FRAME) {
            frame.number += prepend_length(script);
            sketch_add_frame(&sketch, frame);
        } else if (replay->kind == EVENT_NOTE) {
            sketch_add_note(&sketch, replay->note);
        } else if (replay->kind == EVENT_END) {
            return sketch_finish(&sketch, problem);
        }
    }
    sketch_discard(&sketch);
    return false;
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
