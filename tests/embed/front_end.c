/* A libretro front end that holds a core to what libretro.h says. Its arguments are commands:
 *
 *     hold PORT DEVICE ID VALUE    run FRAMES    reset    reload
 *     save FILE    load FILE    read-ram FILE    write-ram FILE
 *
 * `run` prints the size of the last picture, a hash of all pictures and sound, and the loudness. */
#include <libretro.h>
#include <stdarg.h>
#include <string.h>

#include "require.h"

enum { PORT_COUNT = 4 };

static enum { STARTING, IDLE, LOADING, RUNNING } phase;
static bool needs_no_content;
static bool has_pixel_format;
static struct retro_system_av_info av;
static size_t state_size;
static int16_t held[PORT_COUNT][RETRO_DEVICE_POINTER + 1][RETROK_LAST];
static struct calls {
    unsigned polls;
    unsigned pictures;
    size_t pairs;
} calls;
static struct output {
    unsigned width;
    unsigned height;
    uint32_t hash;
    int loudest;
} output;

static void print_log(enum retro_log_level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("log %d: ", level);
    vprintf(format, arguments);
    va_end(arguments);
}

static bool answer(unsigned request, void *data)
{
    switch (request) {
    case RETRO_ENVIRONMENT_SET_SUPPORT_NO_GAME:
        REQUIRE(phase == STARTING);
        needs_no_content = *(const bool *)data;
        return true;
    case RETRO_ENVIRONMENT_SET_PIXEL_FORMAT:
        REQUIRE(phase == LOADING);
        has_pixel_format = *(const enum retro_pixel_format *)data == RETRO_PIXEL_FORMAT_XRGB8888;
        return true;
    case RETRO_ENVIRONMENT_SET_GEOMETRY:
        REQUIRE(phase == RUNNING);
        av.geometry.base_width = ((const struct retro_game_geometry *)data)->base_width;
        av.geometry.base_height = ((const struct retro_game_geometry *)data)->base_height;
        return true;
    case RETRO_ENVIRONMENT_SET_SYSTEM_AV_INFO:
        REQUIRE(phase == RUNNING);
        av = *(const struct retro_system_av_info *)data;
        return true;
    case RETRO_ENVIRONMENT_GET_LOG_INTERFACE:
        ((struct retro_log_callback *)data)->log = print_log;
        return true;
    case RETRO_ENVIRONMENT_SET_MESSAGE:
        printf("message: %s\n", ((const struct retro_message *)data)->msg);
        return true;
    case RETRO_ENVIRONMENT_SET_INPUT_DESCRIPTORS:
        for (const struct retro_input_descriptor *each = data; each->description; each++) {
            REQUIRE(each->port < PORT_COUNT && *each->description);
        }
        return true;
    default:
        return false;
    }
}

static void show(const void *pixels, unsigned width, unsigned height, size_t pitch)
{
    REQUIRE(phase == RUNNING && pixels && pitch == width * sizeof(uint32_t));
    REQUIRE(width == av.geometry.base_width && width <= av.geometry.max_width);
    REQUIRE(height == av.geometry.base_height && height <= av.geometry.max_height);
    for (size_t i = 0; i < (size_t)width * height; i++) {
        output.hash = output.hash * 31 + ((const uint32_t *)pixels)[i];
    }
    output.width = width;
    output.height = height;
    calls.pictures++;
}

static size_t play_sound(const int16_t *samples, size_t pairs)
{
    for (size_t i = 0; i < 2 * pairs; i++) {
        output.hash = output.hash * 31 + (uint16_t)samples[i];
        output.loudest = samples[i] > output.loudest ? samples[i] : output.loudest;
    }
    calls.pairs += pairs;
    return pairs;
}

static void poll_input(void)
{
    calls.polls++;
}

static int16_t read_input(unsigned port, unsigned device, unsigned index, unsigned id)
{
    REQUIRE(phase == RUNNING && calls.polls);
    REQUIRE(port < PORT_COUNT && device <= RETRO_DEVICE_POINTER && !index && id < RETROK_LAST);
    return held[port][device][id];
}

static void load_game(void)
{
    phase = LOADING;
    has_pixel_format = false;
    REQUIRE(retro_load_game(NULL) && has_pixel_format);
    retro_get_system_av_info(&av);
    state_size = retro_serialize_size();
    phase = IDLE;
}

static void run(long frames)
{
    phase = RUNNING;
    output = (struct output){0};
    while (frames--) {
        calls = (struct calls){0};
        retro_run();
        REQUIRE(calls.polls && calls.pictures == 1 && retro_serialize_size() == state_size);
        REQUIRE((double)calls.pairs * av.timing.fps == av.timing.sample_rate);
    }
    phase = IDLE;
    printf("ran %ux%u %08x %d\n", output.width, output.height, output.hash, output.loudest);
}

static size_t transfer(const char *path, const char *mode, void *data, size_t size)
{
    FILE *file = fopen(path, mode);
    REQUIRE(file && data);
    size = *mode == 'r' ? fread(data, 1, size, file) : fwrite(data, 1, size, file);
    REQUIRE(!fclose(file));
    return size;
}

static void use_file(const char *command, const char *path)
{
    void *state = malloc(state_size);
    if (!strcmp(command, "save")) {
        memset(state, rand(), state_size);
        REQUIRE(!retro_serialize(state, state_size - 1));
        puts(retro_serialize(state, state_size) ? "saved" : "not saved");
        transfer(path, "wb", state, state_size);
    } else if (!strcmp(command, "load")) {
        size_t size = transfer(path, "rb", state, state_size);
        puts(retro_unserialize(state, size) ? "loaded" : "not loaded");
    } else {
        transfer(path, strcmp(command, "read-ram") ? "wb" : "rb",
                 retro_get_memory_data(RETRO_MEMORY_SAVE_RAM),
                 retro_get_memory_size(RETRO_MEMORY_SAVE_RAM));
    }
    free(state);
}

static long take_number(char ***words)
{
    return strtol(*++*words, NULL, 0);
}

int main(int argc, char **argv)
{
    (void)argc;
    struct retro_system_info info;
    retro_get_system_info(&info);
    REQUIRE(retro_api_version() == RETRO_API_VERSION && *info.library_version);
    printf("name: %s\n", info.library_name);
    retro_set_environment(answer);
    REQUIRE(needs_no_content);
    retro_init();
    load_game();
    retro_set_video_refresh(show);
    retro_set_audio_sample_batch(play_sound);
    retro_set_input_poll(poll_input);
    retro_set_input_state(read_input);
    while (*++argv) {
        if (!strcmp(*argv, "hold")) {
            long port = take_number(&argv);
            long device = take_number(&argv);
            long id = take_number(&argv);
            held[port][device][id] = (int16_t)take_number(&argv);
        } else if (!strcmp(*argv, "run")) {
            run(take_number(&argv));
        } else if (!strcmp(*argv, "reset")) {
            retro_reset();
        } else if (!strcmp(*argv, "reload")) {
            retro_unload_game();
            load_game();
        } else {
            use_file(argv[0], argv[1]);
            argv++;
        }
    }
    retro_unload_game();
    retro_deinit();
    return 0;
}
