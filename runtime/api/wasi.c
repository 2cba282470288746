/* A deterministic WASI preview 1: a log, a clock that counts frames, and a seeded generator. */
#include "api/wasi.h"

#include "api/declare.h"
#include "media/sound.h"

enum { LONGEST_LINE = 4096 };

static void finish_line(api_caller_t *caller, size_t stream)
{
    buffer_t *line = &caller->unfinished_lines[stream];
    api_caller_log(caller, stream + STANDARD_OUTPUT == STANDARD_ERROR ? LOG_WARN : LOG_LOG,
                   buffer_bytes(line));
    buffer_truncate(line, 0);
}

void api_caller_finish_lines(api_caller_t *caller)
{
    for (size_t stream = 0; stream < COUNT_OF(caller->unfinished_lines); stream++) {
        if (caller->unfinished_lines[stream].size) {
            finish_line(caller, stream);
        }
    }
}

static void write_text(api_caller_t *caller, size_t stream, bytes_t text)
{
    buffer_t *line = &caller->unfinished_lines[stream];
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\n' || line->size == LONGEST_LINE) {
            finish_line(caller, stream);
            if (guest_is_interrupted()) {
                return;
            }
        }
        if (text.data[i] != '\n') {
            buffer_add_byte(line, text.data[i]);
        }
    }
}

static uint32_t fd_write(api_caller_t *caller, uint32_t fd, api_pointer_t pieces, uint32_t count,
                         api_pointer_t written)
{
    enum { PIECE_SIZE = 8, MOST_PIECES = 1024 };
    if (fd != STANDARD_OUTPUT && fd != STANDARD_ERROR) {
        return BAD_DESCRIPTOR;
    }
    if (count > MOST_PIECES) {
        return INVALID;
    }
    const uint8_t *piece = guest_bytes(pieces.memory, pieces.address, (uint64_t)count * PIECE_SIZE);
    uint64_t total = 0;
    for (uint32_t i = 0; i < count && total <= INT32_MAX; i++, piece += PIECE_SIZE) {
        if (guest_is_interrupted()) {
            break;
        }
        bytes_t text = api_take_bytes(pieces.memory, load_u32(piece), load_u32(piece + 4));
        guest_charge(1 + text.size);
        write_text(caller, fd - STANDARD_OUTPUT, text);
        total += text.size;
    }
    return wasi_give(written, total, sizeof(uint32_t));
}

/* Standard libraries flush each line only if they are writing to a terminal. */
static uint32_t fd_fdstat_get(api_caller_t *caller, uint32_t fd, api_pointer_t status)
{
    enum { STATUS_SIZE = 24, CHARACTER_DEVICE = 2, RIGHTS_OFFSET = 8, RIGHT_TO_WRITE = 64 };
    (void)caller;
    if (fd > STANDARD_ERROR) {
        return BAD_DESCRIPTOR;
    }
    const uint8_t terminal[STATUS_SIZE] = {CHARACTER_DEVICE, [RIGHTS_OFFSET] = RIGHT_TO_WRITE};
    memcpy(guest_bytes(status.memory, status.address, STATUS_SIZE), terminal, STATUS_SIZE);
    return SUCCESS;
}

uint64_t wasi_now(const api_caller_t *caller)
{
    uint64_t ns = caller->host->frame * NS_PER_SECOND / FRAMES_PER_SECOND;
    /* Go takes a clock that reads 0 for a broken one, and stops. */
    return (ns ? ns : api_caller_has_mended_wasi(caller)) + caller->slept_ns;
}

static uint32_t give_time(uint32_t clock, uint64_t ns, api_pointer_t time)
{
    return clock < CLOCK_COUNT ? wasi_give(time, ns, sizeof ns) : INVALID;
}

