/* The front end for a console with commands: a person types them, and reads the board. */
#include "base/os_streams.h"
#include "base/text.h"
#include "consoles/commands.h"
#include "player/line_reader.h"
#include "player/player.h"

typedef struct {
    player_t *player;
    const console_t *console;
    buffer_t output; /* not yet written */
    buffer_t board;  /* as last printed */
    bytes_t unread;  /* the rest of the line reader's latest line */
    bool has_quit;
} prompt_t;

static const char own_help[] = "  look                      Show the board again.\n"
                               "  help [command]            Show this list, or a part of it.\n"
                               "  quit                      Leave the game.\n";

static const char restart_help[] = "  restart                   Start the game again.\n";

static void *game_state(const prompt_t *prompt)
{
    return session_game(prompt->player->session)->state;
}

static void print_lines(prompt_t *prompt, bytes_t text)
{
    for (bytes_t line; text_take_line(&text, &line);) {
        text_add_escaped(&prompt->output, line);
        buffer_add_byte(&prompt->output, '\n');
    }
}

static void print_board_if_changed(prompt_t *prompt)
{
    buffer_t board = {0};
    prompt->console->draw_as_text(game_state(prompt), 0, &board);
    if (!bytes_equal(buffer_bytes(&board), buffer_bytes(&prompt->board))) {
        buffer_add_byte(&prompt->output, '\n');
        print_lines(prompt, buffer_bytes(&board));
        buffer_add_byte(&prompt->output, '\n');
    }
    buffer_free(&prompt->board);
    prompt->board = board;
}

/* What was said comes last, where it cannot scroll away. */
static void print_frame(prompt_t *prompt)
{
    print_board_if_changed(prompt);
    print_lines(prompt, prompt->console->commands->said(game_state(prompt)));
}

/* A cart's command is found in any letter case, as when it is typed. */
static bool is_carts_command(const prompt_t *prompt, bytes_t name)
{
    buffer_t input = {0};
    problem_t ignored;
    bool is_known =
        prompt->console->commands->pack_typed(game_state(prompt), name, &input, &ignored);
    buffer_free(&input);
    return is_known;
}

static bool can_restart(const prompt_t *prompt)
{
    return !session_can_step(prompt->player->session) ||
           !is_carts_command(prompt, bytes_of_text("restart"));
}

static void restart(prompt_t *prompt)
{
    buffer_truncate(&prompt->board, 0);
    if (session_restart(prompt->player->session)) {
        print_frame(prompt);
    }
}

static void print_help(prompt_t *prompt, bytes_t command)
{
    const struct console_commands *commands = prompt->console->commands;
    if (!commands->declares(game_state(prompt), command)) {
        command.size = 0;
    }
    buffer_t help = {0};
    commands->help(game_state(prompt), command, &help);
    buffer_add_text(&help, command.size || !can_restart(prompt) ? "" : restart_help);
    buffer_add_text(&help, command.size ? "" : own_help);
    print_lines(prompt, buffer_bytes(&help));
    buffer_free(&help);
}

/* False if the line is for the cart, whose commands may take these names. */
static bool obey_own_command(prompt_t *prompt, bytes_t line)
{
    bytes_t name;
    text_take_word(&line, &name);
    if (text_is_word(name, "restart") && can_restart(prompt)) {
        restart(prompt);
        return true;
    }
    if (session_can_step(prompt->player->session) &&
        prompt->console->commands->declares(game_state(prompt), name)) {
        return false;
    }
    if (text_is_word(name, "help") || text_is_word(name, "?")) {
        print_help(prompt, text_trimmed(line));
    } else if (text_is_word(name, "look")) {
        buffer_truncate(&prompt->board, 0);
        print_board_if_changed(prompt);
    } else if (text_is_word(name, "quit") || text_is_word(name, "exit")) {
        prompt->has_quit = true;
    } else {
        return false;
    }
    return true;
}

static void obey(prompt_t *prompt, bytes_t line)
{
    if (!line.size || line.data[0] == '#' || obey_own_command(prompt, line) ||
        !session_can_step(prompt->player->session)) {
        return;
    }
    buffer_t input = {0};
    problem_t problem;
    if (!prompt->console->commands->pack_typed(game_state(prompt), line, &input, &problem)) {
        print_lines(prompt, bytes_of_text(problem.text));
    } else if (session_step_packed(prompt->player->session, buffer_bytes(&input))) {
        print_frame(prompt);
    }
    buffer_free(&input);
}

