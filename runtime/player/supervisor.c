#include "player/supervisor.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/os_program.h"
#include "base/os_terminal.h"
#include "player/run.h"

/* After a request to stop, a frame has this long to end by itself. */
#define GRACE_NS (250 * NS_PER_MS)
/* The console's own work, such as rasterising a flood of lines, cannot be interrupted. */
#define LAST_RESORT_NS (4 * NS_PER_SECOND)
#define ROUND_NS (25 * NS_PER_MS)
#define NO_FRAME UINT64_MAX

enum { HANG_TIME_LIMIT = 10 };

struct supervisor {
    player_job_t job;
    os_thread_t *thread;
    _Atomic uint64_t pulse;
    _Atomic uint64_t frame;
    _Atomic uint64_t time_limit;
    atomic_bool has_timed_out;

    /* The main thread's. */
    uint64_t last_pulse;
    int64_t last_pulse_ns;
    int64_t stalled_ns;
    int64_t stop_ns; /* 0 until a stop is noticed */

    os_monitor_t *monitor; /* guards the rest */
    bool is_released;
    bool has_finished;
    status_t status;
};

static void run_game_thread(void *context)
{
    player_t *player = context;
    struct supervisor *supervisor = player->supervisor;
    status_t status = run_job(player, &supervisor->job);
    os_monitor_lock(supervisor->monitor);
    supervisor->status = status;
    supervisor->has_finished = true;
    os_monitor_notify(supervisor->monitor);
    os_monitor_unlock(supervisor->monitor);
}

void player_start(player_t *player, const player_job_t *job)
{
    player->folder = player_folder(player, job->setting);
    struct supervisor *supervisor = alloc_zeroed(1, sizeof *supervisor);
    supervisor->job = *job;
    supervisor->frame = NO_FRAME;
    supervisor->time_limit = player->options.time_limit.value;
    supervisor->monitor = os_monitor_new();
    player->supervisor = supervisor;
    supervisor->thread = guest_thread_start(run_game_thread, player);
}

static void take_pulse(player_t *player, int64_t now)
{
    struct supervisor *supervisor = player->supervisor;
    uint64_t pulse = supervisor->pulse;
    bool is_in_guest = pulse % 2;
    if (pulse != supervisor->last_pulse || !is_in_guest) {
        supervisor->last_pulse = pulse;
        supervisor->last_pulse_ns = now;
    }
    supervisor->stalled_ns = now - supervisor->last_pulse_ns;
    uint64_t limit = supervisor->time_limit;
    if (limit && supervisor->stalled_ns >= (int64_t)limit * NS_PER_SECOND) {
        supervisor->has_timed_out = true;
        player_stop(player);
    }
}

static _Noreturn void abandon(uint64_t frame)
{
    char when[48] = "";
    if (frame != NO_FRAME) {
        snprintf(when, sizeof when, " on frame %" PRIu64, frame);
    }
    log_notice("the game did not respond when interrupted%s, so it has been abandoned", when);
    os_terminal_release();
    _Exit(STATUS_TRAPPED); /* with no clean-up, since the game thread still runs */
}

bool player_supervise(player_t *player)
{
    struct supervisor *supervisor = player->supervisor;
    int64_t now = os_now_ns();
    take_pulse(player, now);
    if (!supervisor->stop_ns && player_should_stop(player)) {
        supervisor->stop_ns = now;
    }
    bool is_overdue =
        supervisor->has_timed_out || (supervisor->stop_ns && now - supervisor->stop_ns >= GRACE_NS);
    os_monitor_lock(supervisor->monitor);
    bool is_running = !supervisor->has_finished;
    if (is_running && is_overdue && !supervisor->is_released) {
        guest_interrupt(supervisor->thread);
        if (now - supervisor->stop_ns >= LAST_RESORT_NS) {
            abandon(supervisor->frame);
        }
    }
    os_monitor_unlock(supervisor->monitor);
    return is_running;
}

int64_t player_stalled_ns(const player_t *player)
{
    return player->supervisor->stalled_ns;
}

status_t player_join(player_t *player)
{
    struct supervisor *supervisor = player->supervisor;
    while (player_supervise(player)) {
        os_monitor_lock(supervisor->monitor);
        if (!supervisor->has_finished) {
            os_monitor_wait(supervisor->monitor, ROUND_NS);
        }
        os_monitor_unlock(supervisor->monitor);
    }
    os_thread_join(supervisor->thread);
    status_t status = supervisor->status;
    os_monitor_free(supervisor->monitor);
    free(supervisor);
    player->supervisor = NULL;
    return status;
}

status_t player_run(player_t *player, const player_job_t *job)
{
    player_start(player, job);
    return player_join(player);
}

void player_stop(player_t *player)
{
    player->is_stopping = true;
}

bool player_should_stop(const player_t *player)
{
    return player->is_stopping || os_stop_requested();
}

_Atomic uint64_t *supervisor_pulse(const player_t *player)
{
    return &player->supervisor->pulse;
}

void supervisor_note_frame(player_t *player, uint64_t number)
{
    atomic_store_explicit(&player->supervisor->frame, number, memory_order_relaxed);
}

void supervisor_expect_hang(player_t *player)
{
    if (!player->supervisor->time_limit) {
        player->supervisor->time_limit = HANG_TIME_LIMIT;
    }
}

void supervisor_expect_no_hang(player_t *player)
{
    if (!player->supervisor->has_timed_out) {
        player->supervisor->time_limit = player->options.time_limit.value;
    }
}

uint64_t supervisor_time_limit(const player_t *player)
{
    return player->supervisor->time_limit;
}

bool supervisor_has_timed_out(const player_t *player)
{
    return player->supervisor->has_timed_out;
}

void supervisor_release(player_t *player)
{
    os_monitor_lock(player->supervisor->monitor);
    player->supervisor->is_released = true;
    os_monitor_unlock(player->supervisor->monitor);
}
