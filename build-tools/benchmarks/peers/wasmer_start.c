/* Makes a workload a WASI command, for Wasmer: wasmer run MODULE -- FRAMES */
#include "../kernels/kernel.h"

IMPORT("wasi_snapshot_preview1", "args_get") uint32_t args_get(char **argv, char *text);
void update(void);

EXPORT("_start") void start(void)
{
    static char text[4096];
    char *argv[2];
    args_get(argv, text);
    int frames = 0;
    for (const char *digit = argv[1]; *digit; digit++) {
        frames = 10 * frames + *digit - '0';
    }
    while (frames--) {
        update();
    }
}
