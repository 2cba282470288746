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
};

struct gif_file {
    char *path;
    buffer_t contents;
    GifFileType *encoder; /* NULL until the first frame */
    bool has_failed;
    uint64_t frame_count;
    canvas_t latest;
    canvas_t held; /* waits until it is known how long it lasts */
    uint64_t held_since;
    canvas_t shown; /* what a viewer has after the pictures written so far */
};

typedef struct {
    uint32_t left, top, width, height;
} area_t;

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
    canvas_resize(&file->latest, width, height);
    canvas_resize(&file->shown, width, height);
    canvas_fill(&file->shown, 0, 0, (int)width, (int)height, PALETTE_TRANSPARENT);
}

/* At least one pixel, since a picture cannot be empty. */
static area_t changed_area(const canvas_t *before, const canvas_t *after)
{
    uint32_t left = after->width, top = after->height, right = 0, bottom = 0;
    for (uint32_t y = 0, i = 0; y < after->height; y++) {
        for (uint32_t x = 0; x < after->width; x++, i++) {
            if (before->pixels[i] != after->pixels[i]) {
                left = x < left ? x : left;
                right = x > right ? x : right;
                top = y < top ? y : top;
                bottom = y;
            }
        }
    }
    return left > right ? (area_t){0, 0, 1, 1}
                        : (area_t){left, top, right - left + 1, bottom - top + 1};
}

static uint32_t *changed_pixels(const canvas_t *before, const canvas_t *after, area_t area)
{
    uint32_t *pixels = alloc_resize(NULL, (size_t)area.width * area.height, sizeof *pixels);
    uint32_t *out = pixels;
    for (size_t y = area.top; y < area.top + area.height; y++) {
        size_t first = y * after->width + area.left;
        for (size_t i = first; i < first + area.width; i++) {
            *out++ = before->pixels[i] == after->pixels[i] ? PALETTE_TRANSPARENT : after->pixels[i];
        }
    }
    return pixels;
}

static void write_delay(gif_file_t *file, uint64_t first_frame, uint64_t end_frame)
{
    uint64_t delay = end_frame * 100 / FRAMES_PER_SECOND - first_frame * 100 / FRAMES_PER_SECOND;
    GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
                                    .DelayTime =
                                        delay < SHORTEST_DELAY ? SHORTEST_DELAY : (int)delay,
                                    .TransparentColor = 0};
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
    area_t area = changed_area(&file->shown, &file->held);
    size_t count = (size_t)area.width * area.height;
    uint32_t *pixels = changed_pixels(&file->shown, &file->held, area);
    uint8_t *indices = alloc_resize(NULL, count, 1);
    palette_t palette;
    palette_index(&palette, pixels, count, indices);
    write_delay(file, file->held_since, end_frame);
    write_area(file, area, &palette, indices);
    canvas_copy(&file->shown, &file->held);
    free(indices);
    free(pixels);
}

static void take_latest(gif_file_t *file)
{
    uint64_t frame = file->frame_count - 1;
    size_t size = (size_t)file->latest.width * file->latest.height * sizeof *file->latest.pixels;
    if (frame) {
        if (frame - file->held_since < LONGEST_PICTURE &&
            !memcmp(file->held.pixels, file->latest.pixels, size)) {
            return;
        }
        write_held(file, frame);
    }
    canvas_copy(&file->held, &file->latest);
    file->held_since = frame;
}

static void stretch(canvas_t *to, const canvas_t *from)
{
    if (to->width == from->width && to->height == from->height) {
        canvas_copy(to, from);
        return;
    }
    for (size_t y = 0; y < to->height; y++) {
        const uint32_t *row = from->pixels + y * from->height / to->height * from->width;
        for (size_t x = 0; x < to->width; x++) {
            to->pixels[y * to->width + x] = row[x * from->width / to->width];
        }
    }
}

void gif_file_add(gif_file_t *file, const canvas_t *canvas)
{
    if (!canvas->width || !canvas->height) {
        return;
    }
    if (!file->encoder) {
        start(file, canvas->width, canvas->height);
    }
    stretch(&file->latest, canvas);
    if (file->frame_count++ % FRAMES_PER_PICTURE == 0) {
        take_latest(file);
    }
}

static bool finish(gif_file_t *file, problem_t *problem)
{
    if (!file->encoder) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s: none of the frames to put in it was played",
                    file->path);
    }
    if (file->held_since != file->frame_count - 1) {
        take_latest(file);
    }
    write_held(file, file->frame_count);
    check(file, EGifCloseFile(file->encoder, NULL));
    return file->has_failed ? FAIL(problem, STATUS_SYSTEM, "%s: cannot encode it", file->path)
                            : os_write_file(file->path, buffer_bytes(&file->contents), 0, problem);
}

bool gif_file_close(gif_file_t *file, problem_t *problem)
{
    bool ok = finish(file, problem);
    canvas_free(&file->latest);
    canvas_free(&file->held);
    canvas_free(&file->shown);
    buffer_free(&file->contents);
    free(file->path);
    free(file);
    return ok;
}
