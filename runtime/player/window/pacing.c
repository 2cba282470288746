#include "player/window/pacing.h"

#include <inttypes.h>

#include "base/os_files.h"
#include "consoles/cells.h"
#include "player/continuation.h"

enum {
    /* Speeds are in sixteenths, and go by doubling. */
    NORMAL_SPEED = 16,
    FASTEST_SPEED = 256 * NORMAL_SPEED,
    FAST_FORWARD_FACTOR = 8,
    REWIND_FACTOR = 2,
    TICKS_BEFORE_REPEAT = 15, /* while paused, a tap of rewind goes back one frame */
    MOST_TICKS_BEHIND = 8,    /* later than this, lost time is not made up */
};

static const int64_t tick_ns = (NS_PER_SECOND + FRAMES_PER_SECOND / 2) / FRAMES_PER_SECOND;

typedef struct {
    player_t *player;
    pacing_links_t links;
    requests_t requests;
    report_t report;

    unsigned speed;
    unsigned credit; /* the part of a frame that slow play has saved up */
    unsigned ticks_rewound;

    bool has_changed;
    uint32_t drawn_size;
    uint64_t picture_hash;
    canvas_t spare_picture;
} pacing_t;

static bool is_pressed(const pacing_t *pacing, action_t action)
{
    return pacing->requests.is_held[action] || pacing->requests.presses[action];
}

static bool save_snapshot(player_t *player, const char *path, problem_t *problem)
{
    return player->parts->tools->save_state(player->session, path, problem);
}

static bool load_snapshot(player_t *player, const char *path, problem_t *problem)
{
    return (os_file_info(path, NULL) ||
            FAIL(problem, STATUS_BAD_INPUT, "No snapshot has been saved yet")) &&
           player->parts->tools->load_state(player->session, path, problem);
}

/* Runs a tool on a file in the game's folder, and says how it went. */
static void use_file(pacing_t *pacing, const char *name, const char *success,
                     bool (*tool)(player_t *player, const char *path, problem_t *problem))
{
    const char *folder = pacing->player->folder ? pacing->player->folder : ".";
    char *path = alloc_format("%s/%s", folder, name);
    buffer_t *notice = &pacing->report.notice;
    problem_t problem;
    buffer_truncate(notice, 0);
    if (os_make_folders(folder, &problem) && tool(pacing->player, path, &problem)) {
        buffer_format(notice, "%s %s", success, path);
    } else {
        buffer_add_text(notice, problem.text);
    }
    free(path);
    pacing->has_changed = true;
}

static void use_files(pacing_t *pacing)
{
    static const char snapshot_name[] = "quick.snapshot";
    const unsigned *presses = pacing->requests.presses;
    if (presses[ACTION_SAVE_SNAPSHOT]) {
        use_file(pacing, snapshot_name, "Saved", save_snapshot);
    }
    if (presses[ACTION_LOAD_SNAPSHOT]) {
        use_file(pacing, snapshot_name, "Loaded", load_snapshot);
    }
    if (presses[ACTION_SCREENSHOT]) {
        char *stamp = os_time_stamp();
        char *name = alloc_format("screenshot-%s.png", stamp);
        use_file(pacing, name, "Saved", pacing->player->parts->tools->screenshot);
        free(name);
        free(stamp);
    }
}

static void set_pace(pacing_t *pacing)
{
    const unsigned *presses = pacing->requests.presses;
    for (unsigned i = 0; i < presses[ACTION_SLOWER] && pacing->speed > 1; i++) {
        pacing->speed /= 2;
    }
    for (unsigned i = 0; i < presses[ACTION_FASTER] && pacing->speed < FASTEST_SPEED; i++) {
        pacing->speed *= 2;
    }
}

