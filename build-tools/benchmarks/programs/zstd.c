/* Zstandard compresses source code at three levels, and expands it again. */
#include "program.h"

#include <zstd.h>

uint32_t kernel(uint32_t seed)
{
    static ZSTD_CCtx *packer;
    static ZSTD_DCtx *expander;
    packer = packer ? packer : ZSTD_createCCtx();
    expander = expander ? expander : ZSTD_createDCtx();
    size_t room = ZSTD_compressBound(input_size);
    uint8_t *packed = malloc(room);
    uint8_t *text = malloc(input_size);
    for (int level = 1; level <= 7; level += 3) {
        size_t size = ZSTD_compressCCtx(packer, packed, room, input, input_size, level);
        for (int i = 0; i < 3; i++) {
            require(ZSTD_decompressDCtx(expander, text, input_size, packed, size) == input_size);
        }
        seed = sample(seed, text, input_size);
    }
    free(packed);
    free(text);
    return seed;
}
