/* A scene as an SVG picture, in the cart's own coordinates. */
#pragma once

#include "consoles/vectron/scene.h"

void vectron_svg_write(const scene_t *scene, uint32_t size, buffer_t *svg);