static void wind_back(pacing_t *pacing)
{
    session_t *session = pacing->player->session;
    uint64_t frames = REWIND_FACTOR * (uint64_t)SDL_max(pacing->speed / NORMAL_SPEED, 1);
    if (pacing->requests.view.is_paused && pacing->ticks_rewound < TICKS_BEFORE_REPEAT) {
        frames = pacing->requests.presses[ACTION_REWIND];
    }
    uint64_t position = session_position(session);
    if (frames && session_seek(session, position - SDL_min(frames, position))) {
        pacing->has_changed = true;
    }
}

static void restart(pacing_t *pacing)
{
    session_t *session = pacing->player->session;
    if (session_playback(session)) {
        session_seek(session, 0);
    } else {
        session_restart(session);
    }
    pacing->has_changed = true;
}

static void take_over(pacing_t *pacing)
{
    player_t *player = pacing->player;
    problem_t problem;
    if (!continuation_take_over(player, &problem)) {
        player_fail(player, &problem);
        player_stop(player);
    }
    latch_settle(pacing->links.latch);
    buffer_set(&pacing->report.notice, bytes_of_text("You have the controls"));
    pacing->speed = NORMAL_SPEED;
    pacing->has_changed = true;
}

/* Stops early rather than run for longer than a tick, since requests must still be answered. */
static void run_frames(pacing_t *pacing, unsigned count, bool is_heard)
{
    player_t *player = pacing->player;
    int64_t deadline = os_now_ns() + tick_ns;
    for (; count && player_can_step(player) && !player_is_done(player); count--) {
        controls_t controls = latch_take_frame(pacing->links.latch);
        bool has_completed = player_step(player, &controls);
        const sound_frame_t *sound = session_game(player->session)->sound;
        if (has_completed && is_heard && sound) {
            speaker_play(pacing->links.speaker, sound);
        }
        pacing->has_changed = true;
        if (!pacing->requests.view.is_paused && os_now_ns() > deadline) {
            break;
        }
    }
}

static void tick(pacing_t *pacing)
{
    pacing->requests = exchange_take_requests(pacing->links.exchange);
    use_files(pacing);
    set_pace(pacing);
    bool is_rewinding = is_pressed(pacing, ACTION_REWIND);
    bool is_hurrying = is_pressed(pacing, ACTION_FAST_FORWARD);
    bool is_waiting =
        pacing->requests.view.is_covered || (pacing->requests.view.is_paused && !is_hurrying);
    if (pacing->requests.presses[ACTION_TAKE_OVER] && session_playback(pacing->player->session)) {
        take_over(pacing);
    } else if (pacing->requests.presses[ACTION_RESTART]) {
        restart(pacing);
    } else if (is_rewinding) {
        wind_back(pacing);
    } else if (is_waiting) {
        run_frames(pacing, pacing->requests.presses[ACTION_STEP], false);
    } else {
        unsigned speed = pacing->speed * (is_hurrying ? FAST_FORWARD_FACTOR : 1);
        pacing->credit += speed;
        run_frames(pacing, pacing->credit / NORMAL_SPEED, speed == NORMAL_SPEED);
        pacing->credit %= NORMAL_SPEED;
    }
    pacing->ticks_rewound = is_rewinding ? pacing->ticks_rewound + 1 : 0;
    if (is_rewinding || is_waiting || !session_can_step(pacing->player->session)) {
        latch_settle(pacing->links.latch);
    }
}

static void add_status(buffer_t *status, const char *text)
{
    buffer_format(status, "%s%s", status->size ? "  " : "", text);
}

static void describe_pace(const pacing_t *pacing, buffer_t *status)
{
    const session_t *session = pacing->player->session;
    if (is_pressed(pacing, ACTION_REWIND)) {
        add_status(status, "Rewinding");
    } else if (!session_can_step(session) && !game_has_failed(session_game(session))) {
        add_status(status, session_playback(session) ? "End of the replay" : "Finished");
    } else if (is_pressed(pacing, ACTION_FAST_FORWARD)) {
        add_status(status, "Fast-forward");
    } else if (pacing->requests.view.is_paused) {
        add_status(status, "Paused");
    }
    if (pacing->speed != NORMAL_SPEED) {
        bool is_slow = pacing->speed < NORMAL_SPEED;
        add_status(status, is_slow ? "Speed 1/" : "Speed x");
        buffer_format(status, "%u",
                      is_slow ? NORMAL_SPEED / pacing->speed : pacing->speed / NORMAL_SPEED);
    }
}

