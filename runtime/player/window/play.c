/* The window front end: the main thread's loop of events and drawing. */
#include <inttypes.h>

#include "base/os_files.h"
#include "base/text.h"
#include "player/window/controls_file.h"
#include "player/window/display.h"
#include "player/window/input.h"
#include "player/window/key_list.h"
#include "player/window/pacing.h"
#include "player/window/settings.h"

enum { LONGEST_WAIT_MS = 50 };

/* A bad file is found within this time, so no window flashes up for it. */
static const int64_t longest_hidden_ns = 300 * NS_PER_MS;
static const int64_t stall_ns = 2 * NS_PER_SECOND;
static const int64_t notice_ns = 3 * NS_PER_SECOND / 2;
static const int64_t notice_ns_per_letter = 40 * NS_PER_MS;

typedef struct {
    player_t *player;
    char *folder;
    display_t *display;
    window_place_t place; /* in which to reveal it */
    bindings_t bindings;
    menu_t menu;
    input_t input;
    speaker_t speaker;
    exchange_t exchange;

    canvas_t picture;
    report_t report;
    bool glows;
    bool shows_keys;
    bool is_first_play;
    int64_t notice_end;
} window_t;

PRINTF_LIKE(2, 3) static void show_notice(window_t *window, const char *format, ...)
{
    buffer_t text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    display_set_panel(window->display, PANEL_TOP, buffer_bytes(&text));
    window->notice_end = os_now_ns() + notice_ns + notice_ns_per_letter * (int64_t)text.size;
    buffer_free(&text);
}

static int volume_percent(const speaker_t *speaker)
{
    return speaker->volume * 100 / SPEAKER_FULL_VOLUME;
}

static void change_sound(window_t *window, action_t action)
{
    speaker_t *speaker = &window->speaker;
    int volume = speaker->volume + (action == ACTION_LOUDER) - (action == ACTION_QUIETER);
    speaker->volume = SDL_clamp(volume, 0, SPEAKER_FULL_VOLUME);
    speaker->is_muted = action == ACTION_MUTE && !speaker->is_muted;
    if (!speaker->device) {
        show_notice(window, "There is no sound device");
    } else if (speaker->is_muted) {
        show_notice(window, "Muted");
    } else {
        show_notice(window, "Volume %d%%", volume_percent(speaker));
    }
}

static void share_view(window_t *window)
{
    window->input.is_in_menu = window->menu.is_open && !window->shows_keys;
    exchange_set_view(&window->exchange,
                      (window_view_t){.picture_size = display_vector_size(window->display),
                                      .is_paused = window->menu.is_paused,
                                      .is_covered = window->shows_keys});
}

static void load_bindings(window_t *window, bool is_replay)
{
    const player_t *player = window->player;
    window_mode_t mode = {player->cart->console, player->parts->tools, is_replay};
    bindings_set_defaults(&window->bindings, &mode);
    buffer_t mistakes = {0};
    if (window->folder) {
        window->is_first_play = !os_file_info(window->folder, NULL);
        controls_file_load(&window->bindings, window->folder, &mistakes);
    }
    for (bytes_t rest = buffer_bytes(&mistakes), line; text_take_line(&rest, &line);) {
        log_notice("%.*s", BYTES_ARGS(line));
    }
    if (mistakes.size) {
        show_notice(window, "%s", buffer_text(&mistakes));
    }
    buffer_free(&mistakes);
}

/* False for an action that is the game thread's. */
static bool act(window_t *window, action_t action)
{
    if (window->shows_keys && (action == ACTION_PAUSE || action == ACTION_MENU)) {
        action = ACTION_HELP;
    }
    menu_follow_action(&window->menu, action);
    switch (action) {
    case ACTION_HELP:
        window->shows_keys = !window->shows_keys;
        return true;
    case ACTION_PAUSE:
    case ACTION_MENU:
        return true;
    case ACTION_FULL_SCREEN:
        display_toggle_full_screen(window->display);
        return true;
    case ACTION_GLOW:
        window->glows = !window->glows;
        display_set_picture(window->display, &window->picture, window->glows);
        return true;
    case ACTION_MUTE:
    case ACTION_QUIETER:
    case ACTION_LOUDER:
        change_sound(window, action);
        return true;
    case ACTION_QUIT:
        player_stop(window->player);
        return true;
    case ACTION_TAKE_OVER:
        load_bindings(window, false);
        return false;
    default:
        return false;
    }
}

