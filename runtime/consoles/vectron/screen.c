#include "consoles/vectron/screen.h"

#include "base/alloc.h"
#include "base/hash.h"

enum { FIRST_BATCH_CAPACITY = 256 };

static void pass_batch_on(screen_t *screen)
{
    screen->hash = hash64(screen->batch, screen->batch_count * sizeof(operation_t), screen->hash);
    vectron_scene_add(&screen->scene, screen->batch, screen->batch_count);
    screen->batch_count = 0;
}

void vectron_screen_make_room(screen_t *screen)
{
    if (screen->batch_capacity < VECTRON_SCENE_LIMIT) {
        screen->batch_capacity = screen->batch ? 2 * screen->batch_capacity : FIRST_BATCH_CAPACITY;
        screen->batch = alloc_resize(screen->batch, screen->batch_capacity, sizeof(operation_t));
        return;
    }
    if (!screen->has_backup) {
        screen->backup = vectron_scene_copy(&screen->scene);
        screen->has_backup = true;
    }
    pass_batch_on(screen);
}

static void end_frame(screen_t *screen)
{
    if (screen->has_backup) {
        vectron_scene_free(&screen->backup);
        screen->has_backup = false;
    }
    screen->batch_count = 0;
    screen->hash = 0;
}

uint64_t vectron_screen_finish_frame(screen_t *screen)
{
    pass_batch_on(screen);
    uint64_t hash = screen->hash;
    end_frame(screen);
    return hash;
}

void vectron_screen_abandon_frame(screen_t *screen)
{
    if (screen->has_backup) {
        scene_t spoilt = screen->scene;
        screen->scene = screen->backup;
        screen->backup = spoilt;
    }
    end_frame(screen);
}

void vectron_screen_free(screen_t *screen)
{
    end_frame(screen);
    vectron_scene_free(&screen->scene);
    free(screen->batch);
}
