/* The front end of a web page: one session, which worker/engine.js drives. Bytes come in through
 * page_room, and all results go out through browser_give. */
#include <inttypes.h>

#include "base/fatal.h"
#include "base/json.h"
#include "base/text.h"
#include "base/web/browser.h"
#include "consoles/cells.h"
#include "consoles/commands.h"
#include "embed/cart.h"
#include "player/window/glow.h"
#include "timeline/key_help.h"
#include "timeline/session.h"

static buffer_t incoming;
static buffer_t replay;
static session_t *session;
static buffer_t said; /* by a table game, since the last report */
static buffer_t pixels;
static glow_t glow;

static void give_json(const char *kind, json_t *value)
{
    buffer_t text = {0};
    json_add_to_buffer(&text, value, JSON_COMPACT);
    browser_give(kind, 0, buffer_bytes(&text));
    buffer_free(&text);
    json_decref(value);
}

static json_t *take_text(buffer_t *text)
{
    json_t *string = json_from_text(buffer_bytes(text));
    buffer_free(text);
    return string;
}

static void fail(const char *text)
{
    browser_give("failure", 0, bytes_of_text(text));
    __builtin_trap();
}

BROWSER_EXPORT(page_room) uint8_t *page_room(size_t size)
{
    buffer_truncate(&incoming, 0);
    return buffer_extend(&incoming, size);
}

BROWSER_EXPORT(page_describe) void page_describe(void)
{
    fatal_set_escape(fail);
    log_set_program_name(embedded_cart->title);
    const console_t *console = embedded_cart->console;
    json_t *keys = json_array();
    for (const key_binding_t *key = console->keys; key && key->key; key++) {
        buffer_t label = {0};
        key_help_add_button(&label, console, key->pad, key->button);
        json_array_append_new(keys, json_pack("{ss si si so}", "key", key->key, "pad", key->pad,
                                              "button", key->button, "label", take_text(&label)));
    }
    give_json("game",
              json_pack("{so so so ss? si si sb sb sb sb sb sb}", "title",
                        json_from_text(bytes_of_text(embedded_cart->title)), "id",
                        json_from_text(bytes_of_text(embedded_cart->id)), "keys", keys,
                        "restartKey", console->restart_key, "padCount", (int)console->pad_count,
                        "padButtons", console->pad_buttons, "readsMouse", console->reads_mouse,
                        "readsKeys", console->reads_keys, "hasCommands", !!console->commands,
                        "hasSound", !!console->mix, "hasSaves", !!console->save_limit, "isVector",
                        console->draw && console->screen == SCREEN_VECTOR));
}

static void pass_on_output(void)
{
    const game_t *game = session_game(session);
    if (game->has_just_saved && !session_playback(session)) {
        browser_give("save", 0, buffer_bytes(&game->saved_game));
    }
    if (game->console->commands && game->outcome.phase != GAME_TRAPPED) {
        bytes_t lines = game->console->commands->said(game->state);
        for (bytes_t line; text_take_line(&lines, &line);) {
            text_add_log_lines(&said, "", line);
        }
    }
}

static bool open_session(session_config_t *config, uint32_t picture_size)
{
    config->game = (game_config_t){embedded_cart, picture_size, .will_mix = picture_size};
    problem_t problem;
    session = session_open(config, &problem);
    if (session) {
        pass_on_output();
    } else {
        browser_give("refusal", problem.status, bytes_of_text(problem.text));
    }
    return session;
}

/* A module opens one session in its life. With a size of 0, nobody sees or hears it. The bytes
 * that have come in are the saved game. */
BROWSER_EXPORT(page_play) bool page_play(uint32_t seed, uint32_t picture_size)
{
    bool fits = incoming.size <= embedded_cart->console->save_limit;
    bytes_t saved_game = bytes_copy(fits ? buffer_bytes(&incoming) : (bytes_t){0});
    return open_session(
        &(session_config_t){
            .start = {.seed = seed, .behaviour = BEHAVIOUR_LATEST, .saved_game = saved_game},
            .record_path = "recording"},
        picture_size);
}

/* The same for a replay. */
BROWSER_EXPORT(page_watch) bool page_watch(uint32_t picture_size)
{
    replay = incoming;
    incoming = (buffer_t){0};
    browser_offer_file(buffer_bytes(&replay));
    return open_session(&(session_config_t){.replay_path = "the replay", .can_seek = picture_size},
                        picture_size);
}

/* A frame that hung is a replay's last, and nothing could interrupt it here. */
static uint64_t playable_length(const playback_report_t *report)
{
    return report->length - (report->has_hang && report->length);
}

static bool can_step(void)
{
    const playback_report_t *report = session_playback(session);
    return session_can_step(session) &&
           (!report || session_position(session) < playable_length(report));
}

