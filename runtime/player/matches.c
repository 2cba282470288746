/* The front end that tournaments drive: a batch of fresh matches in one process. */
#include <inttypes.h>

#include "base/json.h"
#include "base/os_files.h"
#include "base/os_streams.h"
#include "base/text.h"
#include "player/player.h"
#include "timeline/format/batch.h"

enum { BATCH_FILE_LIMIT = 64 << 20 };

typedef struct {
    buffer_t text;
    const uint64_t *turn; /* from 1; 0 for the handshake */
} seat_log_t;

typedef struct {
    player_t *player;
    parameter_list_t parameters[BATCH_SEAT_LIMIT];
    batch_t batch;
    char *const *log_paths; /* one for each seat; NULL to drop the logs */
    seat_log_t logs[SEAT_LIMIT];
    uint64_t turn;
    cart_guest_t guests[SEAT_LIMIT];
    seat_result_t results[SEAT_LIMIT];
    buffer_t moves[SEAT_LIMIT];
    buffer_t output;
} run_t;

static bool read_batch(run_t *run, problem_t *problem)
{
    const strings_t *operands = &run->player->options.operands;
    if (!operands->count) {
        return FAIL(problem, STATUS_BAD_INPUT, "--matches is for `cartc tournament` to give");
    }
    buffer_t file = {0};
    bool ok = os_read_file(operands->items[0], BATCH_FILE_LIMIT, &file, problem);
    if (ok) {
        archive_t archive = archive_loading_from(buffer_bytes(&file));
        batch_sync(&run->batch, run->player->cart->guest_count, &archive);
        for (size_t i = 0; i < run->batch.list_count; i++) {
            parameter_list_sync(&run->parameters[i], &archive);
        }
        archive_require(&archive,
                        operands->count == 1 || operands->count == 1 + run->batch.seat_count,
                        "the logs do not match the seats");
        ok = archive_finish(&archive, problem);
    }
    run->log_paths = operands->count > 1 ? operands->items + 1 : NULL;
    buffer_free(&file);
    return ok;
}

static void keep_line(void *context, log_level_t level, bytes_t text)
{
    seat_log_t *log = context;
    if (log) {
        char *prefix =
            *log->turn ? alloc_format("%s: turn %" PRIu64 ": ", log_level_name(level), *log->turn)
                       : alloc_format("%s: handshake: ", log_level_name(level));
        text_add_log_lines(&log->text, prefix, text);
        free(prefix);
    }
}

/* Takes the film, and the moves. */
static void add_film(run_t *run, json_t *film, archive_t *archive)
{
    json_t *moves = json_array();
    for (size_t seat = 0; seat < run->batch.seat_count; seat++) {
        json_array_append_new(moves, json_string(buffer_text(&run->moves[seat])));
        buffer_free(&run->moves[seat]);
    }
    json_object_set_new(film, "moves", moves);
    buffer_t text = {0};
    json_add_to_buffer(&text, film, JSON_COMPACT);
    archive_buffer(archive, &text, UINT32_MAX);
    buffer_free(&text);
    json_decref(film);
}

static void play_to_end(run_t *run, game_t *game)
{
    const struct console_seats *seats = game->console->seats;
    size_t seat_count = run->batch.seat_count;
    for (size_t seat = 0; seat < seat_count; seat++) {
        run->logs[seat].turn = &run->turn;
        seats->redirect_log(game->state, seat,
                            (log_sink_t){keep_line, run->log_paths ? &run->logs[seat] : NULL});
    }
    run->turn = 0;
    game_boot(game, NULL);
    json_t *film = run->batch.is_filmed ? json_object() : NULL;
    if (film) {
        seats->describe_start(game->state, film);
    }
    while (game_is_running(game) && game->frame < run->batch.frames &&
           !player_should_stop(run->player)) {
        run->turn++;
        game_step(game, (bytes_t){0}, NULL);
        for (size_t seat = 0; film && seat < seat_count; seat++) {
            char move = seats->latest_move(game->state, seat);
            buffer_add(&run->moves[seat], &move, move != 0);
        }
    }
    for (size_t seat = 0; seat < seat_count; seat++) {
        seats->result(game->state, seat, &run->results[seat]);
    }
    uint64_t frames_played = game->frame;
    archive_t archive = archive_saving_to(&run->output);
    batch_sync_outcome(&frames_played, run->results, seat_count, &archive);
    if (film) {
        add_film(run, film, &archive);
    }
}

static bool play_match(run_t *run, size_t index, problem_t *problem)
{
    cart_t cart = *run->player->cart;
    cart.guest_count = run->batch.seat_count;
    for (size_t seat = 0; seat < cart.guest_count; seat++) {
        run->guests[seat] = cart.guests[run->batch.guests[index * cart.guest_count + seat]];
    }
    cart.guests = run->guests;
    game_start_t start = {.seed = run->batch.seeds[index],
                          .behaviour = (behaviour_t)run->batch.behaviour,
                          .parameters = run->parameters[run->batch.lists[index]]};
    game_t *game = game_new(&(game_config_t){.cart = &cart}, &start, problem);
    if (!game) {
        return false;
    }
    play_to_end(run, game);
    game_free(game);
    return !player_should_stop(run->player) || FAIL(problem, STATUS_SYSTEM, "interrupted");
}

static status_t play(player_t *player, void *context)
{
    (void)context;
    run_t *run = alloc_zeroed(1, sizeof *run);
    run->player = player;
    problem_t problem;
    bool ok = read_batch(run, &problem);
    for (size_t i = 0; ok && i < run->batch.match_count; i++) {
        ok = play_match(run, i, &problem);
    }
    for (size_t seat = 0; run->log_paths && seat < run->batch.seat_count; seat++) {
        ok = ok &&
             os_write_file(run->log_paths[seat], buffer_bytes(&run->logs[seat].text), 0, &problem);
        buffer_free(&run->logs[seat].text);
    }
    ok = ok && os_write_output(buffer_bytes(&run->output), &problem) != OS_STREAM_FAILED;
    for (size_t i = 0; i < run->batch.list_count; i++) {
        parameter_list_free(&run->parameters[i]);
    }
    buffer_free(&run->output);
    free(run);
    return ok ? STATUS_OK : problem_report(&problem);
}

status_t matches_play(player_t *player)
{
    os_reserve_output();
    return player_run(player,
                      &(player_job_t){.play = play, .owns_output = true, .opens_sessions = true});
}
