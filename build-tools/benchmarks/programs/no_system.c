/* The programs use no files or clocks, so wasi-libc need not import any. */
#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(misc-unused-parameters)
#define UNUSED_CALL(name, ...)                                                     \
    int32_t name(__VA_ARGS__) __asm__("__imported_wasi_snapshot_preview1_" #name); \
    int32_t name(__VA_ARGS__)                                                      \
    {                                                                              \
        __builtin_trap();                                                          \
    }

UNUSED_CALL(fd_close, int32_t a)
UNUSED_CALL(fd_fdstat_get, int32_t a, int32_t b)
UNUSED_CALL(fd_read, int32_t a, int32_t b, int32_t c, int32_t d)
UNUSED_CALL(fd_seek, int32_t a, int64_t b, int32_t c, int32_t d)
UNUSED_CALL(fd_write, int32_t a, int32_t b, int32_t c, int32_t d)

void *fopen(const char *path, const char *mode)
{
    return NULL;
}

void *freopen(const char *path, const char *mode, void *stream)
{
    return NULL;
}

int64_t time(int64_t *result)
{
    return 0;
}

int64_t clock(void)
{
    return 0;
}
// NOLINTEND(misc-unused-parameters)
