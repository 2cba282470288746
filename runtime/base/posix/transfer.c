#include "base/posix/transfer.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "base/os_threads.h"

static bool is_worth_retrying(int file, short events, on_stop_t on_stop)
{
    if (errno == EAGAIN && poll(&(struct pollfd){.fd = file, .events = events}, 1, -1) >= 0) {
        return true;
    }
    return errno == EINTR && (on_stop == ON_STOP_PERSIST || !os_stop_requested());
}

bool transfer_write(int file, bytes_t bytes, on_stop_t on_stop)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written = write(file, bytes.data + done, bytes.size - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (!is_worth_retrying(file, POLLOUT, on_stop)) {
            return false;
        }
    }
    return true;
}

ssize_t transfer_read(int file, buffer_t *bytes, size_t most)
{
    size_t before = bytes->size;
    uint8_t *room = buffer_extend(bytes, most);
    ssize_t got;
    do {
        got = read(file, room, most);
    } while (got < 0 && is_worth_retrying(file, POLLIN, ON_STOP_GIVE_UP));
    buffer_truncate(bytes, before + (got > 0 ? (size_t)got : 0));
    return got;
}
