/* A picture as WASM-4 sprite data, with the names and the order of colours of `w4 png2src`. */
#pragma once

#include "commands/sdk/sdk.h"

typedef struct {
    uint32_t width;
    uint32_t height;
    unsigned depth; /* 1 or 2 bits a pixel */
    buffer_t data;  /* the first pixel is in the top bits, and rows are not padded */
} sprite_t;

/* From a PNG file. Free the data even after a failure. */
MUST_USE bool sprite_read(const char *path, sprite_t *sprite, problem_t *problem);

/* Reads each picture, and writes it as source code that is named after its file. */
MUST_USE bool sprites_write(const strings_t *paths, const sdk_language_t *language, buffer_t *out,
                            problem_t *problem);
