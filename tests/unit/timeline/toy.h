/* A console that does its guest's work itself, so that the timeline can be tested with no compiler.
 */
#pragma once

#include "consoles/console.h"

/* As the first byte of a frame's input. Any other input is stirred into memory. */
enum { TOY_TRAP = 0xF0, TOY_END, TOY_SAVE };
enum { TOY_PAGES = 2 };

extern const cart_t toy_cart;

/* Faults that a test can switch on. */
typedef struct {
    bool forgets_state;       /* leaves its counter out of snapshots */
    uint64_t corrupted_frame; /* unless 0, the frame that changes memory and not output */
} toy_faults_t;

extern toy_faults_t toy_faults;

/* Makes every checksum in a file right, as far as its chunks can be told apart. */
void repair_checksums(bytes_t file, buffer_t *repaired);
