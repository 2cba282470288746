/* A game's life, and the way into it. */
#include "embed/instance.h"

#include <stdio.h>

#include "base/text.h"
#include "consoles/commands.h"
#include "machine/visit.h"

enum { USUAL_PICTURE_SIZE = 512, LEAST_PICTURE_SIZE = 16, MOST_PICTURE_SIZE = 8192 };

typedef struct {
    cartc_game_t *game;
    embed_task_t *task;
    void *argument;
    bool has_succeeded;
} call_t;

uint32_t cartc_game_version(void)
{
    return CARTC_GAME_VERSION;
}

void cartc_game_info(cartc_info_t *info)
{
    const console_t *console = embedded_cart->console;
    *info = (cartc_info_t){.title = embedded_cart->title,
                           .console = console->name,
                           .pad_count = console->pad_count,
                           .pad_buttons = console->pad_buttons,
                           .saved_game_limit = (uint32_t)console->save_limit,
                           .has_screen = console->draw,
                           .has_sound = console->mix,
                           .has_mouse = console->reads_mouse,
                           .has_keys = console->reads_keys,
                           .has_commands = console->commands};
}

cartc_result_t cartc_game_status(const cartc_game_t *game)
{
    if (game->is_broken || !game->session) {
        return CARTC_BROKEN;
    }
    const game_t *playing = session_game(game->session);
    return game_is_running(playing)   ? CARTC_RUNNING
           : game_has_failed(playing) ? CARTC_TRAPPED
                                      : CARTC_ENDED;
}

const char *cartc_game_message(const cartc_game_t *game)
{
    return game->problem.text;
}

static void run_task(void *context)
{
    call_t *call = context;
    cartc_game_t *game = call->game;
    call->has_succeeded = call->task(game, call->argument);
    if (call->has_succeeded && cartc_game_status(game) == CARTC_TRAPPED) {
        buffer_t text = {0};
        game_describe_trap(session_game(game->session), &text);
        problem_set(&game->problem, STATUS_TRAPPED, "the game %s", buffer_text(&text));
        buffer_free(&text);
    } else if (call->has_succeeded) {
        game->problem.text[0] = '\0';
    }
}

cartc_result_t embed_call(cartc_game_t *game, embed_task_t *task, void *argument)
{
    if (game->is_broken) {
        return CARTC_BROKEN;
    }
    call_t call = {game, task, argument, false};
    buffer_t *outer_log = log_divert(&game->log);
    if (!visit(run_task, &call, &game->problem)) {
        game->is_broken = game->problem.status == STATUS_SYSTEM;
        log_set_muted(false);
    }
    log_divert(outer_log);
    return game->is_broken      ? CARTC_BROKEN
           : call.has_succeeded ? cartc_game_status(game)
                                : CARTC_REFUSED;
}

const void *embed_ask(cartc_game_t *game, embed_task_t *task, size_t *size)
{
    buffer_truncate(&game->answer, 0);
    bool has_failed = embed_has_failed(embed_call(game, task, NULL));
    if (size) {
        *size = has_failed ? 0 : game->answer.size;
    }
    return has_failed ? NULL : buffer_text(&game->answer);
}

void embed_listen(cartc_game_t *game)
{
    const game_t *playing = session_game(game->session);
    if (playing->console->commands && playing->outcome.phase != GAME_TRAPPED) {
        bytes_t said = playing->console->commands->said(playing->state);
        for (bytes_t line; text_take_line(&said, &line);) {
            log_guest(LOG_LOG, line);
        }
    }
}

static bool add_options(cartc_game_t *game, const char *const *words)
{
    const console_t *console = embedded_cart->console;
    for (; words && *words; words += 2) {
        const console_option_t *option = console->options;
        while (option && option->name && strcmp(option->name, words[0]) != 0) {
            option++;
        }
        if (!option || !option->name) {
            return FAIL(&game->problem, STATUS_BAD_INPUT, "the %s console has no option '%s'",
                        console->name, words[0]);
        }
        if (!words[1]) {
            return FAIL(&game->problem, STATUS_BAD_INPUT, "%s needs a value", words[0]);
        }
        if (!parameter_list_add_option(&game->config.start.parameters, option, words[1],
                                       &game->problem)) {
            return false;
        }
    }
    return true;
}

static bool boot(cartc_game_t *game, void *argument)
{
    const cartc_config_t *config = argument;
    uint32_t picture_size = config->picture_size ? config->picture_size : USUAL_PICTURE_SIZE;
    if (picture_size < LEAST_PICTURE_SIZE || picture_size > MOST_PICTURE_SIZE) {
        return FAIL(&game->problem, STATUS_BAD_INPUT, "the picture's size must be from %d to %d",
                    LEAST_PICTURE_SIZE, MOST_PICTURE_SIZE);
    }
    game->config = (session_config_t){
        .game = {.cart = embedded_cart,
                 .picture_size = picture_size,
                 .will_mix = config->mixes_sound,
                 .tracks_writes = config->tracks_writes},
        .start = {.seed = config->seed,
                  .behaviour = BEHAVIOUR_LATEST,
                  .saved_game = bytes_copy((bytes_t){config->saved_game, config->saved_game_size})},
        .keeps_past = config->records,
    };
    if (guest_check_processor(&game->problem) && add_options(game, config->options) &&
        (game->session = session_open(&game->config, &game->problem))) {
        embed_listen(game);
    }
    return game->session;
}

static bool copy(cartc_game_t *game, void *original)
{
    const cartc_game_t *from = original;
    game_start_t start = game_start_copy(&from->config.start);
    game->config = from->config;
    game->config.start = start;
    game->session = session_clone(from->session, &game->config, &game->problem);
    return game->session;
}

static cartc_game_t *new_game(embed_task_t *begin, void *argument, char *error, size_t error_size)
{
    cartc_game_t *game = calloc(1, sizeof *game);
    if (!game) {
        snprintf(error, error_size, "the system has too little memory");
        return NULL;
    }
    visits_begin();
    if (embed_has_failed(embed_call(game, begin, argument))) {
        snprintf(error, error_size, "%s", game->problem.text);
        cartc_game_destroy(game);
        return NULL;
    }
    return game;
}

cartc_game_t *cartc_game_create(const cartc_config_t *config, char *error, size_t error_size)
{
    cartc_config_t wanted = config ? *config : (cartc_config_t){0};
    return new_game(boot, &wanted, error, error ? error_size : 0);
}

cartc_game_t *cartc_game_clone(cartc_game_t *game)
{
    return game->is_broken ? NULL
                           : new_game(copy, game, game->problem.text, sizeof game->problem.text);
}

static bool close_session(cartc_game_t *game, void *unused)
{
    (void)unused;
    if (game->session) {
        session_close(game->session);
        game->session = NULL;
    }
    return true;
}

/* A broken game's session was left half changed, so it is abandoned rather than freed. */
void cartc_game_destroy(cartc_game_t *game)
{
    if (!game) {
        return;
    }
    embed_call(game, close_session, NULL);
    embed_keep_expressions(game, 0);
    game_start_free(&game->config.start);
    buffer_free(&game->log);
    buffer_free(&game->answer);
    free(game);
    visits_end();
}

static bool reset(cartc_game_t *game, void *seed)
{
    bool ok = session_reset(game->session, *(uint64_t *)seed, &game->problem);
    if (ok) {
        embed_listen(game);
    }
    return ok;
}

cartc_result_t cartc_game_reset(cartc_game_t *game, uint64_t seed)
{
    return embed_call(game, reset, &seed);
}