static void on_action(void *context, action_t action, bool is_down)
{
    window_t *window = context;
    bool is_done = is_down && act(window, action);
    share_view(window); /* first, so that a step finds the game paused */
    if (!is_done) {
        exchange_request(&window->exchange, action, is_down);
    }
}

static void on_menu_button(void *context, menu_button_t button)
{
    window_t *window = context;
    action_t action;
    if (menu_press(&window->menu, button, &action)) {
        on_action(window, action, true);
        on_action(window, action, false);
    }
}

static void on_controller(void *context, unsigned pad, bool is_plugged_in)
{
    show_notice(context, "Player %u's controller is %s", pad + 1,
                is_plugged_in ? "connected" : "unplugged");
}

static void move_mouse(window_t *window, int x, int y)
{
    if (window->player->cart->console->reads_mouse) {
        input_move_mouse(&window->input, display_locate(window->display, (SDL_Point){x, y},
                                                        window->report.mouse_units));
    }
}

static bool spoils_display(const SDL_Event *event)
{
    return event->type == SDL_RENDER_DEVICE_RESET ||
           (event->type == SDL_WINDOWEVENT &&
            (event->window.event == SDL_WINDOWEVENT_EXPOSED ||
             event->window.event == SDL_WINDOWEVENT_RESTORED ||
             event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED));
}

static void handle_events(window_t *window)
{
    SDL_Event event;
    for (int has_event = SDL_WaitEventTimeout(&event, LONGEST_WAIT_MS); has_event;
         has_event = SDL_PollEvent(&event)) {
        if (event.type == SDL_QUIT) {
            player_stop(window->player);
        } else if (event.type == SDL_MOUSEMOTION) {
            move_mouse(window, event.motion.x, event.motion.y);
        } else if (event.type == SDL_MOUSEBUTTONDOWN) {
            move_mouse(window, event.button.x, event.button.y);
        } else if (spoils_display(&event)) {
            display_invalidate(window->display);
        }
        input_handle(&window->input, &event);
    }
}

/* Adds a line such as "Hold F4 to rewind.", if the action has a key. */
static void add_hint(const window_t *window, buffer_t *text, const char *before, action_t action,
                     const char *after)
{
    size_t start = text->size;
    buffer_format(text, "\n%s ", before);
    bool has_key = key_list_add_action(text, &window->bindings, action);
    buffer_format(text, " %s", after);
    buffer_truncate(text, has_key ? text->size : start);
}

/* Messages are written to follow a program's name, and so begin with a small letter. */
static void add_paragraphs(buffer_t *text, bytes_t message)
{
    for (bytes_t line; text_take_line(&message, &line) && line.size;) {
        buffer_format(text, "%s%c%.*s\n", text->size ? "\n" : "", SDL_toupper(line.data[0]),
                      (int)line.size - 1, line.data + 1);
    }
}

static panel_place_t write_middle_panel(const window_t *window, buffer_t *text)
{
    if (window->shows_keys) {
        key_list_write(text, &window->bindings, window->folder);
    } else if (window->menu.is_open) {
        menu_settings_t settings = {volume_percent(&window->speaker), window->speaker.is_muted,
                                    display_is_full_screen(window->display)};
        menu_write(&window->menu, settings, text);
        return PANEL_MENU;
    } else if (window->report.trap.size) {
        add_paragraphs(text, buffer_bytes(&window->report.trap));
        add_hint(window, text, "Hold", ACTION_REWIND, "to rewind.");
        add_hint(window, text, "Press", ACTION_RESTART, "to restart.");
    } else if (player_stalled_ns(window->player) > stall_ns) {
        buffer_add_text(text, "The game is not responding.\nWait, or close the window.");
    } else if (window->player->frames_to_catch_up) {
        buffer_format(text, "Catching up: %" PRIu64 " frames to go",
                      (uint64_t)window->player->frames_to_catch_up);
    }
    return PANEL_MIDDLE;
}

static void update_display(window_t *window)
{
    if (exchange_take_picture(&window->exchange, &window->picture)) {
        display_set_picture(window->display, &window->picture, window->glows);
    }
    exchange_take_report(&window->exchange, &window->report);
    if (window->report.notice.size) {
        show_notice(window, "%s", buffer_text(&window->report.notice));
        buffer_truncate(&window->report.notice, 0);
    } else if (os_now_ns() > window->notice_end) {
        display_set_panel(window->display, PANEL_TOP, (bytes_t){0});
    }
    buffer_t text = {0};
    panel_place_t place = write_middle_panel(window, &text);
    display_set_panel(window->display, place, buffer_bytes(&text));
    display_set_panel(window->display, place == PANEL_MENU ? PANEL_MIDDLE : PANEL_MENU,
                      (bytes_t){0});
    display_set_panel(window->display, PANEL_BOTTOM, buffer_bytes(&window->report.status));
    buffer_free(&text);
}

