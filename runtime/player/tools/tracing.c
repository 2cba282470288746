#include "player/tools/tracing.h"

#include <inttypes.h>

#include "machine/trace.h"
#include "timeline/format/trace_record.h"

static void warn(const trace_event_t *event, const trace_record_t *record)
{
    buffer_t place = {0};
    const char *function = event->code->function_names[event->innermost->function];
    if (function) {
        buffer_format(&place, " in function %s", function);
    }
    if (event->file && strcmp(event->file, TRACE_NO_SOURCE) != 0) {
        buffer_format(&place, ", at %s:%u", event->file, event->line);
    }
    log_notice("warning: %s; %s frame %" PRIu64 "%s", event->text,
               record->is_before_frame ? "before" : "on", record->frame, buffer_text(&place));
    buffer_free(&place);
}

static void write_record(tracing_t *tracing, const trace_event_t *event, trace_record_t record)
{
    record.guest = cart_first_with_code(tracing->player->cart, event->code);
    buffer_t calls = {0};
    for (guest_call_t *call = event->innermost; call; call = call->caller) {
        buffer_add(&calls, &(trace_call_t){call->function, call->site}, sizeof(trace_call_t));
    }
    record.calls = buffer_bytes(&calls);
    buffer_t encoded = {0};
    cbor_add_record(&encoded, trace_record_fields, &record);
    problem_t problem;
    if (!os_output_write(tracing->file, tracing->size, buffer_bytes(&encoded), &problem)) {
        problem_report(&problem);
    }
    tracing->size += encoded.size;
    buffer_free(&encoded);
    buffer_free(&calls);
}

static void on_event(void *context, const trace_event_t *event)
{
    tracing_t *tracing = context;
    const session_t *session = tracing->player->session;
    trace_record_t record = {event->kind, .frame = session ? session_game(session)->frame : 0,
                             .is_before_frame = !session, .text = bytes_of_text(event->text)};
    if (tracing->file) {
        write_record(tracing, event, record);
        if (event->kind == TRACE_STOP) {
            player_stop(tracing->player);
        }
    } else if (event->kind != TRACE_TRAP && event->kind != TRACE_STOP) {
        warn(event, &record);
    }
}

bool tracing_begin(tracing_t *tracing, player_t *player, problem_t *problem)
{
    const char *path = player->options.trace;
    *tracing = (tracing_t){player, .file = path ? os_output_open(path, problem) : NULL};
    trace_listen(on_event, tracing);
    return tracing->file || !path;
}

/* A replay may start after the frame, and the cart is not called on every one. */
void tracing_before_frame(const player_t *player)
{
    number_option_t frame = player->options.trace_frame;
    static bool has_wished;
    if (!has_wished && frame.given && session_game(player->session)->frame >= frame.value) {
        trace_wants_stop = has_wished = true;
    }
}

bool tracing_end(tracing_t *tracing, problem_t *problem)
{
    trace_listen(NULL, NULL);
    return !tracing->file || os_output_close(tracing->file, problem);
}
