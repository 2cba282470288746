#include "consoles/vectron/scene.h"

#include "base/alloc.h"
#include "consoles/vectron/overdraw.h"
#include "consoles/vectron/raster.h"

static void start_afresh(scene_t *scene, uint32_t background)
{
    scene->background = background;
    scene->first = scene->count = scene->drawn = 0;
    scene->is_picture_begun = false;
}

/* Twice the need is kept, so that a full scene slides down only now and then. */
static void make_room(scene_t *scene, size_t more)
{
    size_t needed = scene->count + more;
    if (scene->storage && scene->first + needed <= scene->capacity) {
        return;
    }
    if (!scene->storage || 2 * needed > scene->capacity) {
        scene->capacity = 2 * needed + 1;
        scene->storage = alloc_resize(scene->storage, scene->capacity, sizeof(operation_t));
    }
    memmove(scene->storage, scene->storage + scene->first, scene->count * sizeof(operation_t));
    scene->first = 0;
}

uint32_t vectron_scene_background_after(const scene_t *scene, size_t count)
{
    uint32_t background = scene->background;
    for (size_t i = 0; i < count; i++) {
        const operation_t *operation = &scene->storage[scene->first + i];
        if (operation->kind == OPERATION_CLEAR) {
            background = pixel_after_clear(background, operation->colour);
        }
    }
    return background;
}

static void forget_oldest(scene_t *scene, size_t count)
{
    if (scene->picture_size && scene->drawn < count) {
        vectron_scene_draw(scene, scene->picture_size);
    }
    scene->background = vectron_scene_background_after(scene, count);
    scene->first += count;
    scene->count -= count;
    scene->drawn -= scene->picture_size ? count : 0;
}

static bool hides_everything(const operation_t *operation)
{
    return operation->kind == OPERATION_CLEAR && colour_alpha(operation->colour) == OPAQUE;
}

void vectron_scene_add(scene_t *scene, const operation_t *operations, size_t count)
{
    size_t hidden = count;
    while (hidden && !hides_everything(&operations[hidden - 1])) {
        hidden--;
    }
    if (hidden) {
        start_afresh(scene, colour_pixel(operations[hidden - 1].colour));
    }
    size_t added = count - hidden;
    if (!added) {
        return;
    }
    make_room(scene, added);
    if (scene->count + added > VECTRON_SCENE_LIMIT) {
        forget_oldest(scene, scene->count + added - VECTRON_SCENE_LIMIT);
    }
    memcpy(scene->storage + scene->first + scene->count, operations + hidden,
           added * sizeof *operations);
    scene->count += added;
}

const canvas_t *vectron_scene_draw(scene_t *scene, uint32_t size)
{
    if (!scene->is_picture_begun || size != scene->picture.width) {
        canvas_resize(&scene->picture, size, size);
        vectron_raster_fill(&scene->picture, scene->background);
        scene->picture_size = size;
        scene->is_picture_begun = true;
        scene->drawn = 0;
    }
    if (scene->drawn < scene->count) {
        const operation_t *fresh = vectron_scene_operations(scene) + scene->drawn;
        vectron_draw_what_shows(&scene->picture, fresh, scene->count - scene->drawn);
        scene->drawn = scene->count;
    }
    return &scene->picture;
}

static void sync_operation(operation_t *operation, archive_t *archive)
{
    archive_bytes(archive, operation->line.from, sizeof operation->line.from);
    archive_bytes(archive, operation->line.to, sizeof operation->line.to);
    ARCHIVE_NUMBER(archive, &operation->colour);
    archive_at_most(archive, &operation->kind, OPERATION_CLEAR, "a drawing operation is unknown");
    archive_require(archive, vectron_line_is_finite(&operation->line), "a line has no end");
}

void vectron_scene_sync(scene_t *scene, archive_t *archive)
{
    uint32_t count = (uint32_t)scene->count;
    archive_at_most(archive, &scene->background, 0xFFFFFF, "the background is not a colour");
    archive_at_most(archive, &count, VECTRON_SCENE_LIMIT, "the screen holds too many lines");
    if (archive_is_loading(archive)) {
        start_afresh(scene, scene->background);
        make_room(scene, count);
        scene->count = count;
    }
    for (size_t i = 0; i < count && !archive->error; i++) {
        sync_operation(&scene->storage[scene->first + i], archive);
    }
}

scene_t vectron_scene_copy(const scene_t *scene)
{
    scene_t copy = {.background = scene->background, .picture_size = scene->picture_size};
    vectron_scene_add(&copy, vectron_scene_operations(scene), scene->count);
    if (scene->is_picture_begun) {
        canvas_copy(&copy.picture, &scene->picture);
        copy.is_picture_begun = true;
        copy.drawn = scene->drawn;
    }
    return copy;
}

void vectron_scene_free(scene_t *scene)
{
    free(scene->storage);
    canvas_free(&scene->picture);
    *scene = (scene_t){0};
}
