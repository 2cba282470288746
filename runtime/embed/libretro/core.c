/* A libretro core that holds one game, and so needs no content. */
#include <stdio.h>

#include "base/os_threads.h"
#include "base/text.h"
#include "embed/instance.h"
#include "embed/libretro/input.h"

enum {
    MESSAGE_FRAMES = 10 * CARTC_FRAME_RATE,
    /* The save RAM is the saved game's size, and then its bytes. */
    SAVE_HEADER_SIZE = 4,
    /* A state is a snapshot's size, the input's memory, the snapshot, and then zeros. */
    STATE_HEADER_SIZE = 4 + sizeof(input_memory_t),
    MOST_ROOM_FOR_CERTAIN = 32 << 20,
    SPARE_ROOM = 1 << 20,
    SPARE_ROOM_IF_FIXED = 1 << 16,
};

/* A game that has trapped has no snapshot, but rewinding and netplay must still be able to pass. */
static const char stopped_mark[] = "stopped";

static struct {
    retro_environment_t environment;
    retro_video_refresh_t show;
    retro_audio_sample_batch_t play_sound;
    retro_input_poll_t poll;
    retro_input_state_t input_state;
    retro_log_printf_t log;
} front_end;

static struct core {
    cartc_game_t *game;
    input_memory_t input;
    struct retro_game_geometry geometry;
    size_t state_size;
    uint8_t *save_ram; /* NULL if the console cannot save */
    bool has_begun;    /* until then, the front end may still fill the save RAM */
    bool is_stopped;   /* by a trap, in this game or in a state that was loaded */
    bool has_warned_of_size;
} core;

static void log_lines(enum retro_log_level level, const char *text)
{
    bytes_t rest = bytes_of_text(text);
    for (bytes_t line; front_end.log && text_take_line(&rest, &line);) {
        front_end.log(level, "%.*s\n", BYTES_ARGS(line));
    }
}

static void tell_player(const char *text)
{
    log_lines(RETRO_LOG_ERROR, text);
    front_end.environment(RETRO_ENVIRONMENT_SET_MESSAGE,
                          &(struct retro_message){text, MESSAGE_FRAMES});
}

static bytes_t saved_game_in_ram(void)
{
    size_t size = core.save_ram ? load_u32(core.save_ram) : 0;
    bool is_valid = size && size <= embedded_cart->console->save_limit;
    return is_valid ? (bytes_t){core.save_ram + SAVE_HEADER_SIZE, size} : (bytes_t){0};
}

static void update_save_ram(void)
{
    size_t size;
    const void *saved_game = core.save_ram ? cartc_game_saved_game(core.game, &size) : NULL;
    if (saved_game) {
        memset(core.save_ram + SAVE_HEADER_SIZE, 0, saved_game_in_ram().size);
        store_u32(core.save_ram, (uint32_t)size);
        memcpy(core.save_ram + SAVE_HEADER_SIZE, saved_game, size);
    }
}

static bool boot(uint64_t seed)
{
    bytes_t saved_game = saved_game_in_ram();
    cartc_config_t config = {.seed = seed,
                             .saved_game = saved_game.data,
                             .saved_game_size = saved_game.size,
                             .mixes_sound = true};
    char error[512];
    cartc_game_t *game = cartc_game_create(&config, error, sizeof error);
    if (!game) {
        tell_player(error);
        return false;
    }
    cartc_game_destroy(core.game);
    core.game = game;
    return true;
}

/* By a trap or an exit, after which it has no state. */
static bool has_stopped(void)
{
    return cartc_game_status(core.game) == CARTC_BROKEN ||
           session_game(core.game->session)->outcome.phase == GAME_TRAPPED;
}

/* After the game has booted or run a frame. */
static void take_results(void)
{
    cartc_result_t status = cartc_game_status(core.game);
    core.is_stopped = has_stopped();
    if (status == CARTC_TRAPPED || status == CARTC_BROKEN) {
        tell_player(cartc_game_message(core.game));
    } else if (session_game(core.game->session)->has_just_saved) {
        update_save_ram();
    }
    log_lines(RETRO_LOG_INFO, cartc_game_take_log(core.game));
}

/* Front ends fill the save RAM after they load the game, and some take a state even before that. */
static void catch_up_with_save_ram(void)
{
    if (!core.has_begun && !bytes_equal(saved_game_in_ram(), core.game->config.start.saved_game)) {
        boot(core.game->config.start.seed);
    }
}

static void begin(void)
{
    if (!core.has_begun) {
        catch_up_with_save_ram();
        core.has_begun = true;
        take_results();
    }
}

/* It depends only on the cart, so that the two sides of netplay agree. Snapshots are compressed,
 * so this room usually holds many times as much. */
