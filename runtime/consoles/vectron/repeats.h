/* Finds the strokes that fall where others have already been, and would make no difference. */
#pragma once

#include "consoles/vectron/stroke.h"

typedef struct repeats repeats_t;

/* It serves one canvas. The caller frees it with free(). */
repeats_t *vectron_repeats_new(showing_t showing);
/* Whether the stroke has to be drawn. If so, the caller draws it before asking again. */
bool vectron_repeats_admit(repeats_t *repeats, const canvas_t *canvas, const stroke_t *stroke,
                           uint32_t colour);
/* For anything else that is blended into the canvas. */
void vectron_repeats_note_change(repeats_t *repeats, uint32_t colour);
