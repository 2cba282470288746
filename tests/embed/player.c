/* Plays the library of hazards.wat, in the way that its argument names. It prints only failures. */
#include <cartc/game.h>
#include <fenv.h>
#include <pthread.h>
#include <string.h>

#include "require.h"

#ifndef _WIN32
#include <sys/resource.h>
#endif

enum { THREAD_COUNT = 4, MANY = 1000 };

static cartc_game_t *create(uint64_t seed)
{
    char error[256] = "";
    cartc_config_t config = {.seed = seed, .records = true, .tracks_writes = true};
    cartc_game_t *game = cartc_game_create(&config, error, sizeof error);
    fputs(error, stderr);
    REQUIRE(game);
    return game;
}

static cartc_result_t press(cartc_game_t *game, uint8_t buttons)
{
    return cartc_game_step(game, &(cartc_input_t){.pads = {buttons}});
}

static int64_t number(cartc_game_t *game, const char *expression)
{
    cartc_value_t value;
    cartc_game_value(game, expression, &value);
    REQUIRE(value.kind == CARTC_INTEGER);
    return value.integer;
}

static int64_t count_of(cartc_game_t *game)
{
    REQUIRE(number(game, "u32@0 == u32@0x60000"));
    return number(game, "u32@0");
}

static void write_replay(cartc_game_t *game, const char *path)
{
    size_t size;
    const void *replay = cartc_game_replay(game, &size);
    FILE *file = fopen(path, "wb");
    REQUIRE(replay && file && fwrite(replay, 1, size, file) == size && !fclose(file));
}

static void go_on_after_traps(void)
{
    cartc_game_t *game = create(5);
    int64_t drawn = number(game, "u32@8");
    REQUIRE(press(game, CARTC_PAD_UP) == CARTC_RUNNING && press(game, 0) == CARTC_RUNNING);
    REQUIRE(!strcmp(cartc_game_take_log(game), "said\n") && !*cartc_game_take_log(game));
    cartc_state_t *two = cartc_game_save(game);

    REQUIRE(press(game, CARTC_PAD_A) == CARTC_TRAPPED && press(game, 0) == CARTC_TRAPPED);
    REQUIRE(strstr(cartc_game_message(game), "trapped on frame 2: out of bounds"));
    REQUIRE(!cartc_game_save(game) && !cartc_game_clone(game));
    REQUIRE(strstr(cartc_game_message(game), "has no state"));
    write_replay(game, "trapped.replay");
    REQUIRE(cartc_game_restore(game, two) == CARTC_RUNNING && count_of(game) == 2);

    REQUIRE(press(game, CARTC_PAD_B) == CARTC_TRAPPED && strstr(cartc_game_message(game), "stack"));
    REQUIRE(cartc_game_step(game, &(cartc_input_t){.restart = true}) == CARTC_RUNNING);
    REQUIRE(press(game, 0) == CARTC_RUNNING && count_of(game) == 1);
    write_replay(game, "restarted.replay");

    REQUIRE(press(game, CARTC_PAD_A) == CARTC_TRAPPED);
    REQUIRE(cartc_game_reset(game, 6) == CARTC_RUNNING && number(game, "u32@8") != drawn);
    REQUIRE(cartc_game_restore(game, two) == CARTC_RUNNING && press(game, 0) == CARTC_RUNNING);
    REQUIRE(number(game, "u32@8") == drawn && !*cartc_game_message(game));
    write_replay(game, "restored.replay");
    cartc_game_destroy(game);
    cartc_game_free_state(two);
}

static void make_mistakes(void)
{
    char error[64];
    const char *const options[] = {"--param", "a=1", NULL};
    REQUIRE(!cartc_game_create(&(cartc_config_t){.options = options}, error, sizeof error));
    REQUIRE(!strcmp(error, "the vectron console has no option '--param'"));
    REQUIRE(!cartc_game_create(&(cartc_config_t){.picture_size = 1 << 20}, NULL, 0));

    cartc_game_t *game = cartc_game_create(NULL, NULL, 0);
    cartc_value_t value;
    cartc_input_t input;
    size_t size;
    REQUIRE(cartc_game_version() == CARTC_GAME_VERSION && press(game, 0) == CARTC_RUNNING);
    REQUIRE(cartc_game_value(game, "u8@0 +", &value) == CARTC_REFUSED);
    REQUIRE(cartc_game_parse_input(game, "sideways", &input) == CARTC_REFUSED);
    REQUIRE(cartc_game_step(game, &(cartc_input_t){.command = "pass"}) == CARTC_REFUSED);
    REQUIRE(cartc_game_restore(game, NULL) == CARTC_REFUSED);
    REQUIRE(cartc_game_load_snapshot(game, NULL, 0) == CARTC_REFUSED);
    REQUIRE(cartc_game_observe(game, &(cartc_observation_t){.view = 99}) == CARTC_REFUSED);
    REQUIRE(!cartc_game_sound(game) && !cartc_game_replay(game, &size));
    REQUIRE(strstr(cartc_game_message(game), "not recording"));
    cartc_move_t move = {.game = game, .frames = 9, .until = "nobody"};
    REQUIRE(cartc_game_play(&move, 1) == 1 && move.result == CARTC_REFUSED);
    input = (cartc_input_t){.command = "pass"};
    move = (cartc_move_t){.game = game, .frames = 9, .late_frames = 4, .input = &input};
    REQUIRE(cartc_game_play(&move, 1) == 1 && move.result == CARTC_REFUSED && count_of(game) == 1);
    for (int i = 0; i < MANY; i++) {
        snprintf(error, sizeof error, "u32@0 + %d", i);
        REQUIRE(number(game, error) == 1 + i);
    }
    cartc_game_destroy(game);
}

