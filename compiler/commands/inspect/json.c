/* A replay's events are printed as they are read, so memory does not grow with its length. */
#include <inttypes.h>

#include "base/json.h"
#include "base/text.h"
#include "commands/inspect/inspect.h"
#include "commands/inspect/replays.h"
#include "consoles/commands.h"
#include "timeline/format/save_file.h"
#include "timeline/format/snapshot.h"

typedef struct {
    FILE *out;
    const char *separator;
} printer_t;

static void print_value(printer_t *printer, json_t *value)
{
    json_dumpf(value, printer->out, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    json_decref(value);
}

static void print_key(printer_t *printer, const char *key)
{
    fprintf(printer->out, "%s\n  \"%s\": ", printer->separator, key);
    printer->separator = ",";
}

static void print_member(printer_t *printer, const char *key, json_t *value)
{
    print_key(printer, key);
    print_value(printer, value);
}

/* jansson's integers stop at 2^63. */
static void print_number(printer_t *printer, const char *key, uint64_t number)
{
    print_key(printer, key);
    fprintf(printer->out, "%" PRIu64, number);
}

static json_t *hex_of(bytes_t bytes)
{
    buffer_t text = {0};
    for (size_t i = 0; i < bytes.size; i++) {
        buffer_format(&text, "%02x", bytes.data[i]);
    }
    json_t *value = json_string(buffer_text(&text));
    buffer_free(&text);
    return value;
}

static json_t *hex_of_hash(uint64_t hash)
{
    return json_sprintf("%016" PRIx64, hash);
}

static json_t *digest_or_null(digest_t digest)
{
    static const digest_t zero;
    return digest_equal(digest, zero) ? json_null() : json_string(digest_hex(digest).text);
}

static void print_header(printer_t *printer, const container_t *file)
{
    print_member(printer, "kind", json_string(file_kind_name(file->kind)));
    print_number(printer, "version", file->version);
    print_member(printer, "console", json_from_text(buffer_bytes(&file->console)));
    print_member(printer, "title", json_from_text(buffer_bytes(&file->title)));
    print_member(printer, "cart", json_string(digest_hex(file->identity.modules).text));
    print_member(printer, "font", digest_or_null(file->identity.font));
    print_member(printer, "host_files", digest_or_null(file->identity.host_files));
    print_number(printer, "fuel", file->identity.fuel);
    print_number(printer, "memory_limit", file->identity.memory_limit);
}

static void print_start(printer_t *printer, const game_start_t *start)
{
    json_t *parameters = json_array();
    for (size_t i = 0; i < start->parameters.count; i++) {
        bytes_t value = start->parameters.items[i].value;
        bool is_text = text_is_utf8(value) && !(value.size && memchr(value.data, 0, value.size));
        json_array_append_new(
            parameters,
            json_pack("{s:o, s:o}", "name",
                      json_from_text(bytes_of_text(start->parameters.items[i].name)),
                      is_text ? "value" : "hex", is_text ? json_from_text(value) : hex_of(value)));
    }
    print_number(printer, "seed", start->seed);
    print_number(printer, "behaviour", start->behaviour);
    print_member(printer, "parameters", parameters);
    print_member(printer, "saved_game", hex_of(start->saved_game));
}

static void print_event(printer_t *printer, const char *type, uint64_t frame, json_t *members)
{
    json_t *event = json_pack("{s:s, s:I}", "type", type, "frame", (json_int_t)frame);
    if (members) {
        json_object_update(event, members);
        json_decref(members);
    }
    fprintf(printer->out, "%s\n    ", printer->separator);
    printer->separator = ",";
    print_value(printer, event);
}

static void print_frame(printer_t *printer, const replay_t *replay, transcriber_t *transcriber)
{
    const frame_t *frame = &replay->frame;
    const console_t *console = inspect_console(&replay->file);
    if (replay->kind == EVENT_FRAME && console && transcribe(transcriber, console, frame)) {
        json_t *text = json_from_text(text_trimmed(buffer_bytes(&transcriber->text)));
        print_event(printer, "input", frame->number,
                    json_pack("{s:o}", console->commands ? "request" : "tokens", text));
    }
    if (frame->external.size) {
        print_event(printer, "external", frame->number,
                    json_pack("{s:o}", "hex", hex_of(frame->external)));
    }
    if (frame->save_hash) {
        print_event(printer, "save", frame->number,
                    json_pack("{s:o}", "hash", json_sprintf("%08" PRIx32, frame->save_hash)));
    }
    if (frame->trap == TRAP_INTERRUPTED) {
        print_event(printer, "hang", frame->number, NULL);
    } else if (frame->trap) {
        print_event(printer, "trap", frame->number,
                    json_pack("{s:s}", "trap", trap_kind_name(frame->trap)));
    } else if (frame->ended) {
        print_event(printer, "ended", frame->number, NULL);
    }
}

static bool print_events(printer_t *printer, replay_t *replay, problem_t *problem)
{
    print_key(printer, "events");
    printer->separator = "[";
    transcriber_t transcriber = {0};
    const checkpoint_chunk_t *checkpoint = &replay->checkpoint;
    bool ok = true;
    for (; ok && replay->kind != EVENT_END; ok = replay_next(replay, problem)) {
        if (replay->kind == EVENT_START || replay->kind == EVENT_SNAPSHOT) {
            print_event(printer, replay->kind == EVENT_START ? "start" : "snapshot",
                        replay->frame.number, NULL);
        } else if (replay->kind == EVENT_CHECKPOINT) {
            print_event(printer, "checkpoint", checkpoint->frame,
                        json_pack("{s:o, s:o, s:o}", "memory", hex_of_hash(checkpoint->memory),
                                  "globals", hex_of_hash(checkpoint->globals), "console",
                                  hex_of_hash(checkpoint->console)));
        } else if (replay->kind == EVENT_NOTE) {
            print_event(printer, "note", replay->mark.frame,
                        json_pack("{s:o}", "text", json_from_text(replay->note)));
        } else {
            print_frame(printer, replay, &transcriber);
        }
    }
    fputs("\n  ]", printer->out);
    transcriber_free(&transcriber);
    return ok;
}

static bool print_replay(printer_t *printer, container_t *file, problem_t *problem)
{
    replay_t replay;
    replay_summary_t summary;
    bool ok = replay_open(&replay, file, &summary, problem) && replay_next(&replay, problem);
    *file = (container_t){0};
    if (ok) {
        print_header(printer, &replay.file);
        print_start(printer, &replay.start);
        print_number(printer, "frames", summary.length);
        print_member(printer, "cut_short", json_boolean(summary.is_cut_short));
        ok = print_events(printer, &replay, problem) &&
             inspect_check_whole(&replay, &summary, problem);
    }
    replay_close(&replay);
    return ok;
}

static bool print_snapshot(printer_t *printer, container_t *file, problem_t *problem)
{
    start_chunk_t chunk;
    game_start_t start;
    if (!container_next(file, problem) ||
        !start_read(file, &chunk_snapshot, &chunk, &start, problem)) {
        return false;
    }
    bool ok = snapshot_skip_pages(file, chunk.pages, problem) && container_next(file, problem) &&
              container_finish(file, problem);
    if (ok) {
        print_header(printer, file);
        print_start(printer, &start);
        print_number(printer, "frame", chunk.frame);
        print_number(printer, "pages", chunk.pages);
    }
    game_start_free(&start);
    return ok;
}

static bool print_save(printer_t *printer, container_t *file, problem_t *problem)
{
    buffer_t saved_game = {0};
    bool ok = save_file_read(file, &saved_game, problem);
    if (ok) {
        print_header(printer, file);
        print_number(printer, "size", saved_game.size);
        print_member(printer, "saved_game", hex_of(buffer_bytes(&saved_game)));
    }
    buffer_free(&saved_game);
    return ok;
}

bool inspect_as_json(container_t *file, FILE *out, problem_t *problem)
{
    printer_t printer = {out, "{"};
    bool ok = (file->kind == FILE_REPLAY     ? print_replay
               : file->kind == FILE_SNAPSHOT ? print_snapshot
                                             : print_save)(&printer, file, problem);
    if (printer.separator[0] != '{') {
        fputs("\n}\n", out);
    }
    container_close(file);
    return ok;
}