static size_t choose_state_size(const game_t *booted)
{
    uint64_t most = 0;
    for (size_t i = 0; i < embedded_cart->guest_count; i++) {
        const guest_code_t *code = embedded_cart->guests[i].code;
        uint64_t size = 0;
        for (uint32_t memory = 0; memory < code->memory_count; memory++) {
            size += code->memories[memory].most * GUEST_PAGE_SIZE;
        }
        uint64_t limit = embedded_cart->identity.memory_limit;
        most += size < limit && !code->heap ? size : limit;
    }
    uint64_t usual = 2 * game_memory_size(booted) + SPARE_ROOM;
    /* A saved game comes from memory, and a snapshot holds it twice more. */
    uint64_t saved = most < booted->console->save_limit ? most : booted->console->save_limit;
    return (most <= MOST_ROOM_FOR_CERTAIN || most < usual ? most + 2 * saved : usual) +
           (booted->console->memory_pages ? SPARE_ROOM_IF_FIXED : SPARE_ROOM);
}

bool retro_load_game(const struct retro_game_info *content)
{
    (void)content;
    struct retro_log_callback logger = {NULL};
    front_end.environment(RETRO_ENVIRONMENT_GET_LOG_INTERFACE, &logger);
    front_end.log = logger.log;
    if (!front_end.environment(RETRO_ENVIRONMENT_SET_PIXEL_FORMAT,
                               &(enum retro_pixel_format){RETRO_PIXEL_FORMAT_XRGB8888})) {
        tell_player("the game needs a front end that takes 32-bit pixels");
        return false;
    }
    input_describe(front_end.environment);
    if (!boot(0)) {
        return false;
    }
    core.state_size = choose_state_size(session_game(core.game->session));
    size_t save_limit = embedded_cart->console->save_limit;
    core.save_ram = save_limit ? calloc(1, SAVE_HEADER_SIZE + save_limit) : NULL;
    uint32_t width;
    uint32_t height;
    if ((save_limit && !core.save_ram) || !boot(os_random_seed()) ||
        !cartc_game_picture(core.game, &width, &height)) {
        retro_unload_game();
        return false;
    }
    core.geometry = (struct retro_game_geometry){width, height, width, height, 0};
    return true;
}

void retro_unload_game(void)
{
    cartc_game_destroy(core.game);
    free(core.save_ram);
    core = (struct core){0};
}

void retro_get_system_info(struct retro_system_info *info)
{
    /* Front ends make file names of the first. Netplay compares both. */
    static char name[128];
    static digest_hex_t version;
    snprintf(name, sizeof name, "%s", embedded_cart->title);
    for (char *at = name; *at; at++) {
        if ((uint8_t)*at < ' ' || strchr("/\\:*?\"<>|", *at) || (at == name && *at == '.')) {
            *at = '_';
        }
    }
    version = digest_hex(embedded_cart->identity.modules);
    version.text[8] = '\0';
    *info = (struct retro_system_info){name, version.text, .valid_extensions = ""};
}

void retro_get_system_av_info(struct retro_system_av_info *info)
{
    *info = (struct retro_system_av_info){core.geometry, {CARTC_FRAME_RATE, CARTC_SOUND_RATE}};
}

/* A grid game may change the size of its screen. */
static void announce_size(unsigned width, unsigned height)
{
    struct retro_game_geometry *geometry = &core.geometry;
    bool fits = width <= geometry->max_width && height <= geometry->max_height;
    *geometry = (struct retro_game_geometry){
        width, height, width > geometry->max_width ? width : geometry->max_width,
        height > geometry->max_height ? height : geometry->max_height, 0};
    struct retro_system_av_info info;
    retro_get_system_av_info(&info);
    if (fits) {
        front_end.environment(RETRO_ENVIRONMENT_SET_GEOMETRY, geometry);
    } else {
        front_end.environment(RETRO_ENVIRONMENT_SET_SYSTEM_AV_INFO, &info);
    }
}

static void show_picture(void)
{
    uint32_t width;
    uint32_t height;
    const uint32_t *pixels = cartc_game_picture(core.game, &width, &height);
    if (!pixels) {
        front_end.show(&(uint32_t){0}, 1, 1, sizeof *pixels);
        return;
    }
    if (width != core.geometry.base_width || height != core.geometry.base_height) {
        announce_size(width, height);
    }
    front_end.show(pixels, width, height, width * sizeof *pixels);
}

static void step(const cartc_input_t *input)
{
    cartc_game_step(core.game, input);
    take_results();
}

