/* Times what no command shows: a snapshot in memory, and the slowest frame of a recording.
 * Prints the nanoseconds of CPU time for a capture, a restore and that frame. */
#include <inttypes.h>
#include <time.h>

#include "timeline/session.h"

enum { SNAPSHOTS = 5000, LARGE_PAGES = 1024, LARGE_FRAMES = 3600 };

extern const console_t console_wasm4, console_vectron;

static uint32_t pages;
static uint64_t frame;

/* Stands for a guest: it fills all its memory, and then changes two pages in each frame. */
static void update(uint8_t *base, uint64_t *values)
{
    (void)values;
    if (!frame++) {
        memset(base, 1, pages * GUEST_PAGE_SIZE);
    }
    store_u64(base + 0x2000, frame);
    store_u64(base + frame / 30 % pages * GUEST_PAGE_SIZE + 0x3000, frame);
}

static int64_t cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static void time_snapshots(session_t *session)
{
    game_t *game = session_game(session);
    int64_t capturing = 0;
    int64_t restoring = 0;
    for (int i = 0; i < SNAPSHOTS; i++) {
        session_step(session, &(controls_t){0});
        int64_t start = cpu_ns();
        game_image_t *image = game_capture(game);
        capturing += cpu_ns() - start;
        session_step(session, &(controls_t){0});
        start = cpu_ns();
        game_restore(game, image);
        restoring += cpu_ns() - start;
        game_image_free(image);
    }
    printf("%" PRId64 " %" PRId64 " ", capturing / SNAPSHOTS, restoring / SNAPSHOTS);
}

static void time_slowest_frame(session_t *session)
{
    int64_t slowest = 0;
    for (int i = 0; i < LARGE_FRAMES; i++) {
        int64_t start = cpu_ns();
        session_step(session, &(controls_t){0});
        int64_t taken = cpu_ns() - start;
        slowest = taken > slowest ? taken : slowest;
    }
    printf("%" PRId64 "\n", slowest);
}

static void run_cart(const console_t *console, uint32_t page_count, session_config_t config,
                     void (*measure)(session_t *session))
{
    pages = page_count;
    frame = 0;
    guest_code_t code = {
        .modules = &(guest_module_t){.start = update},
        .memories = &(guest_limits_t){pages, pages},
        .exports = &(guest_export_t){.name = "update", .entry = update},
        .module_count = 1,
        .memory_count = 1,
        .export_count = 1,
    };
    cart_t cart = {.console = console,
                   .title = "speed",
                   .identity.memory_limit = pages * GUEST_PAGE_SIZE,
                   .guests = &(cart_guest_t){.code = &code},
                   .guest_count = 1};
    config.game.cart = &cart;
    problem_t problem;
    session_t *session = session_open(&config, &problem);
    if (!session) {
        exit((int)problem_report(&problem));
    }
    measure(session);
    session_close(session);
}

static void run_all(void *replay)
{
    run_cart(&console_wasm4, 1, (session_config_t){.game.tracks_writes = true}, time_snapshots);
    run_cart(&console_vectron, LARGE_PAGES,
             (session_config_t){.record_path = replay, .can_seek = true}, time_slowest_frame);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: timeline_speed REPLAY-TO-WRITE\n", stderr);
        return STATUS_BAD_INPUT;
    }
    os_thread_join(guest_thread_start(run_all, argv[1]));
    return STATUS_OK;
}
