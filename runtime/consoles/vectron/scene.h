/* What is on the screen: a background, and the operations since the last opaque clear. It becomes
 * pixels only when a picture is asked for, or to keep what is about to be forgotten. */
#pragma once

#include "base/archive.h"
#include "consoles/vectron/operation.h"
#include "media/canvas.h"

enum { VECTRON_SCENE_LIMIT = 65536 };

/* Black when zeroed. */
typedef struct {
    uint32_t background; /* 0x00RRGGBB */
    operation_t *storage;
    size_t capacity;
    size_t first;
    size_t count;

    uint32_t picture_size; /* 0 if no picture is expected */
    canvas_t picture;
    bool is_picture_begun;
    size_t drawn; /* how many of the operations it shows */
} scene_t;

static inline const operation_t *vectron_scene_operations(const scene_t *scene)
{
    return scene->storage ? scene->storage + scene->first : NULL;
}

/* As the clears among that many of the oldest operations leave it. */
uint32_t vectron_scene_background_after(const scene_t *scene, size_t count);
/* Takes at most VECTRON_SCENE_LIMIT at a time. */
void vectron_scene_add(scene_t *scene, const operation_t *operations, size_t count);
const canvas_t *vectron_scene_draw(scene_t *scene, uint32_t size);
void vectron_scene_sync(scene_t *scene, archive_t *archive);
scene_t vectron_scene_copy(const scene_t *scene);
void vectron_scene_free(scene_t *scene);
