#include "player/window/speaker.h"

/* The device's clock is not the game's, so the queue is kept between these lengths, in frames. */
enum { CUSHION = 2, LONGEST_QUEUE = 8, DEVICE_SAMPLES = 512 };

bool speaker_open(speaker_t *speaker, problem_t *problem)
{
    SDL_AudioSpec format = {
        .freq = SOUND_RATE, .format = AUDIO_S16SYS, .channels = 2, .samples = DEVICE_SAMPLES};
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0) {
        speaker->device = SDL_OpenAudioDevice(NULL, 0, &format, NULL, 0);
    }
    if (!speaker->device) {
        return FAIL(problem, STATUS_SYSTEM, "playing without sound: %s", SDL_GetError());
    }
    SDL_PauseAudioDevice(speaker->device, 0);
    return true;
}

void speaker_close(speaker_t *speaker)
{
    if (speaker->device) {
        SDL_CloseAudioDevice(speaker->device);
    }
}

void speaker_play(speaker_t *speaker, const sound_frame_t *sound)
{
    if (!speaker->device) {
        return;
    }
    uint32_t queued = SDL_GetQueuedAudioSize(speaker->device);
    if (queued > LONGEST_QUEUE * sizeof *sound) {
        return;
    }
    sound_frame_t scaled = {0};
    for (int i = 0; !queued && i < CUSHION; i++) {
        SDL_QueueAudio(speaker->device, &scaled, sizeof scaled);
    }
    /* Squared, so that the steps sound even. */
    int volume = speaker->is_muted ? 0 : speaker->volume;
    for (size_t i = 0; i < SOUND_SAMPLES_PER_FRAME; i++) {
        for (size_t side = 0; side < 2; side++) {
            scaled.samples[i][side] = (int16_t)(sound->samples[i][side] * volume * volume /
                                                (SPEAKER_FULL_VOLUME * SPEAKER_FULL_VOLUME));
        }
    }
    SDL_QueueAudio(speaker->device, &scaled, sizeof scaled);
}