static bool goes_on(const prompt_t *prompt)
{
    const player_t *player = prompt->player;
    bool stays = player->options.stay && !session_playback(player->session);
    return !prompt->has_quit && (stays || session_can_step(player->session)) &&
           !player_is_done(player);
}

static bool flush(prompt_t *prompt, problem_t *problem)
{
    os_stream_result_t result = os_write_output(buffer_bytes(&prompt->output), problem);
    buffer_truncate(&prompt->output, 0);
    prompt->has_quit |= result == OS_STREAM_ENDED;
    return result != OS_STREAM_FAILED;
}

/* A bare CR ends a line too. The reader leaves it, because in a request it is white space. */
static line_result_t next_line(prompt_t *prompt, line_reader_t *reader, bytes_t *line,
                               problem_t *problem)
{
    bytes_t text = prompt->unread;
    line_result_t result = text.size ? LINE_READ : line_reader_next(reader, &text, problem);
    if (result == LINE_READ && text_take_line(&text, line)) {
        *line = text_trimmed(*line);
        prompt->unread = text;
    }
    return result;
}

static void offer_restart(prompt_t *prompt)
{
    const game_t *game = session_game(prompt->player->session);
    buffer_add_text(&prompt->output, "The game ");
    if (game_has_failed(game)) {
        game_describe_trap(game, &prompt->output);
    } else {
        buffer_add_text(&prompt->output, "is over");
    }
    buffer_add_text(&prompt->output, ". Type 'restart' or 'quit'.\n");
}

static bool take_turn(prompt_t *prompt, line_reader_t *reader, problem_t *problem)
{
    if (!session_can_step(prompt->player->session)) {
        offer_restart(prompt);
    }
    buffer_add_text(&prompt->output, "> ");
    if (!flush(prompt, problem)) {
        return false;
    }
    bytes_t line = {0};
    line_result_t result = prompt->has_quit ? LINE_NONE : next_line(prompt, reader, &line, problem);
    /* Where no terminal echoes the line, this keeps the transcript readable. */
    if (result != LINE_READ || !os_is_terminal(stdin)) {
        text_add_escaped(&prompt->output, result == LINE_READ ? line : (bytes_t){0});
        buffer_add_byte(&prompt->output, '\n');
    }
    if (result == LINE_READ) {
        obey(prompt, line);
    } else if (result == LINE_TOO_LONG) {
        print_lines(prompt, bytes_of_text(problem->text));
    } else {
        prompt->has_quit = true;
    }
    return result != LINE_FAILED && result != LINE_WRONG_ENCODING;
}

static bool converse(prompt_t *prompt, problem_t *problem)
{
    if (goes_on(prompt)) {
        buffer_add_text(&prompt->output, "Type 'help' for the commands.\n");
    }
    line_reader_t reader = {0};
    bool ok = true;
    while (ok && goes_on(prompt)) {
        ok = take_turn(prompt, &reader, problem);
    }
    line_reader_free(&reader);
    return ok;
}

static bool play_back(prompt_t *prompt, problem_t *problem)
{
    bool ok = flush(prompt, problem);
    while (ok && goes_on(prompt)) {
        if (player_step(prompt->player, NULL)) {
            print_frame(prompt);
        }
        ok = flush(prompt, problem);
    }
    return ok;
}

static status_t play(player_t *player, void *context)
{
    (void)context;
    prompt_t prompt = {.player = player, .console = player->cart->console};
    problem_t problem;
    print_frame(&prompt);
    bool ok = session_playback(player->session) ? play_back(&prompt, &problem)
                                                : converse(&prompt, &problem);
    ok = ok && flush(&prompt, &problem);
    buffer_free(&prompt.output);
    buffer_free(&prompt.board);
    return ok ? STATUS_OK : problem_report(&problem);
}

status_t prompt_play(player_t *player)
{
    return player_run(player, &(player_job_t){.play = play, .setting = PLAYER_AT_TERMINAL});
}
