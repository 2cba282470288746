/* The rest of WASI preview 1: sleeping, and the errors of a system that has no files. */
#include "api/declare.h"
#include "api/wasi.h"

/* Offsets in a subscription, which says what to wait for, and in the event that answers it. */
enum { USER_DATA = 0, KIND = 8, SOURCE = 16, TIMEOUT = 24, FLAGS = 40, SUBSCRIPTION_SIZE = 48 };
enum { EVENT_ERROR = 8, EVENT_KIND = 10, EVENT_SIZE = 32 };
enum { KIND_CLOCK, KIND_READ, KIND_WRITE };
enum { FLAG_ABSOLUTE = 1 };

/* A century and more, which leaves a clock far from overflowing. */
static const uint64_t most_slept_ns = INT64_MAX / 2;

/* The source is a clock or a descriptor. */
static uint16_t error_of(const uint8_t *subscription)
{
    uint32_t source = load_u32(subscription + SOURCE);
    if (subscription[KIND] == KIND_CLOCK) {
        return source < CLOCK_COUNT ? SUCCESS : INVALID;
    }
    if (subscription[KIND] > KIND_WRITE) {
        return INVALID;
    }
    return source <= STANDARD_ERROR ? SUCCESS : BAD_DESCRIPTOR;
}

/* Only a clock makes a guest wait, since no call on a standard stream ever blocks. */
static uint64_t wait_for(const uint8_t *subscription, uint64_t now)
{
    if (subscription[KIND] != KIND_CLOCK || error_of(subscription)) {
        return 0;
    }
    uint64_t timeout = load_u64(subscription + TIMEOUT);
    if (subscription[FLAGS] & FLAG_ABSOLUTE) {
        return timeout > now ? timeout - now : 0;
    }
    return timeout;
}

/* Takes no real time: it moves the guest's clocks on to the first thing that it waits for. */
static uint32_t poll_oneoff(api_caller_t *caller, api_pointer_t subscriptions, api_pointer_t events,
                            uint32_t count, api_pointer_t event_count)
{
    if (!api_caller_has_mended_wasi(caller)) {
        return NOT_SUPPORTED;
    }
    if (!count) {
        return INVALID;
    }
    uint64_t size = (uint64_t)count * SUBSCRIPTION_SIZE;
    const uint8_t *first = guest_bytes(subscriptions.memory, subscriptions.address, size);
    uint8_t *answers = guest_bytes(events.memory, events.address, (uint64_t)count * EVENT_SIZE);
    guest_charge(size / GUEST_BYTES_PER_FUEL);

    uint64_t now = wasi_now(caller);
    uint64_t shortest = UINT64_MAX;
    for (const uint8_t *each = first; each < first + size; each += SUBSCRIPTION_SIZE) {
        uint64_t wait = wait_for(each, now);
        shortest = wait < shortest ? wait : shortest;
    }
    size_t answer_count = 0;
    for (const uint8_t *each = first; each < first + size; each += SUBSCRIPTION_SIZE) {
        if (wait_for(each, now) == shortest) {
            uint8_t event[EVENT_SIZE] = {[EVENT_KIND] = each[KIND]};
            store_u64(event + USER_DATA, load_u64(each + USER_DATA));
            store_u16(event + EVENT_ERROR, error_of(each));
            memcpy(answers + EVENT_SIZE * answer_count++, event, EVENT_SIZE);
        }
    }
    uint64_t room = most_slept_ns - caller->slept_ns;
    caller->slept_ns += shortest < room ? shortest : room;
    return wasi_give(event_count, answer_count, sizeof(uint32_t));
}

/* Libraries that try positioned I/O first, as Zig's does, fall back on fd_write only for ESPIPE. */
static uint32_t refuse_position(const api_caller_t *caller, uint32_t fd)
{
    if (!api_caller_has_mended_wasi(caller)) {
        return NOT_SUPPORTED;
    }
    return fd <= STANDARD_ERROR ? NOT_SEEKABLE : BAD_DESCRIPTOR;
}

/* clang-format off */
CARTC_CLASS(wasi_rest, "wasi_snapshot_preview1", api_caller_t, "The rest of WASI preview 1.",
    METHOD(poll_oneoff, poll_oneoff, RETURNS(U32, "An errno."), "Sleeps.",
           ARG(POINTER(const_bytes), subscriptions, "What to wait for."),
           ARG(POINTER(mutable_bytes), events, "Gets what came first."),
           ARG(U32, count, "Of subscriptions."),
           ARG(POINTER(mutable_bytes), event_count, "Gets the number of events.")),
    INLINE(fd_seek, RETURNS(U32, "An errno."), "Fails.", BODY(return refuse_position(self, fd);),
           ARG(U32, fd, "Any."), ARG(I64, offset, "Unused."), ARG(U32, whence, "Unused."),
           ARG(U32, position, "Unused.")),
    INLINE(fd_tell, RETURNS(U32, "An errno."), "Fails.", BODY(return refuse_position(self, fd);),
           ARG(U32, fd, "Any."), ARG(U32, position, "Unused.")),
    INLINE(fd_pread, RETURNS(U32, "An errno."), "Fails.", BODY(return refuse_position(self, fd);),
           ARG(U32, fd, "Any."), ARG(U32, pieces, "Unused."), ARG(U32, count, "Unused."),
           ARG(U64, offset, "Unused."), ARG(U32, size, "Unused.")),
    INLINE(fd_pwrite, RETURNS(U32, "An errno."), "Fails.", BODY(return refuse_position(self, fd);),
           ARG(U32, fd, "Any."), ARG(U32, pieces, "Unused."), ARG(U32, count, "Unused."),
           ARG(U64, offset, "Unused."), ARG(U32, size, "Unused.")),
    INLINE(unsupported, RETURNS(U32, "ENOSYS."), "Stands for each of the other functions.",
           BODY(return NOT_SUPPORTED;)))
/* clang-format on */
