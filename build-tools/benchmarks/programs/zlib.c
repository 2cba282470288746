/* zlib compresses source code, and expands it again. */
#include "program.h"

#include <zlib.h>

uint32_t kernel(uint32_t seed)
{
    uLongf packed_size = compressBound(input_size);
    uLongf size = input_size;
    uint8_t *packed = malloc(packed_size);
    uint8_t *text = malloc(size);
    require(compress2(packed, &packed_size, input, input_size, Z_DEFAULT_COMPRESSION) == Z_OK);
    for (int i = 0; i < 4; i++) {
        require(uncompress(text, &size, packed, packed_size) == Z_OK);
    }
    seed += (uint32_t)(crc32(0, text, (uInt)size) + packed_size);
    free(packed);
    free(text);
    return seed;
}
