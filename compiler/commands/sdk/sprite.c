/* From a PNG file to a sprite's bits. */
#include "commands/sdk/sprite.h"

#include <png.h>

#include "base/os_files.h"

enum { MOST_COLOURS = 4, LARGEST_SIDE = 4096, FILE_LIMIT = 64 << 20, RGBA_SIZE = 4 };

typedef struct {
    size_t width;
    size_t pixel_count;
    bool is_indexed;
    uint8_t *pixels; /* each is an index, or else red, green, blue and opacity */
    uint8_t palette[256][RGBA_SIZE];
} picture_t;

typedef struct {
    uint32_t identity;
    size_t first_pixel;
} colour_t;

typedef struct {
    colour_t items[MOST_COLOURS];
    unsigned count;
} colours_t;

static bool decode(const char *path, bytes_t file, picture_t *picture, problem_t *problem)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, file.data, file.size)) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s: not a PNG picture: %s", path,
                    file.size ? image.message : "the file is empty");
    }
    if (image.width > LARGEST_SIDE || image.height > LARGEST_SIDE) {
        png_image_free(&image);
        return FAIL(problem, STATUS_BAD_INPUT, "%s: the picture is %ux%u; the limit is %d a side",
                    path, image.width, image.height, LARGEST_SIDE);
    }
    picture->width = image.width;
    picture->pixel_count = (size_t)image.width * image.height;
    picture->is_indexed = image.format & PNG_FORMAT_FLAG_COLORMAP;
    picture->pixels = alloc_zeroed(picture->pixel_count, picture->is_indexed ? 1 : RGBA_SIZE);
    image.format = picture->is_indexed ? PNG_FORMAT_RGBA_COLORMAP : PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    return png_image_finish_read(&image, NULL, picture->pixels, 0, picture->palette) ||
           FAIL(problem, STATUS_BAD_INPUT, "%s: the PNG picture is damaged: %s", path,
                image.message);
}

static const uint8_t *rgba_at(const picture_t *picture, size_t pixel)
{
    return picture->is_indexed ? picture->palette[picture->pixels[pixel]]
                               : picture->pixels + pixel * RGBA_SIZE;
}

/* Editors leave the old colour under a pixel that has been erased, so that is ignored. */
static uint32_t identity_at(const picture_t *picture, size_t pixel)
{
    const uint8_t *rgba = rgba_at(picture, pixel);
    return picture->is_indexed ? picture->pixels[pixel] : rgba[3] ? load_u32(rgba) : 0;
}

/* The count, if it is not there. */
static unsigned find_colour(const colours_t *colours, uint32_t identity)
{
    unsigned number = 0;
    while (number < colours->count && colours->items[number].identity != identity) {
        number++;
    }
    return number;
}

/* By the palette, or else by brightness over black, with the weights of Rec. 709. */
static bool comes_before(const picture_t *picture, const colour_t *one, const colour_t *other)
{
    if (picture->is_indexed) {
        return one->identity < other->identity;
    }
    const uint8_t *a = rgba_at(picture, one->first_pixel);
    const uint8_t *b = rgba_at(picture, other->first_pixel);
    return (2126 * a[0] + 7152 * a[1] + 722 * a[2]) * a[3] >
           (2126 * b[0] + 7152 * b[1] + 722 * b[2]) * b[3];
}

static void describe_pixel(const picture_t *picture, size_t pixel, buffer_t *out)
{
    const uint8_t *rgba = rgba_at(picture, pixel);
    buffer_format(out, "#%02x%02x%02x", rgba[0], rgba[1], rgba[2]);
    if (rgba[3] != UINT8_MAX) {
        buffer_format(out, "%02x", rgba[3]);
    }
    if (picture->is_indexed) {
        buffer_format(out, " (index %u)", picture->pixels[pixel]);
    }
    buffer_format(out, " at x=%zu y=%zu", pixel % picture->width, pixel / picture->width);
}

static bool refuse_fifth(const char *path, const picture_t *picture, const colours_t *colours,
                         size_t pixel, problem_t *problem)
{
    buffer_t text = {0};
    describe_pixel(picture, pixel, &text);
    for (unsigned i = 0; i < colours->count; i++) {
        buffer_add_text(&text, i ? ", " : "; the others are ");
        describe_pixel(picture, colours->items[i].first_pixel, &text);
    }
    problem_set(problem, STATUS_BAD_INPUT,
                "%s: a sprite has four colours, but there is a fifth, %s", path,
                buffer_text(&text));
    buffer_free(&text);
    return false;
}

/* Puts them in the order of their numbers in the sprite. */
static bool list_colours(const char *path, const picture_t *picture, colours_t *colours,
                         problem_t *problem)
{
    for (size_t pixel = 0; pixel < picture->pixel_count; pixel++) {
        colour_t colour = {identity_at(picture, pixel), pixel};
        if (find_colour(colours, colour.identity) < colours->count) {
            continue;
        }
        if (colours->count == MOST_COLOURS) {
            return refuse_fifth(path, picture, colours, pixel, problem);
        }
        unsigned place = colours->count++;
        for (; place && comes_before(picture, &colour, &colours->items[place - 1]); place--) {
            colours->items[place] = colours->items[place - 1];
        }
        colours->items[place] = colour;
    }
    return true;
}

static void pack(const picture_t *picture, const colours_t *colours, sprite_t *sprite)
{
    sprite->width = (uint32_t)picture->width;
    sprite->height = (uint32_t)(picture->pixel_count / picture->width);
    sprite->depth = colours->count > 2 ? 2 : 1;
    for (size_t pixel = 0; pixel < picture->pixel_count; pixel++) {
        size_t bit = pixel * sprite->depth;
        if (bit % 8 == 0) {
            buffer_add_byte(&sprite->data, 0);
        }
        unsigned number = find_colour(colours, identity_at(picture, pixel));
        sprite->data.data[bit / 8] |= (uint8_t)(number << (8 - sprite->depth - bit % 8));
    }
}

bool sprite_read(const char *path, sprite_t *sprite, problem_t *problem)
{
    buffer_t file = {0};
    picture_t picture = {0};
    colours_t colours = {0};
    bool ok = os_read_file(path, FILE_LIMIT, &file, problem) &&
              decode(path, buffer_bytes(&file), &picture, problem) &&
              list_colours(path, &picture, &colours, problem);
    if (ok) {
        pack(&picture, &colours, sprite);
    }
    free(picture.pixels);
    buffer_free(&file);
    return ok;
}
