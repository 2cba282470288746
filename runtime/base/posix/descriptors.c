#include "base/system.h"

#include <errno.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/os_program.h"

const char *system_error_text(int number)
{
    return strerror(number);
}

int system_open(const char *path, int flags, unsigned permissions)
{
    return open(path, flags | O_CLOEXEC, permissions);
}

int system_duplicate(int file)
{
    return fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

/* After a signal, or on a descriptor that another program made non-blocking. */
static bool is_worth_retrying(int file, short events, on_stop_t on_stop)
{
    if (errno == EAGAIN && poll(&(struct pollfd){.fd = file, .events = events}, 1, -1) >= 0) {
        return true;
    }
    return errno == EINTR && (on_stop == ON_STOP_PERSIST || !os_stop_requested());
}

bool system_write(int file, bytes_t bytes, on_stop_t on_stop)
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

ssize_t system_read(int file, buffer_t *bytes, size_t most)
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

bool system_regular_size(int file, uint64_t *size)
{
    struct stat info;
    if (fstat(file, &info) || !S_ISREG(info.st_mode)) {
        return false;
    }
    *size = (uint64_t)info.st_size;
    return true;
}

bool system_seek(int file, uint64_t offset)
{
    return lseek(file, (off_t)offset, SEEK_SET) >= 0;
}

bool system_truncate(int file, uint64_t size)
{
    return !ftruncate(file, (off_t)size);
}

bool system_sync(int file)
{
    return !fsync(file) || errno == EINVAL;
}

/* Some network file systems have no locks, and are used without. */
bool system_lock(int file)
{
    return !flock(file, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK;
}
