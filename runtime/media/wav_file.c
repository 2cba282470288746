#include "media/wav_file.h"

#include "base/alloc.h"
#include "base/os_output.h"

enum { HEADER_SIZE = 44, CHANNELS = 2, SAMPLE_SIZE = 2, WRITE_SIZE = 1 << 16 };

/* The sizes in the header have 32 bits. */
#define DATA_LIMIT ((UINT32_MAX - HEADER_SIZE) / sizeof(sound_frame_t) * sizeof(sound_frame_t))

struct wav_file {
    os_output_t *output;
    char *path;
    uint64_t data_size;
    uint64_t written;
    buffer_t pending;
    bool failed;
    problem_t failure;
};

static void make_header(uint8_t *header, uint32_t data_size)
{
    static const uint8_t names[HEADER_SIZE] = "RIFF....WAVEfmt ....................data";
    memcpy(header, names, sizeof names);
    store_u32(header + 4, HEADER_SIZE - 8 + data_size);
    store_u32(header + 16, 16); /* the size of the format */
    store_u16(header + 20, 1);  /* PCM */
    store_u16(header + 22, CHANNELS);
    store_u32(header + 24, SOUND_RATE);
    store_u32(header + 28, SOUND_RATE * CHANNELS * SAMPLE_SIZE);
    store_u16(header + 32, CHANNELS * SAMPLE_SIZE);
    store_u16(header + 34, 8 * SAMPLE_SIZE);
    store_u32(header + 40, data_size);
}

wav_file_t *wav_file_open(const char *path, problem_t *problem)
{
    os_output_t *output = os_output_open(path, problem);
    if (!output) {
        return NULL;
    }
    wav_file_t *wav = alloc_zeroed(1, sizeof *wav);
    wav->output = output;
    wav->path = alloc_string(path);
    /* Until the true size is known, as in a pipe it never is, readers play to the end. */
    make_header(buffer_extend(&wav->pending, HEADER_SIZE), DATA_LIMIT);
    return wav;
}

static void write_at(wav_file_t *wav, uint64_t offset, bytes_t bytes)
{
    wav->failed = wav->failed || !os_output_write(wav->output, offset, bytes, &wav->failure);
}

static void flush(wav_file_t *wav)
{
    write_at(wav, wav->written, buffer_bytes(&wav->pending));
    wav->written += wav->pending.size;
    buffer_truncate(&wav->pending, 0);
}

void wav_file_add(wav_file_t *wav, const sound_frame_t *sound)
{
    wav->data_size += sizeof *sound;
    if (wav->data_size <= DATA_LIMIT) {
        buffer_add(&wav->pending, sound, sizeof *sound);
    }
    if (wav->pending.size >= WRITE_SIZE) {
        flush(wav);
    }
}

bool wav_file_close(wav_file_t *wav, problem_t *problem)
{
    flush(wav);
    if (wav->data_size > DATA_LIMIT) {
        wav->failed = true;
        problem_set(&wav->failure, STATUS_BAD_INPUT,
                    "%s: the sound stops early, at the format's limit of 4 GiB", wav->path);
    } else if (os_output_is_seekable(wav->output)) {
        uint8_t header[HEADER_SIZE];
        make_header(header, (uint32_t)wav->data_size);
        write_at(wav, 0, (bytes_t){header, sizeof header});
    }
    bool ok = os_output_close(wav->output, problem) && !wav->failed;
    if (wav->failed) {
        *problem = wav->failure;
    }
    buffer_free(&wav->pending);
    free(wav->path);
    free(wav);
    return ok;
}
