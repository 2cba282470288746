#include "base/held_printing.h"

#include "base/os_streams.h"
#include "base/system.h"

static bool is_holding;
static int errors = -1; /* unless standard error is being held back */

void printing_hold(int scratch)
{
    fflush(stdout);
    is_holding = scratch >= 0 && dup2(scratch, STDOUT_FILENO) >= 0;
    if (is_holding && os_is_terminal(stderr)) {
        errors = system_duplicate(STDERR_FILENO);
        dup2(STDOUT_FILENO, STDERR_FILENO);
    }
}

void printing_release(int terminal)
{
    if (errors >= 0) {
        dup2(errors, STDERR_FILENO);
    }
    if (is_holding && system_seek(STDOUT_FILENO, 0)) {
        uint8_t chunk[4096];
        for (ssize_t size; (size = read(STDOUT_FILENO, chunk, sizeof chunk)) > 0;) {
            system_write(terminal, (bytes_t){chunk, (size_t)size}, ON_STOP_GIVE_UP);
        }
    }
    dup2(terminal, STDOUT_FILENO);
}
