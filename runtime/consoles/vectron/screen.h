/* Collects what a frame draws. It reaches the scene only if the frame completes. */
#pragma once

#include "consoles/vectron/scene.h"

/* Ready when zeroed. */
typedef struct {
    scene_t scene;
    operation_t *batch;
    size_t batch_count;
    size_t batch_capacity;
    uint64_t hash; /* of this frame's earlier batches */
    bool has_backup;
    scene_t backup; /* the last frame's scene, once this frame has outgrown one batch */
} screen_t;

void vectron_screen_make_room(screen_t *screen);

static inline void vectron_screen_add(screen_t *screen, operation_t operation)
{
    if (screen->batch_count == screen->batch_capacity) {
        vectron_screen_make_room(screen);
    }
    screen->batch[screen->batch_count++] = operation;
}

/* Returns the hash of the frame's operations. */
uint64_t vectron_screen_finish_frame(screen_t *screen);
void vectron_screen_abandon_frame(screen_t *screen);
void vectron_screen_free(screen_t *screen);
