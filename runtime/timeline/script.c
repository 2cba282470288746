#include "timeline/script.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/os_files.h"
#include "base/text.h"

static bool parse_saved_game(bytes_t line, buffer_t *saved_game, problem_t *problem)
{
    for (bytes_t word; text_take_word(&line, &word);) {
        for (size_t i = 0; i < word.size; i += 2) {
            if (i + 1 == word.size || !isxdigit(word.data[i]) || !isxdigit(word.data[i + 1])) {
                return FAIL(problem, STATUS_BAD_INPUT,
                            "'" SCRIPT_SAVE_WORD "' takes bytes, each as two hex digits");
            }
            char digits[] = {(char)word.data[i], (char)word.data[i + 1], 0};
            buffer_add_byte(saved_game, (uint8_t)strtoul(digits, NULL, 16));
        }
    }
    return true;
}

static bool parse_line(bytes_t line, script_t *script, buffer_t *saved_game, problem_t *problem)
{
    if (line.size > TEXT_LINE_LIMIT) {
        return FAIL(problem, STATUS_BAD_INPUT, "the line is longer than the limit of %d MiB",
                    TEXT_LINE_LIMIT >> 20);
    }
    if (line.size && memchr(line.data, 0, line.size)) {
        return FAIL(problem, STATUS_BAD_INPUT, "this is binary; a script is UTF-8 text");
    }
    bytes_t comment;
    bytes_t number;
    text_split(line, '#', &line, &comment);
    if (!text_take_word(&line, &number)) {
        return true;
    }
    if (text_is_word(number, SCRIPT_SAVE_WORD)) {
        return parse_saved_game(line, saved_game, problem);
    }
    const script_line_t *last = script->count ? &script->items[script->count - 1] : NULL;
    script_line_t parsed = last ? *last : (script_line_t){0};
    if (!text_to_u64(number, &parsed.frame)) {
        number.size = number.size < 40 ? number.size : 40;
        return FAIL(problem, STATUS_BAD_INPUT, "a line starts with a frame number, not '%.*s'",
                    BYTES_ARGS(number));
    }
    if (last && parsed.frame <= last->frame) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "frame %" PRIu64 " is out of order after frame %" PRIu64
                    "; frames must rise, with one line for each",
                    parsed.frame, last->frame);
    }
    if (!tokens_parse(line, &parsed.controls, problem)) {
        return false;
    }
    ARRAY_PUSH(script, parsed);
    return true;
}

bool script_parse(bytes_t text, const char *name, script_t *script, buffer_t *saved_game,
                  problem_t *problem)
{
    if (!text_check_encoding(text, problem)) {
        problem_add_context(problem, "%s", name);
        return false;
    }
    text = text_without_mark(text);
    bytes_t line;
    for (size_t number = 1; text_take_line(&text, &line); number++) {
        if (!parse_line(line, script, saved_game, problem)) {
            problem_add_context(problem, "%s:%zu", name, number);
            return false;
        }
    }
    return true;
}

bool script_read(const char *path, script_t *script, buffer_t *saved_game, problem_t *problem)
{
    buffer_t text = {0};
    bool ok = os_read_file(path, SCRIPT_SIZE_LIMIT, &text, problem) &&
              script_parse(buffer_bytes(&text), path, script, saved_game, problem);
    buffer_free(&text);
    return ok;
}

/* How many have taken effect by that frame. */
static size_t lines_reached(const script_t *script, uint64_t frame)
{
    size_t reached = 0;
    for (size_t end = script->count; reached < end;) {
        size_t middle = reached + (end - reached) / 2;
        if (script->items[middle].frame <= frame) {
            reached = middle + 1;
        } else {
            end = middle;
        }
    }
    return reached;
}

controls_t script_controls(const script_t *script, uint64_t frame)
{
    size_t reached = lines_reached(script, frame);
    script_line_t line = reached ? script->items[reached - 1] : (script_line_t){0};
    if (line.frame != frame) {
        line.controls.key = 0;
        line.controls.restart = false;
    }
    return line.controls;
}

bool script_find_restart(const script_t *script, uint64_t *frame)
{
    for (size_t i = *frame ? lines_reached(script, *frame - 1) : 0; i < script->count; i++) {
        if (script->items[i].controls.restart) {
            *frame = script->items[i].frame;
            return true;
        }
    }
    return false;
}
