/* Carries controls from events to frames, between threads. However quickly they come, each press
 * and each release lasts for a frame, and each typed key gets a frame of its own. */
#pragma once

#include "consoles/controls.h"

typedef struct latch latch_t;

latch_t *latch_new(void);
void latch_free(latch_t *latch);

/* All that is held now, and where the mouse is. */
void latch_hold(latch_t *latch, const controls_t *held);
/* A repeat is dropped while keys are waiting, so that play stops when the key is let go. */
void latch_type(latch_t *latch, uint8_t key, uint8_t modifiers, bool is_repeat);

controls_t latch_take_frame(latch_t *latch);
/* Forgets the presses that no frame has taken. */
void latch_settle(latch_t *latch);