static void greet_newcomer(window_t *window)
{
    buffer_t keys = {0};
    if (window->is_first_play && key_list_add_action(&keys, &window->bindings, ACTION_HELP)) {
        show_notice(window, "Press %s to list the keys", buffer_text(&keys));
        window->notice_end += notice_ns;
    }
    buffer_free(&keys);
}

/* Play goes on without sound or controllers. */
static void open_devices(window_t *window)
{
    problem_t problem;
    if (window->player->cart->console->mix && !speaker_open(&window->speaker, &problem)) {
        log_notice("%s", problem.text);
    }
    /* SDL_Quit would unload it, though Wine's has a thread that is still running. */
    SDL_LoadObject("xinput1_4.dll");
    if (SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER)) {
        log_notice("playing without controllers: %s", SDL_GetError());
    }
}

static status_t run(window_t *window)
{
    player_t *player = window->player;
    pacing_links_t links = {&window->exchange, window->input.latch, &window->speaker};
    uint32_t picture_size = display_vector_size(window->display);
    share_view(window);
    player_start(player, &(player_job_t){.play = pacing_play,
                                         .context = &links,
                                         .setting = PLAYER_IN_WINDOW,
                                         .picture_size = picture_size,
                                         .plays_sound = window->speaker.device});
    int64_t reveal_time = os_now_ns() + longest_hidden_ns;
    while (player_supervise(player)) {
        handle_events(window);
        update_display(window);
        if (!display_is_revealed(window->display) &&
            (window->picture.pixels || os_now_ns() > reveal_time)) {
            display_reveal(window->display, window->place);
            greet_newcomer(window);
        }
        share_view(window);
        display_present(window->display);
    }
    return player_join(player);
}

static window_settings_t settings_of(const window_t *window)
{
    bool is_revealed = display_is_revealed(window->display);
    return (window_settings_t){
        .place = is_revealed ? display_place(window->display) : window->place,
        .volume = window->speaker.volume,
        .is_muted = window->speaker.is_muted,
        .glows = window->glows,
        .is_paused = window->menu.is_paused,
    };
}

static status_t play_on(display_t *display, player_t *player)
{
    window_settings_t settings = window_settings_load(player);
    window_t window = {
        .player = player,
        .folder = player_folder(player, PLAYER_IN_WINDOW),
        .display = display,
        .place = settings.place,
        .menu = {.mode = &window.bindings.mode, .is_paused = settings.is_paused},
        .speaker = {.volume = settings.volume, .is_muted = settings.is_muted},
        .input = {.bindings = &window.bindings,
                  .latch = latch_new(),
                  .context = &window,
                  .on_action = on_action,
                  .on_menu_button = on_menu_button,
                  .on_controller = on_controller},
        .glows = settings.glows,
    };
    exchange_init(&window.exchange);
    load_bindings(&window, player->options.replay);
    open_devices(&window);
    status_t status = run(&window);
    window_settings_store(player, settings_of(&window));
    input_close(&window.input);
    speaker_close(&window.speaker);
    exchange_free(&window.exchange);
    latch_free(window.input.latch);
    report_free(&window.report);
    canvas_free(&window.picture);
    free(window.folder);
    return status;
}

/* The desktop and its mixer know the game by its own name, and Ctrl-C is the player's to handle. */
static void set_hints(const cart_t *cart)
{
    SDL_SetHint(SDL_HINT_APP_NAME, cart->title);
    SDL_SetHint(SDL_HINT_AUDIO_DEVICE_APP_NAME, cart->title);
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, "0");
    /* Sizes are then in points, as on other desktops. The hint is newer than some SDL headers. */
    SDL_SetHint("SDL_WINDOWS_DPI_SCALING", "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
}

status_t window_play(player_t *player)
{
    set_hints(player->cart);
    problem_t problem;
    display_t *display = display_open(player->cart, &problem);
    status_t status = display ? play_on(display, player) : problem_report(&problem);
    if (display) {
        display_close(display);
    }
    SDL_Quit();
    return status;
}
