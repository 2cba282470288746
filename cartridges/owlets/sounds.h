/* Effects and tunes. */
#pragma once

typedef enum { TUNE_TITLE, TUNE_NIGHT_WON, TUNE_DAWN, TUNE_DEFEAT, TUNE_NONE } tune_t;

void sounds_start_tune(tune_t tune);
/* Once a frame, with the world's events. */
void sounds_play(unsigned events);
