/* The development tools, as the player drives them through one run. */
#include "base/os_files.h"
#include "base/path.h"
#include "media/gif_file.h"
#include "media/wav_file.h"
#include "player/tools/checking.h"
#include "player/tools/screenshot.h"
#include "player/tools/self_check.h"
#include "player/tools/test_report.h"
#include "player/tools/tracing.h"
#include "timeline/script.h"

struct tool_run {
    script_t script;
    buffer_t saved_game; /* that the script starts with */
    wav_file_t *wav;
    gif_file_t *gif;
    uint64_t
        undrawn_frames; /* the count of frames, if the GIF has no picture of its latest; or 0 */
    self_check_t self_check;
    tracing_t tracing;
    checking_t checking;
    bool has_begun;
};

static bool read_script(player_t *player, session_config_t *config, problem_t *problem)
{
    struct tool_run *run = player->tool_run;
    const player_options_t *options = &player->options;
    if (!script_read(options->input, &run->script, &run->saved_game, problem)) {
        return false;
    }
    if (run->saved_game.size &&
        (options->continued || options->load_state || options->import_save)) {
        log_notice("%s: its saved game has no effect, since an option gives another",
                   options->input);
    } else {
        config->start.saved_game = buffer_bytes(&run->saved_game);
    }
    return true;
}

static bool prepare(player_t *player, session_config_t *config, problem_t *problem)
{
    const player_options_t *options = &player->options;
    const console_t *console = player->cart->console;
    player->tool_run = alloc_zeroed(1, sizeof *player->tool_run);
    config->snapshot_path = options->load_state;
    /* A snapshot holds the mixer, whose phases move on only as it mixes. */
    config->mixes_unheard = options->wav || options->self_check || options->save_state;
    config->game.will_mix |= config->mixes_unheard;
    bool wants_raster =
        options->gif || (options->screenshot && path_has_extension(options->screenshot, "png"));
    if (wants_raster && !config->game.picture_size) {
        config->game.picture_size = screenshot_size(player);
    }
    if (!checking_begin(&player->tool_run->checking, player, problem)) {
        return false;
    }
    config->compares_only_traps =
        options->verify && player->tool_run->checking.checks.ignores_output;
    return tracing_begin(&player->tool_run->tracing, player, problem) &&
           (!options->screenshot || screenshot_check_path(console, options->screenshot, problem)) &&
           (!options->gif || console->draw ||
            FAIL(problem, STATUS_BAD_INPUT, "%s: this game has no picture", options->gif)) &&
           (!options->input || read_script(player, config, problem));
}

static bool begin(player_t *player, problem_t *problem)
{
    struct tool_run *run = player->tool_run;
    const player_options_t *options = &player->options;
    for (size_t i = 0; i < run->script.count; i++) {
        uint64_t *frame = &run->script.items[i].frame;
        *frame += *frame < GAME_FRAME_LIMIT ? player->handed_over_at : 0;
    }
    run->wav = options->wav ? wav_file_open(options->wav, problem) : NULL;
    run->has_begun = run->wav || !options->wav;
    run->gif = options->gif && run->has_begun ? gif_file_open(options->gif) : NULL;
    return run->has_begun;
}

static bool scripted_controls(const player_t *player, controls_t *controls)
{
    if (player->options.input) {
        *controls =
            script_controls(&player->tool_run->script, session_game(player->session)->frame);
    }
    return player->options.input;
}

static bool script_goes_on(const player_t *player)
{
    const script_t *script = &player->tool_run->script;
    return script->count &&
           script->items[script->count - 1].frame >= game_next_frame(session_game(player->session));
}

static bool next_scripted_restart(const player_t *player, uint64_t *frame)
{
    *frame = game_next_frame(session_game(player->session));
    return script_find_restart(&player->tool_run->script, frame) && *frame < GAME_FRAME_LIMIT;
}

static void stop_unless(player_t *player, bool ok, const problem_t *problem)
{
    if (!ok) {
        player_fail(player, problem);
        player_stop(player);
    }
}