static uint32_t random_get(api_caller_t *caller, cartc_buffer_t bytes)
{
    guest_charge(bytes.size);
    for (size_t i = 0; i < bytes.size; i += sizeof(uint32_t)) {
        if (i % GUEST_PAGE_SIZE == 0 && guest_is_interrupted()) {
            break;
        }
        uint32_t word = pcg32_next(&caller->generator);
        memcpy(bytes.data + i, &word, bytes.size - i < sizeof word ? bytes.size - i : sizeof word);
    }
    return SUCCESS;
}

static void proc_exit(api_caller_t *caller, uint32_t status)
{
    api_caller_finish_lines(caller);
    guest_trap_because(status ? TRAP_ABORT : TRAP_EXIT, "proc_exit with status %u", status);
}

static uint32_t give_no_strings(api_caller_t *caller, api_pointer_t count, api_pointer_t size)
{
    (void)caller;
    wasi_give(count, 0, sizeof(uint32_t));
    return wasi_give(size, 0, sizeof(uint32_t));
}

/* clang-format off */
CARTC_CLASS(wasi, "wasi_snapshot_preview1", api_caller_t, "A deterministic WASI preview 1.",
    METHOD(fd_write, fd_write, RETURNS(U32, "An errno."), "Writes to the log.",
           ARG(U32, fd, "1 or 2."), ARG(POINTER(const_bytes), pieces, "Addresses and sizes."),
           ARG(U32, count, "Of pieces."), ARG(POINTER(mutable_bytes), written, "Gets the size.")),
    METHOD(fd_fdstat_get, fd_fdstat_get, RETURNS(U32, "An errno."), "Describes a standard stream.",
           ARG(U32, fd, "0 to 2."), ARG(POINTER(mutable_bytes), status, "Gets the description.")),
    INLINE(fd_prestat_get, RETURNS(U32, "EBADF."), "No folder is open.",
           BODY(return BAD_DESCRIPTOR;), ARG(U32, fd, "Any."), ARG(U32, status, "Unused.")),
    INLINE(clock_time_get, RETURNS(U32, "An errno."), "Every clock counts frames.",
           BODY(return give_time(clock, wasi_now(self), time);), ARG(U32, clock, "0 to 3."),
           ARG(U64, precision, "Unused."), ARG(POINTER(mutable_bytes), time, "Gets nanoseconds.")),
    INLINE(clock_res_get, RETURNS(U32, "An errno."), "The length of a frame.",
           BODY(return give_time(clock, NS_PER_SECOND / FRAMES_PER_SECOND, time);),
           ARG(U32, clock, "0 to 3."), ARG(POINTER(mutable_bytes), time, "Gets nanoseconds.")),
    METHOD(random_get, random_get, RETURNS(U32, "0."), "Bytes that follow from the seed.",
           ARG(BUFFER, bytes, "To fill.")),
    METHOD(proc_exit, proc_exit, VOID, "Ends the guest.", ARG(U32, status, "0 for success.")),
    METHOD(args_sizes_get, give_no_strings, RETURNS(U32, "0."), "There are no arguments.",
           ARG(POINTER(mutable_bytes), count, "Gets 0."), ARG(POINTER(mutable_bytes), size, "Gets 0.")),
    METHOD(environ_sizes_get, give_no_strings, RETURNS(U32, "0."), "There is no environment.",
           ARG(POINTER(mutable_bytes), count, "Gets 0."), ARG(POINTER(mutable_bytes), size, "Gets 0.")),
    INLINE(args_get, RETURNS(U32, "0."), "There are no arguments.", BODY(return SUCCESS;),
           ARG(U32, list, "Unused."), ARG(U32, text, "Unused.")),
    INLINE(environ_get, RETURNS(U32, "0."), "There is no environment.", BODY(return SUCCESS;),
           ARG(U32, list, "Unused."), ARG(U32, text, "Unused.")),
    INLINE(sched_yield, RETURNS(U32, "0."), "Does nothing.", BODY(return SUCCESS;)))
/* clang-format on */
