#include "media/gif_file.h"

#include <gif_lib.h>

#include "base/os_files.h"
#include "media/palette.h"
#include "media/sound.h"

enum {
    FRAMES_PER_PICTURE = 2,
    /* Delays are 16-bit hundredths of a second, and browsers slow down any below 2. */
    SHORTEST_DELAY = 2,
    LONGEST_PICTURE = 600 * FRAMES_PER_SECOND,
    COMPARED_PIXELS = 256,
};

/* What a viewer has before the first picture. It is no colour. */
#define NOT_SHOWN UINT32_MAX

typedef struct {
    uint32_t left, top, width, height;
} area_t;

struct gif_file {
    char *path;
    buffer_t contents;
    GifFileType *encoder; /* NULL until the first picture */
    bool has_failed;
    uint64_t frame_count;
    canvas_t stretched;
    canvas_t shown; /* what a viewer has after the held picture */

    /* The pixels that the latest picture changed, and where they are in the canvas. */
    uint32_t *colours;
    uint32_t *places;
    size_t change_count;

    /* The held picture, which waits until it is known how long it lasts. */
    uint64_t held_since;
    area_t area;
    palette_t palette;
    uint8_t *indices;
};

gif_file_t *gif_file_open(const char *path)
{
    gif_file_t *file = alloc_zeroed(1, sizeof *file);
    file->path = alloc_string(path);
    return file;
}

static void check(gif_file_t *file, int result)
{
    file->has_failed |= result != GIF_OK;
}

static int collect(GifFileType *encoder, const GifByteType *data, int size)
{
    buffer_add(encoder->UserData, data, (size_t)size);
    return size;
}

static void start(gif_file_t *file, uint32_t width, uint32_t height)
{
    static const char application[] = "NETSCAPE2.0";
    static const uint8_t loop_for_ever[] = {1, 0, 0};
    GifFileType *encoder = file->encoder = EGifOpen(&file->contents, collect, NULL);
    if (!encoder) {
        alloc_failed("memory for a GIF");
    }
    EGifSetGifVersion(encoder, true);
    check(file, EGifPutScreenDesc(encoder, (int)width, (int)height, 8, 0, NULL));
    check(file, EGifPutExtensionLeader(encoder, APPLICATION_EXT_FUNC_CODE));
    check(file, EGifPutExtensionBlock(encoder, sizeof application - 1, application));
    check(file, EGifPutExtensionBlock(encoder, sizeof loop_for_ever, loop_for_ever));
    check(file, EGifPutExtensionTrailer(encoder));
    canvas_resize(&file->shown, width, height);
    canvas_fill(&file->shown, 0, 0, (int)width, (int)height, NOT_SHOWN);
    file->colours = alloc_resize(NULL, (size_t)width * height, sizeof *file->colours);
    file->places = alloc_resize(NULL, (size_t)width * height, sizeof *file->places);
    file->indices = alloc_resize(NULL, (size_t)width * height, 1);
}

/* Most of a picture is as it was, and memcmp passes over that quickly. */
static void find_changes(gif_file_t *file, const canvas_t *canvas)
{
    uint32_t *shown = file->shown.pixels;
    size_t size = (size_t)canvas->width * canvas->height;
    size_t count = 0;
    for (size_t first = 0; first < size; first += COMPARED_PIXELS) {
        size_t end = first + COMPARED_PIXELS < size ? first + COMPARED_PIXELS : size;
        if (!memcmp(shown + first, canvas->pixels + first, (end - first) * sizeof *shown)) {
            continue;
        }
        for (size_t i = first; i < end; i++) {
            if (shown[i] != canvas->pixels[i]) {
                file->colours[count] = shown[i] = canvas->pixels[i];
                file->places[count++] = (uint32_t)i;
            }
        }
    }
    file->change_count = count;
}

/* At least one pixel, since a picture cannot be empty. */
static area_t changed_area(const gif_file_t *file)
{
    if (!file->change_count) {
        return (area_t){0, 0, 1, 1};
    }
    uint32_t width = file->shown.width;
    uint32_t left = width, right = 0;
    for (size_t i = 0; i < file->change_count; i++) {
        uint32_t x = file->places[i] % width;
        left = x < left ? x : left;
        right = x > right ? x : right;
    }
    uint32_t top = file->places[0] / width;
    uint32_t bottom = file->places[file->change_count - 1] / width;
    return (area_t){left, top, right - left + 1, bottom - top + 1};
}

