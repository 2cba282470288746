/* PNG files. */
#pragma once

#include "base/bytes.h"
#include "media/canvas.h"

/* 8-bit RGB, not interlaced. */
MUST_USE bool png_file_write(const canvas_t *canvas, const char *path, problem_t *problem);

/* Decodes to 0xAARRGGBB: unlike on other canvases, the top byte is opacity. A picture with a side
 * over `largest_side` is refused before it is decoded. */
MUST_USE bool png_file_decode(bytes_t file, uint32_t largest_side, canvas_t *canvas,
                              problem_t *problem);
