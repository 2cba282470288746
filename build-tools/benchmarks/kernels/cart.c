/* Makes a kernel a Vectron cart that prints each frame's result. */
#include "kernel.h"

typedef struct {
    const char *text;
    size_t size;
} piece_t;

IMPORT("wasi_snapshot_preview1", "fd_write")
uint32_t fd_write(uint32_t fd, const piece_t *pieces, uint32_t count, uint32_t *written);

EXPORT("update") void update(void)
{
    static uint32_t result = 1;
    result = kernel(result);
    char line[9] = {[8] = '\n'};
    for (int i = 0; i < 8; i++) {
        line[i] = "0123456789abcdef"[result >> (28 - 4 * i) & 15];
    }
    uint32_t written;
    fd_write(1, &(piece_t){line, sizeof line}, 1, &written);
}
