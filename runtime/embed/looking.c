/* What a game shows and holds, apart from observations. */
#include "base/text.h"
#include "embed/instance.h"
#include "timeline/game_data.h"

typedef struct {
    const char *expression;
    cartc_value_t *value;
} question_t;

static bool draw(cartc_game_t *game, void *canvas)
{
    const game_t *playing = session_game(game->session);
    if (!playing->console->draw) {
        return FAIL(&game->problem, STATUS_BAD_INPUT, "a table game has no screen");
    }
    *(canvas_t *)canvas = *playing->console->draw(playing->state, playing->config.picture_size);
    return true;
}

const uint32_t *cartc_game_picture(cartc_game_t *game, uint32_t *width, uint32_t *height)
{
    canvas_t canvas = {0};
    embed_call(game, draw, &canvas);
    *width = canvas.width;
    *height = canvas.height;
    return canvas.pixels;
}

const int16_t *cartc_game_sound(cartc_game_t *game)
{
    const sound_frame_t *sound = game->is_broken ? NULL : session_game(game->session)->sound;
    return sound ? sound->samples[0] : NULL;
}

const char *cartc_game_take_log(cartc_game_t *game)
{
    buffer_t taken = game->log;
    game->log = game->answer;
    game->answer = taken;
    buffer_truncate(&game->log, 0);
    return buffer_text(&game->answer);
}

static bool describe(cartc_game_t *game, void *unused)
{
    (void)unused;
    json_t *data = game_data_new(session_game(game->session));
    json_add_to_buffer(&game->answer, data, JSON_COMPACT);
    json_decref(data);
    return true;
}

const char *cartc_game_data(cartc_game_t *game)
{
    return embed_ask(game, describe, NULL);
}

static bool copy_saved_game(cartc_game_t *game, void *unused)
{
    (void)unused;
    buffer_add_bytes(&game->answer, buffer_bytes(&session_game(game->session)->saved_game));
    return true;
}

const void *cartc_game_saved_game(cartc_game_t *game, size_t *size)
{
    return embed_ask(game, copy_saved_game, size);
}

static void free_expression(expression_t *expression)
{
    condition_free(&expression->condition);
    free(expression->text);
    free(expression);
}

void embed_keep_expressions(cartc_game_t *game, size_t most)
{
    if (game->expressions.count > most) {
        while (game->expressions.count) {
            free_expression(game->expressions.items[--game->expressions.count]);
        }
        free(game->expressions.items);
        game->expressions.items = NULL;
    }
}

condition_t *embed_expression(cartc_game_t *game, const char *text)
{
    for (size_t i = 0; i < game->expressions.count; i++) {
        if (!strcmp(game->expressions.items[i]->text, text)) {
            return &game->expressions.items[i]->condition;
        }
    }
    expression_t *expression = alloc_zeroed(1, sizeof *expression);
    expression->text = alloc_string(text);
    bytes_t rest = bytes_of_text(expression->text);
    if (!condition_parse(&expression->condition, &rest, &game->problem) ||
        !condition_bind(&expression->condition, embedded_cart, &game->problem)) {
        problem_add_context(&game->problem, "%.200s", text);
        free_expression(expression);
        return NULL;
    }
    ARRAY_PUSH(&game->expressions, expression);
    return &expression->condition;
}

static bool read_value(cartc_game_t *game, void *argument)
{
    const question_t *question = argument;
    embed_keep_expressions(game, EMBED_MOST_EXPRESSIONS);
    condition_t *condition = embed_expression(game, question->expression);
    if (!condition) {
        return false;
    }
    const reading_t *reading = condition_evaluate(condition, session_game(game->session));
    cartc_value_t *value = question->value;
    if (reading->kind == READING_INTEGER) {
        *value =
            (cartc_value_t){CARTC_INTEGER, (int64_t)reading->integer, (double)reading->integer, ""};
    } else if (reading->kind == READING_FLOAT) {
        *value = (cartc_value_t){CARTC_FLOAT, 0, reading->real, ""};
    } else if (reading->kind == READING_TEXT) {
        buffer_truncate(&game->answer, 0);
        text_add_utf8(&game->answer, buffer_bytes(&reading->text));
        *value = (cartc_value_t){CARTC_TEXT, 0, 0, buffer_text(&game->answer)};
    }
    return true;
}

cartc_result_t cartc_game_value(cartc_game_t *game, const char *expression, cartc_value_t *value)
{
    *value = (cartc_value_t){CARTC_MISSING, 0, 0, ""};
    return embed_call(game, read_value, &(question_t){expression, value});
}