BROWSER_EXPORT(page_step)
bool page_step(uint32_t pads, bool has_mouse, int16_t mouse_x, int16_t mouse_y,
               uint8_t mouse_buttons, uint8_t modifiers, uint8_t key)
{
    if (!can_step()) {
        return false;
    }
    controls_t held = {{0}, has_mouse, mouse_x, mouse_y, mouse_buttons, modifiers, key, false};
    store_u32(held.pads, pads);
    bool has_completed = session_step(session, &held);
    const sound_frame_t *sound = session_game(session)->sound;
    if (has_completed && sound) {
        browser_give("sound", 0, (bytes_t){(const uint8_t *)sound, sizeof *sound});
    }
    pass_on_output();
    return true;
}

BROWSER_EXPORT(page_restart) void page_restart(void)
{
    session_restart(session);
    pass_on_output();
}

BROWSER_EXPORT(page_seek) void page_seek(double position)
{
    uint64_t last = playable_length(session_playback(session));
    session_seek(session, position < (double)last ? (uint64_t)position : last);
    pass_on_output();
}

/* Obeys the line that has come in. The cart's commands may take the page's own names. */
BROWSER_EXPORT(page_command) void page_command(void)
{
    const struct console_commands *commands = embedded_cart->console->commands;
    void *state = session_game(session)->state;
    bytes_t line = text_trimmed(buffer_bytes(&incoming));
    bytes_t rest = line;
    bytes_t name = {0};
    if (!text_take_word(&rest, &name) || !can_step()) {
        return;
    }
    buffer_t input = {0};
    problem_t problem;
    if (commands->pack_typed(state, line, &input, &problem)) {
        session_step_packed(session, buffer_bytes(&input));
        pass_on_output();
    } else if (text_is_word(name, "help") || text_is_word(name, "?")) {
        rest = text_trimmed(rest);
        commands->help(state, commands->declares(state, rest) ? rest : (bytes_t){0}, &said);
    } else {
        text_add_log_lines(&said, "", bytes_of_text(problem.text));
    }
    buffer_free(&input);
}

static void give_picture(const char *kind, const canvas_t *picture)
{
    size_t count = (size_t)picture->width * picture->height;
    buffer_truncate(&pixels, 0);
    uint32_t *rgba = (uint32_t *)buffer_extend(&pixels, count * sizeof *rgba);
    const uint32_t *source = picture->pixels;
    for (size_t i = 0; i < count; i++) {
        rgba[i] =
            0xFF000000 | (source[i] & 0xFF) << 16 | (source[i] & 0xFF00) | (source[i] >> 16 & 0xFF);
    }
    browser_give(kind, picture->width, buffer_bytes(&pixels));
}

BROWSER_EXPORT(page_draw) void page_draw(uint32_t size, bool glows)
{
    const game_t *game = session_game(session);
    if (game->console->draw) {
        const canvas_t *picture = game->console->draw(game->state, size);
        if (glows && game->console->screen == SCREEN_VECTOR) {
            give_picture("halo", glow_render(&glow, picture));
        }
        give_picture("picture", picture);
    }
}

/* Appends nothing while all is well and there is more to play. */
static status_t judge_replay(const playback_report_t *report, buffer_t *text)
{
    uint64_t position = session_position(session);
    if (report->is_broken || report->differs) {
        const problem_t *problem = report->is_broken ? &report->breakage : &report->difference;
        buffer_format(text, "%s: %s.",
                      report->is_broken ? "The replay is damaged" : "The replay no longer matches",
                      problem->text);
        return problem->status;
    }
    if (can_step()) {
        return STATUS_OK;
    }
    if (position < playable_length(report)) {
        buffer_add_text(text, "The replay goes on after the game is over.");
        return STATUS_DIFFERS;
    }
    buffer_format(text, "Verified %" PRIu64 " frame%s.%s%s%s", position, position == 1 ? "" : "s",
                  report->has_hang ? " The next never finished." : "",
                  report->is_cut_short ? " The file was cut short there." : "",
                  report->cart_change ? " Another build recorded it, so only output was compared."
                                      : "");
    return report->is_cut_short ? STATUS_BAD_INPUT : STATUS_OK;
}

BROWSER_EXPORT(page_report) void page_report(void)
{
    const game_t *game = session_game(session);
    const console_t *console = game->console;
    const playback_report_t *report = session_playback(session);
    buffer_t trap = {0};
    buffer_t verdict = {0};
    buffer_t board = {0};
    if (game_has_failed(game)) {
        game_describe_trap(game, &trap);
    }
    status_t status = report ? judge_replay(report, &verdict) : STATUS_OK;
    if (console->commands) {
        console->draw_as_text(game->state, 0, &board);
    } else if (console->summarise) {
        console->summarise(game->state, &board);
    }
    cell_screen_t cells = console->cells ? console->cells->screen(game->state) : (cell_screen_t){0};
    give_json("report",
              json_pack("{sI sI sb so so si so so si si}", "position",
                        (json_int_t)session_position(session), "length",
                        (json_int_t)(report ? playable_length(report) : 0), "canStep", can_step(),
                        "trap", take_text(&trap), "verdict", take_text(&verdict), "status",
                        (int)status, "board", take_text(&board), "said", take_text(&said),
                        "columns", (int)cells.width, "rows", (int)cells.height));
}
