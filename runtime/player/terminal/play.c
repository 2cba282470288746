/* --terminal: play on a character screen, with keys and the mouse. */
#include "player/player.h"
#include "player/terminal/painter.h"
#include "player/terminal/restart_key.h"
#include "player/terminal/typing.h"

/* The alternate screen, no cursor, no wrapping, all mouse motion in decimal, and the keypad. */
#define ENTER "\033[?1049h\033[?25l\033[?7l\033[?1003h\033[?1006h\033="
#define LEAVE "\033>\033[?1006l\033[?1003l\033[0m\033[?7h\033[?25h\033[?1049l"

#define FRAME_NS (NS_PER_SECOND / FRAMES_PER_SECOND)

typedef struct {
    typing_t typing;
    painter_t painter;
    uint64_t painted_hash;
    int64_t next_frame_ns;
    buffer_t bytes;
} terminal_t;

static bool show(terminal_t *terminal, const game_t *game)
{
    if (os_terminal_needs_repainting()) {
        painter_forget(&terminal->painter);
    }
    if (terminal->painter.shown && terminal->painted_hash == game->output_hash) {
        return true;
    }
    terminal->painted_hash = game->output_hash;
    const console_cells_t *cells = game->console->cells;
    buffer_truncate(&terminal->bytes, 0);
    painter_paint(&terminal->painter, cells->screen(game->state), cells->code_points,
                  os_terminal_size(), &terminal->bytes);
    return os_terminal_write(buffer_bytes(&terminal->bytes));
}

/* Time lost to a slow frame or a suspension is not made up. */
static bool listen_until_next_frame(terminal_t *terminal)
{
    int64_t now = os_now_ns();
    int64_t due = terminal->next_frame_ns + FRAME_NS;
    terminal->next_frame_ns = due > now ? due : now;
    do {
        buffer_truncate(&terminal->bytes, 0);
        if (!os_terminal_read(&terminal->bytes, terminal->next_frame_ns - now)) {
            return false;
        }
        typing_add(&terminal->typing, buffer_bytes(&terminal->bytes));
        now = os_now_ns();
    } while (now < terminal->next_frame_ns);
    return true;
}

static status_t play(player_t *player, void *context)
{
    (void)context;
    terminal_t terminal = {0};
    uint8_t restart_key = restart_key_load(player->folder);
    while (show(&terminal, session_game(player->session)) && listen_until_next_frame(&terminal) &&
           !player_is_done(player) && player_can_step(player)) {
        controls_t controls = typing_next_frame(&terminal.typing);
        controls.restart |= restart_key && controls.key == restart_key && !controls.modifiers;
        player_step(player, &controls);
    }
    typing_free(&terminal.typing);
    painter_forget(&terminal.painter);
    buffer_free(&terminal.bytes);
    return STATUS_OK;
}

status_t terminal_play(player_t *player)
{
    problem_t problem;
    if (!os_terminal_take(ENTER, LEAVE, &problem)) {
        problem_add_context(&problem, "--terminal");
        return problem_report(&problem);
    }
    status_t status =
        player_run(player, &(player_job_t){.play = play, .setting = PLAYER_AT_TERMINAL});
    os_terminal_release();
    return status;
}
