/* What AssemblyScript's standard library imports. */
#include "api/declare.h"
#include "api/wasi.h"
#include "base/text.h"

/* A string is UTF-16, and its size in bytes comes just before it. A bad one reads as empty, since
 * the guest is already reporting a fault. */
static buffer_t *read_string(api_pointer_t string)
{
    enum { LONGEST = 8192 };
    buffer_t *text = api_call_scratch();
    const uint8_t *header = guest_range(string.memory, (uint64_t)string.address - 4, 4);
    uint32_t size = header ? load_u32(header) : 0;
    size = size < LONGEST ? size : LONGEST;
    const uint8_t *units = guest_range(string.memory, string.address, size);
    if (units) {
        guest_charge(size);
        text_add_utf16(text, (bytes_t){units, size});
    }
    return text;
}

static void abort_guest(api_caller_t *caller, api_pointer_t message, api_pointer_t file,
                        uint32_t line, uint32_t column)
{
    (void)caller;
    const char *reason = buffer_text(read_string(message));
    guest_trap_because(TRAP_ABORT, "%s%sat %s:%u:%u", reason, *reason ? " " : "",
                       buffer_text(read_string(file)), line, column);
}

static double seed(api_caller_t *caller)
{
    uint64_t high = pcg32_next(&caller->generator);
    return (double)(high << 21 ^ pcg32_next(&caller->generator));
}

static void trace(api_caller_t *caller, api_pointer_t message, uint32_t count, double first,
                  double second, double third, double fourth, double fifth)
{
    const double numbers[] = {first, second, third, fourth, fifth};
    buffer_t *text = read_string(message);
    for (size_t i = 0; i < count && i < COUNT_OF(numbers); i++) {
        buffer_format(text, "%s%.15g", i ? ", " : " ", api_canonical_f64(numbers[i]));
    }
    api_caller_log(caller, LOG_LOG, buffer_bytes(text));
}

static void log_string(api_caller_t *caller, log_level_t level, api_pointer_t text)
{
    api_caller_log(caller, level, buffer_bytes(read_string(text)));
}

static void check(api_caller_t *caller, bool condition, api_pointer_t message)
{
    if (!condition) {
        const char *reason = buffer_text(read_string(message));
        buffer_t *text = api_call_scratch();
        buffer_format(text, "Assertion failed%s%s", *reason ? ": " : "", reason);
        api_caller_log(caller, LOG_ERROR, buffer_bytes(text));
    }
}

/* To the microsecond. */
static double milliseconds(api_caller_t *caller)
{
    uint64_t microseconds = wasi_now(caller) / 1000;
    return (double)microseconds / 1000;
}

/* A timer that remembered its start would be state for snapshots to hold, though no guest sees it.
 */
static void log_time(api_caller_t *caller, api_pointer_t label)
{
    buffer_t *text = read_string(label);
    buffer_format(text, ": at %.3f ms", milliseconds(caller));
    api_caller_log(caller, LOG_LOG, buffer_bytes(text));
}

/* clang-format off */
CARTC_CLASS(assemblyscript, "env", api_caller_t, "What AssemblyScript's library imports.",
    METHOD(abort, abort_guest, VOID, "Ends the guest with a message.",
           ARG(POINTER(utf16), message, "Why."), ARG(POINTER(utf16), file, "The source file."),
           ARG(U32, line, "In that file."), ARG(U32, column, "In that line.")),
    METHOD(seed, seed, RETURNS(F64, "A whole number."), "Seeds Math.random from the game's seed."),
    METHOD(trace, trace, VOID, "Logs a message and up to five numbers.",
           ARG(POINTER(utf16), message, "The text."), ARG(U32, count, "Of numbers."),
           ARG(F64, first, "A number."), ARG(F64, second, "A number."), ARG(F64, third, "A number."),
           ARG(F64, fourth, "A number."), ARG(F64, fifth, "A number.")))

CARTC_CLASS(assemblyscript_console, "env", api_caller_t, "JavaScript's console.",
    INLINE(error, VOID, "Logs.", BODY(log_string(self, LOG_ERROR, text);), ARG(POINTER(utf16), text, "Any.")),
    INLINE(warn, VOID, "Logs.", BODY(log_string(self, LOG_WARN, text);), ARG(POINTER(utf16), text, "Any.")),
    INLINE(log, VOID, "Logs.", BODY(log_string(self, LOG_LOG, text);), ARG(POINTER(utf16), text, "Any.")),
    INLINE(info, VOID, "Logs.", BODY(log_string(self, LOG_INFO, text);), ARG(POINTER(utf16), text, "Any.")),
    INLINE(debug, VOID, "Logs.", BODY(log_string(self, LOG_DEBUG, text);), ARG(POINTER(utf16), text, "Any.")),
    METHOD(assert, check, VOID, "Logs an error unless a condition holds.",
           ARG(BOOL, condition, "Any."), ARG(POINTER(utf16), message, "What is wrong.")),
    METHOD(time, log_time, VOID, "Logs the clock.", ARG(POINTER(utf16), label, "Any.")),
    METHOD(timeLog, log_time, VOID, "Logs the clock.", ARG(POINTER(utf16), label, "Any.")),
    METHOD(timeEnd, log_time, VOID, "Logs the clock.", ARG(POINTER(utf16), label, "Any.")))

CARTC_CLASS(assemblyscript_date, "env", api_caller_t, "JavaScript's Date.",
    INLINE(now, RETURNS(F64, "Whole milliseconds."), "Reads WASI's clock.",
           BODY(return (double)(uint64_t)milliseconds(self);)))

CARTC_CLASS(assemblyscript_performance, "env", api_caller_t, "JavaScript's performance.",
    METHOD(now, milliseconds, RETURNS(F64, "Milliseconds."), "Reads WASI's clock."))
/* clang-format on */
