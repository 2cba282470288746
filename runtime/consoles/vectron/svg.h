/* A scene as an SVG picture, in the cart's own coordinates. */
#pragma once

#include "consoles/vectron/scene.h"

/* In shapes, of which a wrapped line makes one for each copy. The newest are kept. */
enum { VECTRON_SVG_LIMIT = 4 * VECTRON_SCENE_LIMIT };

void vectron_svg_write(const scene_t *scene, uint32_t size, buffer_t *svg);
