#include <inttypes.h>

#include "base/log.h"
#include "base/text.h"
#include "commands/inspect/inspect.h"
#include "commands/inspect/replays.h"
#include "timeline/script.h"

enum { QUOTED_VALUE_LIMIT = 200, SAVED_BYTES_PER_LINE = 32 };

static void print_comment(FILE *out, const char *label, bytes_t text)
{
    buffer_t escaped = {0};
    text_add_escaped(&escaped, text);
    fprintf(out, "# %s%s\n", label, buffer_text(&escaped));
    buffer_free(&escaped);
}

/* All that the script does not say, and that recording it again needs. */
static void describe_start(const replay_t *replay, uint64_t length, bool needs_stay, buffer_t *text)
{
    const game_start_t *start = &replay->start;
    if (replay->kind == EVENT_SNAPSHOT) {
        buffer_format(text, "recorded from a snapshot at frame %" PRIu64 ", with",
                      replay->frame.number);
    } else {
        buffer_format(text, "recorded with --seed %" PRIu64, start->seed);
    }
    buffer_format(text, " --frames %" PRIu64, length);
    if (replay->kind == EVENT_START && start->behaviour != BEHAVIOUR_LATEST) {
        buffer_format(text, " --behaviour %u", start->behaviour);
    }
    buffer_add_text(text, needs_stay ? " --stay" : "");
    for (size_t i = 0; i < start->parameters.count; i++) {
        bytes_t value = start->parameters.items[i].value;
        buffer_format(text, ", parameter %s", start->parameters.items[i].name);
        if (value.size <= QUOTED_VALUE_LIMIT && text_is_utf8(value)) {
            buffer_format(text, "=%.*s", BYTES_ARGS(value));
        }
    }
}

static void print_saved_game(bytes_t saved_game, FILE *out)
{
    for (size_t i = 0; i < saved_game.size; i++) {
        bool ends_line = (i + 1) % SAVED_BYTES_PER_LINE == 0 || i + 1 == saved_game.size;
        fprintf(out, "%s%02x%s", i % SAVED_BYTES_PER_LINE ? "" : SCRIPT_SAVE_WORD " ",
                saved_game.data[i], ends_line ? "\n" : "");
    }
}

static void print_start(const replay_t *replay, const console_t *console,
                        const replay_summary_t *summary, FILE *out)
{
    buffer_t text = {0};
    describe_start(replay, summary->length, console->commands && summary->has_restart, &text);
    if (console->commands) { /* requests have no comments */
        log_notice("%s", buffer_text(&text));
    } else {
        print_comment(out, "", buffer_bytes(&text));
    }
    if (replay->kind == EVENT_START && !console->commands) {
        print_saved_game(replay->start.saved_game, out);
    }
    buffer_free(&text);
}

static void print_frame(transcriber_t *transcriber, const console_t *console, const frame_t *frame,
                        bool is_last, FILE *out)
{
    /* A line for the last frame gives the script the replay's length. */
    transcriber->has_begun &= !is_last;
    if (!transcribe(transcriber, console, frame)) {
        return;
    }
    if (console->commands) {
        fprintf(out, "%.*s\n", BYTES_ARGS(text_trimmed(buffer_bytes(&transcriber->text))));
    } else {
        fprintf(out, "%" PRIu64 "%s\n", frame->number, buffer_text(&transcriber->text));
    }
}

static bool print_script(replay_t *replay, const console_t *console,
                         const replay_summary_t *summary, FILE *out, problem_t *problem)
{
    if (!replay_next(replay, problem)) {
        return false;
    }
    if (summary->snapshots > (replay->kind == EVENT_SNAPSHOT)) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "%s: a snapshot was loaded part of the way through, which a script cannot say",
                    replay->file.path);
    }
    print_start(replay, console, summary, out);
    transcriber_t transcriber = {0};
    uint64_t position = 0;
    bool ok = true;
    while ((ok = replay_next(replay, problem)) && replay->kind != EVENT_END) {
        if (replay->kind == EVENT_FRAME) {
            print_frame(&transcriber, console, &replay->frame, ++position == summary->length, out);
        } else if (replay->kind == EVENT_NOTE && !console->commands) {
            print_comment(out, "note: ", replay->note);
        }
    }
    transcriber_free(&transcriber);
    return ok;
}

bool inspect_as_script(container_t *file, FILE *out, problem_t *problem)
{
    const console_t *console = inspect_console(file);
    if (!container_expect(file, FILE_REPLAY, NULL, problem) ||
        !(console || FAIL(problem, STATUS_BAD_INPUT, "%s: its console, '%s', is unknown",
                          file->path, buffer_text(&file->console)))) {
        container_close(file);
        return false;
    }
    replay_t replay;
    replay_summary_t summary;
    bool ok = replay_open(&replay, file, &summary, problem) &&
              print_script(&replay, console, &summary, out, problem) &&
              inspect_check_whole(&replay, &summary, problem);
    replay_close(&replay);
    return ok;
}
