/* stb_truetype draws the letters of three alphabets, at the sizes of text and of titles. */
#include "program.h"

#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

uint32_t kernel(uint32_t seed)
{
    stbtt_fontinfo font;
    require(stbtt_InitFont(&font, input, 0));
    for (int size = 12; size <= 96; size *= 2) {
        float scale = stbtt_ScaleForPixelHeight(&font, (float)size);
        for (int character = '!'; character < 0x450; character++) {
            int width;
            int height;
            uint8_t *pixels =
                stbtt_GetCodepointBitmap(&font, scale, scale, character, &width, &height, 0, 0);
            seed = sample(seed, pixels, (size_t)width * (size_t)height);
            stbtt_FreeBitmap(pixels, NULL);
        }
    }
    return seed;
}
