#include "media/png_file.h"

#include <png.h>

#include "base/os_files.h"

bool png_file_write(const canvas_t *canvas, const char *path, problem_t *problem)
{
    size_t count = (size_t)canvas->width * canvas->height;
    uint8_t *rgb = alloc_resize(NULL, count, 3);
    for (size_t i = 0; i < count; i++) {
        rgb[3 * i] = (uint8_t)(canvas->pixels[i] >> 16);
        rgb[3 * i + 1] = (uint8_t)(canvas->pixels[i] >> 8);
        rgb[3 * i + 2] = (uint8_t)canvas->pixels[i];
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = canvas->width,
                       .height = canvas->height,
                       .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *file = alloc_resize(NULL, size, 1);
    bool ok = png_image_write_to_memory(&image, file, &size, 0, rgb, 0, NULL)
                  ? os_write_file(path, (bytes_t){file, size}, 0, problem)
                  : FAIL(problem, STATUS_SYSTEM, "%s: cannot encode it: %s", path, image.message);
    free(file);
    free(rgb);
    return ok;
}

bool png_file_decode(bytes_t file, uint32_t largest_side, canvas_t *canvas, problem_t *problem)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, file.data, file.size)) {
        return FAIL(problem, STATUS_BAD_INPUT, "not a PNG picture: %s", image.message);
    }
    if (image.width > largest_side || image.height > largest_side) {
        png_image_free(&image);
        return FAIL(problem, STATUS_BAD_INPUT, "the picture is %ux%u; the limit is %u a side",
                    image.width, image.height, largest_side);
    }
    image.format = PNG_FORMAT_BGRA;
    canvas_resize(canvas, image.width, image.height);
    return png_image_finish_read(&image, NULL, canvas->pixels, 0, NULL) ||
           FAIL(problem, STATUS_BAD_INPUT, "the PNG picture is damaged: %s", image.message);
}
