/* stb_image_write saves a picture of clouds as a JPEG and a PNG, and stb_image loads both. */
#include "program.h"

#define STBI_NO_SIMD
#define STBI_NO_STDIO
#define STBI_NO_THREAD_LOCALS
#define STBI_WRITE_NO_STDIO
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stb/stb_perlin.h>

enum { SIDE = 256, CHANNELS = 3 };

static uint8_t picture[SIDE][SIDE][CHANNELS];
static uint8_t file[2 * sizeof picture];
static int file_size;

static void append(void *context, void *bytes, int size)
{
    (void)context;
    memcpy(file + file_size, bytes, (size_t)size);
    file_size += size;
}

static uint32_t load(uint32_t seed)
{
    for (int i = 0; i < 4; i++) {
        int side;
        uint8_t *pixels = stbi_load_from_memory(file, file_size, &side, &side, NULL, CHANNELS);
        require(pixels);
        seed = sample(seed, pixels, sizeof picture);
        stbi_image_free(pixels);
    }
    file_size = 0;
    return seed;
}

uint32_t kernel(uint32_t seed)
{
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            float cloud = stb_perlin_fbm_noise3((float)x / 40, (float)y / 40, 0.5f, 2, 0.5f, 2);
            for (int i = 0; i < CHANNELS; i++) {
                picture[y][x][i] = (uint8_t)(128 + (int)(cloud * (float)(40 + 30 * i)));
            }
        }
    }
    require(stbi_write_jpg_to_func(append, NULL, SIDE, SIDE, CHANNELS, picture, 90));
    seed = load(seed);
    require(stbi_write_png_to_func(append, NULL, SIDE, SIDE, CHANNELS, picture, 0));
    return load(seed);
}