static size_t count_read_only_mappings(void)
{
    size_t count = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    for (char line[512]; maps && fgets(line, sizeof line, maps);) {
        count += strstr(line, " r--p 00000000 00:00 0") != NULL;
    }
    REQUIRE(maps && !fclose(maps));
    return count;
}

static void play_many(void)
{
    static cartc_game_t *games[MANY];
    static cartc_state_t *states[MANY];
    for (int i = 0; i < MANY; i++) {
        games[i] = i % 2 ? cartc_game_clone(games[i - 1]) : create((uint64_t)i);
        cartc_game_play(&(cartc_move_t){.game = games[i], .frames = (uint32_t)i % 7}, 1);
        states[i] = cartc_game_save(games[i]);
    }
#ifndef _WIN32
    REQUIRE(count_read_only_mappings() >= MANY); /* so every one has its writes tracked */
#endif
    for (int i = 0; i < MANY; i++) {
        REQUIRE(press(games[i], i % 3 ? 0 : CARTC_PAD_A) ==
                (i % 3 ? CARTC_RUNNING : CARTC_TRAPPED));
        REQUIRE(cartc_game_restore(games[i], states[i]) == CARTC_RUNNING);
        REQUIRE(count_of(games[i]) == i % 7 + (i % 2 ? (i - 1) % 7 : 0));
        cartc_game_destroy(games[i]);
        cartc_game_free_state(states[i]);
    }
}

static void *work(void *shared)
{
    for (uint64_t round = 0; round < 30; round++) {
        cartc_game_t *game = create(round);
        if (shared) {
            REQUIRE(cartc_game_restore(game, shared) == CARTC_RUNNING);
        }
        REQUIRE(press(game, CARTC_PAD_UP) == CARTC_RUNNING);
        cartc_state_t *own = cartc_game_save(game);
        cartc_game_t *clone = cartc_game_clone(game);
        REQUIRE(press(game, CARTC_PAD_A) == CARTC_TRAPPED && press(clone, 0) == CARTC_RUNNING);
        REQUIRE(cartc_game_restore(game, own) == CARTC_RUNNING && cartc_game_data(game));
        REQUIRE(count_of(game) == 1 + !!shared && count_of(clone) == 2 + !!shared);
        REQUIRE(cartc_game_replay(clone, NULL) && !strcmp(cartc_game_take_log(game), "said\n"));
        cartc_game_destroy(clone);
        cartc_game_free_state(own);
        cartc_game_destroy(game);
    }
    return NULL;
}

static void run_threads(void *(*run)(void *), void *argument, size_t count, size_t stack_size)
{
    pthread_t threads[THREAD_COUNT];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(!pthread_create(&threads[i], &attributes, run, argument));
    }
    for (size_t i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
    pthread_attr_destroy(&attributes);
}

/* At times no game exists, so the fault handler comes and goes as well. */
static void play_on_threads(void)
{
    run_threads(work, NULL, THREAD_COUNT, 4 << 20);
    cartc_game_t *game = create(0);
    press(game, 0);
    cartc_state_t *shared = cartc_game_save(game);
    cartc_game_destroy(game);
    run_threads(work, shared, THREAD_COUNT, 4 << 20);
    cartc_game_free_state(shared);
}

static void *descend(void *game)
{
    fesetround(FE_TOWARDZERO);
    REQUIRE(press(game, CARTC_PAD_DOWN) == CARTC_RUNNING && number(game, "u32@4") == 2);
    volatile float tiny = 0x3p-149f;
    REQUIRE(tiny * 0.5f == 0x1p-149f); /* the thread's own rounding is back */
    return NULL;
}

static void play_on_a_strange_thread(void)
{
    cartc_game_t *game = create(0);
    run_threads(descend, game, 1, 256 << 10);
    cartc_game_destroy(game);
}

#ifndef _WIN32
static void limit(unsigned resource, rlim_t most)
{
    struct rlimit limits;
    getrlimit(resource, &limits);
    limits.rlim_cur = most ? most : limits.rlim_max;
    REQUIRE(!setrlimit(resource, &limits));
}

static void run_out_of_memory(void)
{
    char error[256];
    for (rlim_t most = 1 << 28; most <= (rlim_t)1 << 32; most <<= 4) {
        limit(RLIMIT_AS, most);
        REQUIRE(!cartc_game_create(NULL, error, sizeof error) && strstr(error, "too little"));
    }
    limit(RLIMIT_AS, 0);
    cartc_game_t *games[] = {create(0), create(0)};
    limit(RLIMIT_DATA, 640 << 20); /* most of which is the stack */
    REQUIRE(press(games[0], CARTC_PAD_START) == CARTC_BROKEN && press(games[0], 0) == CARTC_BROKEN);
    REQUIRE(strstr(cartc_game_message(games[0]), "too little memory"));
    REQUIRE(press(games[1], 0) == CARTC_RUNNING && press(games[1], CARTC_PAD_A) == CARTC_TRAPPED);
    cartc_game_destroy(games[0]);
    cartc_game_destroy(games[1]);
}
#endif

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } ways[] = {
        {"traps", go_on_after_traps},  {"mistakes", make_mistakes},           {"many", play_many},
        {"threads", play_on_threads},  {"strange", play_on_a_strange_thread},
#ifndef _WIN32
        {"memory", run_out_of_memory},
#endif
    };
    for (size_t i = 0; argc == 2 && i < sizeof ways / sizeof *ways; i++) {
        if (!strcmp(argv[1], ways[i].name)) {
            ways[i].play();
            return 0;
        }
    }
    return 2;
}