static void describe_position(const pacing_t *pacing, buffer_t *status)
{
    const session_t *session = pacing->player->session;
    const playback_report_t *playback = session_playback(session);
    if (playback) {
        add_status(status, "Frame ");
        buffer_format(status, "%" PRIu64 " of %" PRIu64, session_position(session),
                      playback->length);
        if (playback->differs) {
            buffer_format(status, "\nThis is not what was recorded:\n%s",
                          playback->difference.text);
        }
    } else if (status->size && pacing->player->parts->tools) {
        add_status(status, "Frame ");
        buffer_format(status, "%" PRIu64, session_game(session)->frame);
    }
}

static void show_picture(pacing_t *pacing, const game_t *game)
{
    const console_t *console = game->console;
    const canvas_t *picture = console->draw(game->state, pacing->requests.view.picture_size);
    pacing->drawn_size = pacing->requests.view.picture_size;
    pacing->has_changed = false;
    pacing->report.mouse_units = (SDL_Point){(int)picture->width, (int)picture->height};
    if (console->cells) {
        cell_screen_t cells = console->cells->screen(game->state);
        pacing->report.mouse_units = (SDL_Point){(int)cells.width, (int)cells.height};
    }
    /* A still picture, as a turn-based game mostly has, then costs the display nothing. */
    uint64_t hash = hash64(picture->pixels, sizeof(uint32_t) * picture->width * picture->height,
                           picture->width);
    if (hash != pacing->picture_hash) {
        pacing->picture_hash = hash;
        canvas_copy(&pacing->spare_picture, picture);
        exchange_give_picture(pacing->links.exchange, &pacing->spare_picture);
    }
}

static void show(pacing_t *pacing)
{
    const game_t *game = session_game(pacing->player->session);
    report_t *report = &pacing->report;
    if (pacing->has_changed || pacing->drawn_size != pacing->requests.view.picture_size) {
        buffer_truncate(&report->trap, 0);
        if (game_has_failed(game)) {
            player_describe_trap(pacing->player, &report->trap);
        }
        show_picture(pacing, game);
    }
    buffer_truncate(&report->status, 0);
    describe_pace(pacing, &report->status);
    describe_position(pacing, &report->status);
    exchange_give_report(pacing->links.exchange, report);
}

/* The window outlasts the game, to show how it ended, unless the game itself has quit or the run
 * was given a length. */
static bool should_close(const player_t *player)
{
    const game_t *game = session_game(player->session);
    bool has_quit = game->outcome.phase == GAME_TRAPPED && !game_has_failed(game) &&
                    !session_playback(player->session);
    return player_is_done(player) || has_quit ||
           (player->options.frames.given && !player_can_step(player));
}

status_t pacing_play(player_t *player, void *links)
{
    pacing_t pacing = {.player = player,
                       .links = *(pacing_links_t *)links,
                       .speed = NORMAL_SPEED,
                       .has_changed = true};
    pacing.requests = exchange_take_requests(pacing.links.exchange);
    latch_settle(pacing.links.latch); /* what was typed during any catching up */
    show(&pacing);
    int64_t next_tick = os_now_ns();
    int64_t last_shown = next_tick;
    while (!should_close(player)) {
        tick(&pacing);
        next_tick += tick_ns;
        int64_t now = os_now_ns();
        if (now - next_tick > MOST_TICKS_BEHIND * tick_ns) {
            next_tick = now;
        }
        /* When behind, pictures give way to frames, but not for long. */
        if (now < next_tick || now - last_shown > 3 * tick_ns) {
            show(&pacing);
            last_shown = os_now_ns();
            os_sleep_ns(next_tick - last_shown);
        }
    }
    report_free(&pacing.report);
    canvas_free(&pacing.spare_picture);
    return STATUS_OK;
}
