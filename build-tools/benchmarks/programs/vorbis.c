/* stb_vorbis decodes a sound. */
#include "program.h"

#define STB_VORBIS_NO_STDIO
#include <stb/stb_vorbis.h>

uint32_t kernel(uint32_t seed)
{
    for (int i = 0; i < 2; i++) {
        int channels;
        int rate;
        short *samples = NULL;
        int count = stb_vorbis_decode_memory(input, (int)input_size, &channels, &rate, &samples);
        require(count > 0);
        seed = sample(seed, samples, (size_t)count * (size_t)channels * sizeof *samples);
        free(samples);
    }
    return seed;
}