void retro_run(void)
{
    static const int16_t silence[2 * CARTC_SOUND_PAIRS];
    begin();
    front_end.poll();
    bool steps = !core.is_stopped && cartc_game_status(core.game) == CARTC_RUNNING;
    if (steps) {
        cartc_observation_t screen = {CARTC_VIEW_CELLS, .width = core.geometry.base_width,
                                      .height = core.geometry.base_height};
        if (embedded_cart->console->cells) {
            cartc_game_observe(core.game, &screen);
        }
        cartc_input_t input =
            input_read(front_end.input_state, &core.input, screen.width, screen.height);
        step(&input);
    }
    show_picture();
    const int16_t *sound = steps ? cartc_game_sound(core.game) : NULL;
    front_end.play_sound(sound ? sound : silence, CARTC_SOUND_PAIRS);
}

void retro_reset(void)
{
    begin();
    step(&(cartc_input_t){.restart = true});
}

size_t retro_serialize_size(void)
{
    return core.state_size;
}

bool retro_serialize(void *data, size_t size)
{
    if (!core.game || size < core.state_size) {
        return false;
    }
    catch_up_with_save_ram();
    bool is_stopped = core.is_stopped || has_stopped();
    size_t used = strlen(stopped_mark);
    const void *snapshot = is_stopped ? stopped_mark : cartc_game_snapshot(core.game, &used);
    if (!snapshot || used > core.state_size - STATE_HEADER_SIZE) {
        if (!core.has_warned_of_size) {
            tell_player("the game has outgrown its save states; rewinding and netplay will fail");
        }
        core.has_warned_of_size = true;
        return false;
    }
    uint8_t *state = data;
    store_u32(state, (uint32_t)used);
    memcpy(state + 4, &core.input, sizeof core.input);
    memcpy(state + STATE_HEADER_SIZE, snapshot, used);
    memset(state + STATE_HEADER_SIZE + used, 0, size - STATE_HEADER_SIZE - used);
    return true;
}

bool retro_unserialize(const void *data, size_t size)
{
    const uint8_t *state = data;
    if (!core.game || size < STATE_HEADER_SIZE || load_u32(state) > size - STATE_HEADER_SIZE) {
        return false;
    }
    bytes_t snapshot = {state + STATE_HEADER_SIZE, load_u32(state)};
    bool is_stopped = bytes_equal_text(snapshot, stopped_mark);
    catch_up_with_save_ram();
    if (!is_stopped &&
        embed_has_failed(cartc_game_load_snapshot(core.game, snapshot.data, snapshot.size))) {
        tell_player(cartc_game_message(core.game));
        return false;
    }
    if (is_stopped && !core.is_stopped) {
        tell_player("the game had stopped in that state; restart it, or load another");
    }
    memcpy(&core.input, state + 4, sizeof core.input);
    core.has_begun = true;
    core.is_stopped = is_stopped;
    update_save_ram();
    return true;
}

void *retro_get_memory_data(unsigned id)
{
    return id == RETRO_MEMORY_SAVE_RAM ? core.save_ram : NULL;
}

size_t retro_get_memory_size(unsigned id)
{
    return retro_get_memory_data(id) ? SAVE_HEADER_SIZE + embedded_cart->console->save_limit : 0;
}

void retro_set_environment(retro_environment_t environment)
{
    front_end.environment = environment;
    environment(RETRO_ENVIRONMENT_SET_SUPPORT_NO_GAME, &(bool){true});
}

void retro_set_video_refresh(retro_video_refresh_t show)
{
    front_end.show = show;
}

void retro_set_audio_sample_batch(retro_audio_sample_batch_t play_sound)
{
    front_end.play_sound = play_sound;
}

void retro_set_input_poll(retro_input_poll_t poll)
{
    front_end.poll = poll;
}

void retro_set_input_state(retro_input_state_t input_state)
{
    front_end.input_state = input_state;
}

unsigned retro_api_version(void)
{
    return RETRO_API_VERSION;
}

unsigned retro_get_region(void)
{
    return RETRO_REGION_NTSC;
}

void retro_deinit(void)
{
    retro_unload_game();
}

/* Every core must have these, but this one has no use for them. */

void retro_init(void)
{
}

void retro_set_audio_sample(retro_audio_sample_t play_sample)
{
    (void)play_sample;
}

void retro_set_controller_port_device(unsigned port, unsigned device)
{
    (void)port, (void)device;
}

void retro_cheat_reset(void)
{
}

void retro_cheat_set(unsigned index, bool enabled, const char *code)
{
    (void)index, (void)enabled, (void)code;
}

bool retro_load_game_special(unsigned type, const struct retro_game_info *info, size_t count)
{
    (void)type, (void)info, (void)count;
    return false;
}
