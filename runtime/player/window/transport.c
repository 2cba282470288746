#include "player/window/transport.h"

#include <inttypes.h>

#include "base/os_files.h"
#include "consoles/cells.h"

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
    transport_links_t links;
    requests_t requests;
    report_t report;

    bool is_paused;
    unsigned speed;
    unsigned credit; /* the part of a frame that slow play has saved up */
    unsigned ticks_rewound;

    bool has_changed;
    uint32_t drawn_size;
    uint64_t picture_hash;
    canvas_t spare_picture;
} transport_t;

static bool is_pressed(const transport_t *transport, action_t action)
{
    return transport->requests.is_held[action] || transport->requests.presses[action];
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
static void use_file(transport_t *transport, const char *name, const char *success,
                     bool (*tool)(player_t *player, const char *path, problem_t *problem))
{
    const char *folder = transport->player->folder ? transport->player->folder : ".";
    char *path = alloc_format("%s/%s", folder, name);
    buffer_t *notice = &transport->report.notice;
    problem_t problem;
    buffer_truncate(notice, 0);
    if (os_make_folders(folder, &problem) && tool(transport->player, path, &problem)) {
        buffer_format(notice, "%s %s", success, path);
    } else {
        buffer_add_text(notice, problem.text);
    }
    free(path);
    transport->has_changed = true;
}

static void use_files(transport_t *transport)
{
    static const char snapshot_name[] = "quick.snapshot";
    const unsigned *presses = transport->requests.presses;
    if (presses[ACTION_SAVE_SNAPSHOT]) {
        use_file(transport, snapshot_name, "Saved", save_snapshot);
    }
    if (presses[ACTION_LOAD_SNAPSHOT]) {
        use_file(transport, snapshot_name, "Loaded", load_snapshot);
    }
    if (presses[ACTION_SCREENSHOT]) {
        char *stamp = os_time_stamp();
        char *name = alloc_format("screenshot-%s.png", stamp);
        use_file(transport, name, "Saved", transport->player->parts->tools->screenshot);
        free(name);
        free(stamp);
    }
}

static void set_pace(transport_t *transport)
{
    const unsigned *presses = transport->requests.presses;
    transport->is_paused ^= presses[ACTION_PAUSE] & 1;
    transport->is_paused |= presses[ACTION_STEP] > 0;
    for (unsigned i = 0; i < presses[ACTION_SLOWER] && transport->speed > 1; i++) {
        transport->speed /= 2;
    }
    for (unsigned i = 0; i < presses[ACTION_FASTER] && transport->speed < FASTEST_SPEED; i++) {
        transport->speed *= 2;
    }
}

static void wind_back(transport_t *transport)
{
    session_t *session = transport->player->session;
    uint64_t frames = REWIND_FACTOR * (uint64_t)SDL_max(transport->speed / NORMAL_SPEED, 1);
    if (transport->is_paused && transport->ticks_rewound < TICKS_BEFORE_REPEAT) {
        frames = transport->requests.presses[ACTION_REWIND];
    }
    uint64_t position = session_position(session);
    if (frames && session_seek(session, position - SDL_min(frames, position))) {
        transport->has_changed = true;
    }
}

/* Stops early rather than run for longer than a tick, since requests must still be answered. */
static void run_frames(transport_t *transport, unsigned count, bool is_heard)
{
    player_t *player = transport->player;
    int64_t deadline = os_now_ns() + tick_ns;
    for (; count && session_can_step(player->session) && !player_is_done(player); count--) {
        controls_t controls = latch_take_frame(transport->links.latch);
        bool has_completed = player_step(player, &controls);
        const sound_frame_t *sound = session_game(player->session)->sound;
        if (has_completed && is_heard && sound) {
            speaker_play(transport->links.speaker, sound);
        }
        transport->has_changed = true;
        if (!transport->is_paused && os_now_ns() > deadline) {
            break;
        }
    }
}

static void tick(transport_t *transport)
{
    transport->requests = exchange_take_requests(transport->links.exchange);
    use_files(transport);
    set_pace(transport);
    bool is_rewinding = is_pressed(transport, ACTION_REWIND);
    bool is_hurrying = is_pressed(transport, ACTION_FAST_FORWARD);
    bool is_waiting = transport->requests.is_covered || (transport->is_paused && !is_hurrying);
    if (is_rewinding) {
        wind_back(transport);
    } else if (is_waiting) {
        run_frames(transport, transport->requests.presses[ACTION_STEP], false);
    } else {
        unsigned speed = transport->speed * (is_hurrying ? FAST_FORWARD_FACTOR : 1);
        transport->credit += speed;
        run_frames(transport, transport->credit / NORMAL_SPEED, speed == NORMAL_SPEED);
        transport->credit %= NORMAL_SPEED;
    }
    transport->ticks_rewound = is_rewinding ? transport->ticks_rewound + 1 : 0;
    if (is_rewinding || is_waiting || !session_can_step(transport->player->session)) {
        latch_settle(transport->links.latch);
    }
}

static void add_status(buffer_t *status, const char *text)
{
    buffer_format(status, "%s%s", status->size ? "  " : "", text);
}

static void describe_pace(const transport_t *transport, buffer_t *status)
{
    const session_t *session = transport->player->session;
    if (is_pressed(transport, ACTION_REWIND)) {
        add_status(status, "Rewinding");
    } else if (!session_can_step(session) && !game_has_failed(session_game(session))) {
        add_status(status, session_playback(session) ? "End of the replay" : "Finished");
    } else if (is_pressed(transport, ACTION_FAST_FORWARD)) {
        add_status(status, "Fast-forward");
    } else if (transport->is_paused) {
        add_status(status, "Paused");
    }
    if (transport->speed != NORMAL_SPEED) {
        bool is_slow = transport->speed < NORMAL_SPEED;
        add_status(status, is_slow ? "Speed 1/" : "Speed x");
        buffer_format(status, "%u",
                      is_slow ? NORMAL_SPEED / transport->speed : transport->speed / NORMAL_SPEED);
    }
}

static void describe_position(const transport_t *transport, buffer_t *status)
{
    const session_t *session = transport->player->session;
    const playback_report_t *playback = session_playback(session);
    if (playback) {
        add_status(status, "Frame ");
        buffer_format(status, "%" PRIu64 " of %" PRIu64, session_position(session),
                      playback->length);
        if (playback->differs) {
            buffer_format(status, "\n%s", playback->difference.text);
        }
    } else if (status->size && transport->player->parts->tools) {
        add_status(status, "Frame ");
        buffer_format(status, "%" PRIu64, session_game(session)->frame);
    }
}

static void show_picture(transport_t *transport, const game_t *game)
{
    const console_t *console = game->console;
    const canvas_t *picture = console->draw(game->state, transport->requests.picture_size);
    transport->drawn_size = transport->requests.picture_size;
    transport->has_changed = false;
    transport->report.mouse_units = (SDL_Point){(int)picture->width, (int)picture->height};
    if (console->cells) {
        cell_screen_t cells = console->cells->screen(game->state);
        transport->report.mouse_units = (SDL_Point){(int)cells.width, (int)cells.height};
    }
    /* A still picture, as a turn-based game mostly has, then costs the display nothing. */
    uint64_t hash = hash64(picture->pixels, sizeof(uint32_t) * picture->width * picture->height,
                           picture->width);
    if (hash != transport->picture_hash) {
        transport->picture_hash = hash;
        canvas_copy(&transport->spare_picture, picture);
        exchange_give_picture(transport->links.exchange, &transport->spare_picture);
    }
}

static void show(transport_t *transport)
{
    const game_t *game = session_game(transport->player->session);
    report_t *report = &transport->report;
    if (transport->has_changed || transport->drawn_size != transport->requests.picture_size) {
        buffer_truncate(&report->trap, 0);
        if (game_has_failed(game)) {
            player_describe_trap(transport->player, &report->trap);
        }
        show_picture(transport, game);
    }
    buffer_truncate(&report->status, 0);
    describe_pace(transport, &report->status);
    describe_position(transport, &report->status);
    exchange_give_report(transport->links.exchange, report);
}

/* The window outlasts the game, to show how it ended, unless the game itself has quit or the run
 * was given a length. */
static bool should_close(const player_t *player)
{
    const game_t *game = session_game(player->session);
    bool has_quit = game->outcome.phase == GAME_TRAPPED && !game_has_failed(game) &&
                    !session_playback(player->session);
    return player_is_done(player) || has_quit ||
           (player->options.frames.given && !session_can_step(player->session));
}

status_t transport_play(player_t *player, void *links)
{
    transport_t transport = {.player = player,
                             .links = *(transport_links_t *)links,
                             .speed = NORMAL_SPEED,
                             .has_changed = true};
    transport.requests = exchange_take_requests(transport.links.exchange);
    show(&transport);
    int64_t next_tick = os_now_ns();
    int64_t last_shown = next_tick;
    while (!should_close(player)) {
        tick(&transport);
        next_tick += tick_ns;
        int64_t now = os_now_ns();
        if (now - next_tick > MOST_TICKS_BEHIND * tick_ns) {
            next_tick = now;
        }
        /* When behind, pictures give way to frames, but not for long. */
        if (now < next_tick || now - last_shown > 3 * tick_ns) {
            show(&transport);
            last_shown = os_now_ns();
            os_sleep_ns(next_tick - last_shown);
        }
    }
    report_free(&transport.report);
    canvas_free(&transport.spare_picture);
    return STATUS_OK;
}
