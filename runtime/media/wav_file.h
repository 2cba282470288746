/* WAV files, written a frame at a time. */
#pragma once

#include "base/problem.h"
#include "media/sound.h"

typedef struct wav_file wav_file_t;

wav_file_t *wav_file_open(const char *path, problem_t *problem);
/* A failure is kept for wav_file_close. */
void wav_file_add(wav_file_t *wav, const sound_frame_t *sound);
/* Frees it either way. */
MUST_USE bool wav_file_close(wav_file_t *wav, problem_t *problem);