static void hold_changes(gif_file_t *file)
{
    area_t area = file->area = changed_area(file);
    uint8_t *indices = alloc_resize(NULL, file->change_count + 1, 1);
    palette_index(&file->palette, file->colours, file->change_count, indices);
    memset(file->indices, PALETTE_TRANSPARENT, (size_t)area.width * area.height);
    for (size_t i = 0; i < file->change_count; i++) {
        size_t x = file->places[i] % file->shown.width - area.left;
        size_t y = file->places[i] / file->shown.width - area.top;
        file->indices[y * area.width + x] = indices[i];
    }
    free(indices);
}

static void write_delay(gif_file_t *file, uint64_t first_frame, uint64_t end_frame)
{
    uint64_t delay = end_frame * 100 / FRAMES_PER_SECOND - first_frame * 100 / FRAMES_PER_SECOND;
    GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
                                    .DelayTime =
                                        delay < SHORTEST_DELAY ? SHORTEST_DELAY : (int)delay,
                                    .TransparentColor = PALETTE_TRANSPARENT};
    GifByteType block[4];
    int size = (int)EGifGCBToExtension(&control, block);
    check(file, EGifPutExtension(file->encoder, GRAPHICS_EXT_FUNC_CODE, size, block));
}

static void write_area(gif_file_t *file, area_t area, const palette_t *palette, uint8_t *indices)
{
    GifColorType colours[PALETTE_SIZE];
    for (size_t i = 0; i < PALETTE_SIZE; i++) {
        uint32_t colour = palette->colours[i];
        colours[i] =
            (GifColorType){(uint8_t)(colour >> 16), (uint8_t)(colour >> 8), (uint8_t)colour};
    }
    int bits = GifBitSize((int)palette->count);
    ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colours};
    int width = (int)area.width;
    int height = (int)area.height;
    check(file, EGifPutImageDesc(file->encoder, (int)area.left, (int)area.top, width, height, false,
                                 &map));
    check(file, EGifPutLine(file->encoder, indices, width * height));
}

static void write_held(gif_file_t *file, uint64_t end_frame)
{
    write_delay(file, file->held_since, end_frame);
    write_area(file, file->area, &file->palette, file->indices);
}

static const canvas_t *fitted(gif_file_t *file, const canvas_t *from)
{
    if (file->shown.width == from->width && file->shown.height == from->height) {
        return from;
    }
    canvas_t *to = &file->stretched;
    canvas_resize(to, file->shown.width, file->shown.height);
    for (size_t y = 0; y < to->height; y++) {
        const uint32_t *row = from->pixels + y * from->height / to->height * from->width;
        for (size_t x = 0; x < to->width; x++) {
            to->pixels[y * to->width + x] = row[x * from->width / to->width];
        }
    }
    return to;
}

bool gif_file_add_frame(gif_file_t *file)
{
    file->frame_count = file->encoder ? file->frame_count + 1 : 1;
    return (file->frame_count - 1) % FRAMES_PER_PICTURE == 0;
}

void gif_file_show(gif_file_t *file, const canvas_t *canvas)
{
    if (!canvas->width || !canvas->height) {
        return;
    }
    if (!file->encoder) {
        start(file, canvas->width, canvas->height);
    }
    uint64_t frame = file->frame_count - 1;
    find_changes(file, fitted(file, canvas));
    if (!file->change_count && frame - file->held_since < LONGEST_PICTURE) {
        return;
    }
    if (frame) {
        write_held(file, frame);
    }
    hold_changes(file);
    file->held_since = frame;
}

static bool finish(gif_file_t *file, problem_t *problem)
{
    if (!file->encoder) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s: none of the frames to put in it was played",
                    file->path);
    }
    write_held(file, file->frame_count);
    check(file, EGifCloseFile(file->encoder, NULL));
    return file->has_failed ? FAIL(problem, STATUS_SYSTEM, "%s: cannot encode it", file->path)
                            : os_write_file(file->path, buffer_bytes(&file->contents), 0, problem);
}

bool gif_file_close(gif_file_t *file, problem_t *problem)
{
    bool ok = finish(file, problem);
    canvas_free(&file->stretched);
    canvas_free(&file->shown);
    free(file->colours);
    free(file->places);
    free(file->indices);
    buffer_free(&file->contents);
    free(file->path);
    free(file);
    return ok;
}
