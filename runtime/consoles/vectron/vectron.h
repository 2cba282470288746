/* The state of a Vectron game, shared by its host calls and its descriptor. */
#pragma once

#include "api/table.h"
#include "consoles/vectron/pen.h"
#include "consoles/vectron/screen.h"
#include "consoles/vectron/tones.h"
#include "machine/guest.h"

typedef struct {
    guest_t *guest;
    const guest_export_t *update;
    uint8_t buttons;
    uint64_t tone_hash; /* of those started in this frame */
    uint64_t output_hash;
    screen_t screen;
    tones_t tones;
    pen_t pen;
} vectron_t;

extern const api_class_t cartc_class_vectron;
