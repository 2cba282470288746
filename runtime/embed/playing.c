/* Input, steps and moves. */
#include <math.h>

#include "consoles/commands.h"
#include "embed/instance.h"
#include "timeline/tokens.h"

#define IS_SAME(public, own) ((int)(public) == (int)(own))
_Static_assert(IS_SAME(CARTC_PAD_A, PAD_A) && IS_SAME(CARTC_PAD_B, PAD_B) &&
                   IS_SAME(CARTC_PAD_START, PAD_START) && IS_SAME(CARTC_PAD_SELECT, PAD_SELECT) &&
                   IS_SAME(CARTC_PAD_UP, PAD_UP) && IS_SAME(CARTC_PAD_DOWN, PAD_DOWN) &&
                   IS_SAME(CARTC_PAD_LEFT, PAD_LEFT) && IS_SAME(CARTC_PAD_RIGHT, PAD_RIGHT) &&
                   IS_SAME(CARTC_MOUSE_LEFT, MOUSE_LEFT) &&
                   IS_SAME(CARTC_MOUSE_RIGHT, MOUSE_RIGHT) &&
                   IS_SAME(CARTC_MOUSE_MIDDLE, MOUSE_MIDDLE) &&
                   IS_SAME(CARTC_SHIFT, MODIFIER_SHIFT) && IS_SAME(CARTC_CTRL, MODIFIER_CTRL) &&
                   IS_SAME(CARTC_ALT, MODIFIER_ALT) &&
                   IS_SAME(CARTC_SOUND_PAIRS, SOUND_SAMPLES_PER_FRAME),
               "the header's numbers are passed on as they are");

typedef struct {
    const char *words;
    cartc_input_t *input;
} parsing_t;

typedef struct {
    cartc_move_t *move;
    size_t batch_size;
} turn_t;

static bool pack_command(cartc_game_t *game, const char *command, buffer_t *packed)
{
    const game_t *playing = session_game(game->session);
    if (!playing->console->commands) {
        return FAIL(&game->problem, STATUS_BAD_INPUT, "only a table game takes commands");
    }
    return playing->console->commands->pack_typed(playing->state, bytes_of_text(command), packed,
                                                  &game->problem);
}

static bool check_command(cartc_game_t *game, const char *command)
{
    buffer_t packed = {0};
    bool ok = pack_command(game, command, &packed);
    buffer_free(&packed);
    return ok;
}

static bool parse_input(cartc_game_t *game, void *argument)
{
    const parsing_t *parsing = argument;
    bool is_command = embedded_cart->console->commands && *parsing->words;
    controls_t held = {0};
    bool ok = is_command ? check_command(game, parsing->words)
                         : tokens_parse(bytes_of_text(parsing->words), &held, &game->problem);
    if (ok) {
        *parsing->input = (cartc_input_t){.mouse_x = held.mouse_x,
                                          .mouse_y = held.mouse_y,
                                          .has_mouse = held.has_mouse,
                                          .mouse_buttons = held.mouse_buttons,
                                          .key = held.key,
                                          .modifiers = held.modifiers,
                                          .restart = held.restart,
                                          .command = is_command ? parsing->words : NULL};
        memcpy(parsing->input->pads, held.pads, sizeof held.pads);
    }
    return ok;
}

cartc_result_t cartc_game_parse_input(cartc_game_t *game, const char *words, cartc_input_t *input)
{
    return embed_call(game, parse_input, &(parsing_t){words, input});
}

/* Unless it `is_new`, only what can be held counts. */
static bool run_frame(cartc_game_t *game, const cartc_input_t *input, bool is_new)
{
    input = input ? input : &(const cartc_input_t){0};
    controls_t held = {.has_mouse = input->has_mouse,
                       .mouse_x = input->mouse_x,
                       .mouse_y = input->mouse_y,
                       .mouse_buttons = input->mouse_buttons,
                       .modifiers = input->modifiers,
                       .key = is_new ? input->key : 0,
                       .restart = is_new && input->restart};
    memcpy(held.pads, input->pads, sizeof held.pads);
    bool is_command = is_new && input->command && !input->restart;
    buffer_t packed = {0};
    bool ok = !is_command || pack_command(game, input->command, &packed);
    if (ok && (is_command ? session_step_packed(game->session, buffer_bytes(&packed))
                          : session_step(game->session, &held))) {
        embed_listen(game);
    }
    buffer_free(&packed);
    return ok;
}

static bool step(cartc_game_t *game, void *input)
{
    return run_frame(game, input, true);
}

cartc_result_t cartc_game_step(cartc_game_t *game, const cartc_input_t *input)
{
    return embed_call(game, step, (void *)input);
}

static double read_score(cartc_game_t *game, condition_t *score)
{
    const reading_t *reading =
        score ? condition_evaluate(score, session_game(game->session)) : NULL;
    return reading && reading->kind == READING_INTEGER ? (double)reading->integer
           : reading && reading->kind == READING_FLOAT ? reading->real
                                                       : NAN;
}

static bool make_move(cartc_game_t *game, void *argument)
{
    const turn_t *turn = argument;
    cartc_move_t *move = turn->move;
    embed_keep_expressions(game, EMBED_MOST_EXPRESSIONS);
    condition_t *score = NULL;
    condition_t *until = NULL;
    const char *late_command = move->late_frames && move->input ? move->input->command : NULL;
    if ((late_command && !check_command(game, late_command)) ||
        (move->score && !(score = embed_expression(game, move->score))) ||
        (move->until && !(until = embed_expression(game, move->until))) ||
        (move->observation.bytes &&
         !embed_observe(game, &(cartc_observation_t){.view = move->observation.view}, 1))) {
        return false;
    }
    double before = read_score(game, score);
    for (uint32_t frame = 0; frame < move->frames && !move->is_done; frame++) {
        if (!run_frame(game, frame < move->late_frames ? move->earlier_input : move->input,
                       !frame || frame == move->late_frames)) {
            return false;
        }
        game_t *playing = session_game(game->session);
        move->is_done = !game_is_running(playing) || (until && condition_holds(until, playing));
    }
    move->is_done |= !game_is_running(session_game(game->session));
    double gain = read_score(game, score) - before;
    move->gain = isfinite(gain) ? gain : 0;
    return !move->observation.bytes || embed_observe(game, &move->observation, turn->batch_size);
}

size_t cartc_game_play(cartc_move_t *moves, size_t count)
{
    size_t stopped = 0;
    for (cartc_move_t *move = moves; move < moves + count; move++) {
        move->gain = 0;
        move->is_done = false;
        move->result = embed_call(move->game, make_move, &(turn_t){move, count});
        stopped += move->is_done || move->result != CARTC_RUNNING;
    }
    return stopped;
}