/* Copying just before a frame covers loads and rewinds as well as the frame before. */
static void before_frame(player_t *player)
{
    problem_t problem;
    tracing_before_frame(player);
    if (player->options.self_check && !player->failure.status) {
        game_t *game = session_game(player->session);
        stop_unless(player, self_check_copy(&player->tool_run->self_check, game, &problem),
                    &problem);
    }
}

static void draw_for_gif(player_t *player)
{
    game_t *game = session_game(player->session);
    gif_file_show(player->tool_run->gif, game->console->draw(game->state, screenshot_size(player)));
}

static void after_frame(player_t *player, bytes_t input)
{
    struct tool_run *run = player->tool_run;
    game_t *game = session_game(player->session);
    problem_t problem;
    if (player->options.self_check && !player->failure.status) {
        stop_unless(player, self_check_follow(&run->self_check, game, input, &problem), &problem);
    }
    if (game->outcome.phase == GAME_TRAPPED) {
        return;
    }
    checks_try(&run->checking.checks, game, session_position(player->session));
    if (run->wav) {
        wav_file_add(run->wav, game->sound);
    }
    range_option_t range = player->options.gif_frames;
    uint64_t frame = game->frame - 1;
    if (run->gif && (!range.given || (frame >= range.first && frame <= range.last))) {
        bool is_needed = gif_file_add_frame(run->gif) || (range.given && frame == range.last);
        run->undrawn_frames = is_needed ? 0 : game->frame;
        if (is_needed) {
            draw_for_gif(player);
        }
    }
}

/* Those of each different guest in turn. */
static bool write_counts(const cart_t *cart, const char *path, problem_t *problem)
{
    buffer_t counts = {0};
    for (size_t i = 0; i < cart->guest_count; i++) {
        const guest_code_t *code = cart->guests[i].code;
        if (cart_first_with_code(cart, code) == i) {
            buffer_add(&counts, code->counters, code->counter_count * sizeof(uint64_t));
        }
    }
    bool ok = os_write_file(path, buffer_bytes(&counts), 0, problem);
    buffer_free(&counts);
    return ok;
}

static void write_results(player_t *player)
{
    const player_options_t *options = &player->options;
    problem_t problem;
    before_frame(player); /* the self-check of the last state */
    checking_conclude(&player->tool_run->checking, player);
    if (options->counts) {
        stop_unless(player, write_counts(player->cart, options->counts, &problem), &problem);
    }
    if (options->screenshot) {
        stop_unless(player, screenshot_write(player, options->screenshot, &problem), &problem);
    }
    if (options->save_state) {
        stop_unless(player, session_save_state(player->session, options->save_state, &problem),
                    &problem);
    }
}

static void finish(player_t *player)
{
    struct tool_run *run = player->tool_run;
    problem_t problem;
    if (run->has_begun) {
        write_results(player);
    }
    if (run->wav) {
        stop_unless(player, wav_file_close(run->wav, &problem), &problem);
    }
    if (run->undrawn_frames && run->undrawn_frames == session_game(player->session)->frame) {
        draw_for_gif(player);
    }
    if (run->gif) {
        stop_unless(player, gif_file_close(run->gif, &problem), &problem);
    }
    stop_unless(player, tracing_end(&run->tracing, &problem), &problem);
    if (player->options.report) {
        stop_unless(player,
                    test_report_write(player, &run->checking, player->options.report, &problem),
                    &problem);
    }
    checking_free(&run->checking);
    self_check_free(&run->self_check);
    free(run->script.items);
    buffer_free(&run->saved_game);
    free(run);
    player->tool_run = NULL;
}

const player_tools_t player_tools = {
    .save_state = session_save_state,
    .load_state = session_load_state,
    .screenshot = screenshot_write,
    .scripted_controls = scripted_controls,
    .script_goes_on = script_goes_on,
    .next_scripted_restart = next_scripted_restart,
    .prepare = prepare,
    .begin = begin,
    .before_frame = before_frame,
    .after_frame = after_frame,
    .finish = finish,
};
