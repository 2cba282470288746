#include "commands/inspect/replays.h"

#include <inttypes.h>

#include "consoles/commands.h"
#include "hosts/console_registry.h"
#include "timeline/tokens.h"

const console_t *inspect_console(const container_t *file)
{
    problem_t ignored;
    return console_named(buffer_text(&file->console), &ignored);
}

bool inspect_check_whole(const replay_t *replay, const replay_summary_t *summary,
                         problem_t *problem)
{
    return !summary->is_cut_short ||
           FAIL(problem, STATUS_BAD_INPUT, "%s: the file was cut short after %" PRIu64 " frames",
                replay->file.path, summary->length);
}

static void transcribe_restart(transcriber_t *transcriber, const console_t *console)
{
    if (console->commands) {
        buffer_add_text(&transcriber->text, "{\"type\":\"restart\"}");
    } else {
        tokens_format(&(controls_t){.restart = true}, &transcriber->controls, &transcriber->text);
    }
    transcriber->has_begun = false; /* its line lets go of all that was held */
}

bool transcribe(transcriber_t *transcriber, const console_t *console, const frame_t *frame)
{
    bytes_t input = frame->input;
    buffer_truncate(&transcriber->text, 0);
    if (frame->is_restart) {
        transcribe_restart(transcriber, console);
        return true;
    }
    if (console->commands) {
        console->commands->unpack(input, &transcriber->text);
        return true;
    }
    /* A key is pressed for one frame only, so pressing it again takes another line. */
    bool is_held_on = transcriber->has_begun && !transcriber->controls.key &&
                      bytes_equal(input, buffer_bytes(&transcriber->last_input));
    if (is_held_on || !console->unpack_input) {
        return false;
    }
    controls_t controls = {0};
    console->unpack_input(input, &controls);
    tokens_format(&controls, &transcriber->controls, &transcriber->text);
    transcriber->has_begun = true;
    transcriber->controls = controls;
    buffer_set(&transcriber->last_input, input);
    return true;
}

void transcriber_free(transcriber_t *transcriber)
{
    buffer_free(&transcriber->last_input);
    buffer_free(&transcriber->text);
}
