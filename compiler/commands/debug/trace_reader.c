#include "commands/debug/trace_reader.h"

#include <inttypes.h>

#include "base/os_files.h"
#include "base/text.h"
#include "machine/trace.h"

void trace_reader_begin(trace_reader_t *reader, const cache_t *cache)
{
    trace_reader_free(reader);
    reader->path = path_from(cache_scratch(cache), "game.trace");
    os_remove_file(reader->path);
}

/* A guest's stray store cannot reach its records, but a host class's can. */
static bool is_sound(const design_t *design, const trace_record_t *record)
{
    if (record->guest >= design->guests.count || !backtrace_length(record)) {
        return false;
    }
    const program_t *program = &design->guests.items[record->guest].program;
    for (size_t i = 0; i < backtrace_length(record); i++) {
        uint32_t function = backtrace_call(record, i).function;
        if (function >= program->functions.count ||
            program->functions.items[function].host.member) {
            return false;
        }
    }
    return true;
}

static bool is_hang(const trace_record_t *record)
{
    return bytes_equal_text(record->text, trap_kind_name(TRAP_INTERRUPTED));
}

static void add_heading(const design_t *design, const trace_record_t *record, strings_t *lines)
{
    buffer_t line = {0};
    if (design->console->seats) {
        text_add_escaped(&line, bytes_of_text(design->guests.items[record->guest].input->path));
        buffer_add_text(&line, ", ");
    }
    buffer_format(&line, "%s frame %" PRIu64 ": ", record->is_before_frame ? "before" : "on",
                  record->frame);
    if (record->kind == TRACE_STOP || is_hang(record)) {
        buffer_add_text(&line, record->kind == TRACE_STOP ? "stopped, as asked"
                                                          : "interrupted; the game was here");
    } else {
        buffer_format(&line, "%s%.*s",
                      record->kind == TRACE_TRAP ? "" : "warning: ", BYTES_ARGS(record->text));
    }
    strings_add(lines, buffer_text(&line));
    buffer_free(&line);
}

void trace_reader_add_lines(trace_reader_t *reader, built_game_t *game, const cache_t *cache,
                            strings_t *lines)
{
    os_file_info_t info;
    buffer_t file = {0};
    problem_t ignored;
    if (reader->path && os_file_info(reader->path, &info) && info.size > reader->done &&
        os_read_file(reader->path, INT32_MAX, &file, &ignored) && file.size > reader->done) {
        cbor_cursor_t cursor = {.rest = {file.data + reader->done, file.size - reader->done}};
        while (cursor.rest.size && !reader->has_stop) {
            trace_record_t record = {0};
            cbor_take_record(&cursor, trace_record_fields, &record);
            if (cursor.failed) {
                break; /* the game is still writing it */
            }
            reader->done = file.size - cursor.rest.size;
            if (is_sound(&game->design, &record)) {
                add_heading(&game->design, &record, lines);
                backtrace_add_lines(&reader->backtracer, &game->design, &record, cache, lines);
                reader->has_stop |= record.kind == TRACE_STOP;
                reader->has_trap |= record.kind == TRACE_TRAP;
                reader->has_hang |= is_hang(&record);
            }
        }
    }
    buffer_free(&file);
}

void trace_reader_print(trace_reader_t *reader, built_game_t *game, const cache_t *cache, FILE *out)
{
    strings_t lines = {0};
    trace_reader_add_lines(reader, game, cache, &lines);
    for (size_t i = 0; i < lines.count; i++) {
        fprintf(out, "%s\n", lines.items[i]);
    }
    fflush(out);
    strings_free(&lines);
}

void trace_reader_free(trace_reader_t *reader)
{
    free(reader->path);
    backtracer_free(&reader->backtracer);
    *reader = (trace_reader_t){0};
}
