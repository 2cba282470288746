#include "timeline/game.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/alloc.h"

game_t *game_new(const game_config_t *config, const game_start_t *start, problem_t *problem)
{
    const cart_t *cart = config->cart;
    if (start->saved_game.size > cart->console->save_limit) {
        problem_set(problem, STATUS_BAD_INPUT,
                    "the saved game is larger than the limit of %zu bytes",
                    cart->console->save_limit);
        return NULL;
    }
    game_t *game = alloc_zeroed(1, sizeof *game);
    game->config = *config;
    game->console = cart->console;
    game->start = game_start_copy(start);
    game->frame = start->first_frame;
    buffer_set(&game->saved_game, start->saved_game);
    game->sound = config->will_mix ? alloc_zeroed(1, sizeof *game->sound) : NULL;
    game->host = api_host_new(&(api_host_config_t){
        .classes = cart->classes,
        .class_count = cart->class_count,
        .seed = start->seed,
        .behaviour = start->behaviour,
        .memory_limit = cart->identity.memory_limit,
        .fuel = cart->identity.fuel,
        .tracks_writes = config->tracks_writes && !cart->is_for_debugger,
    });
    console_setup_t setup = {
        .cart = cart,
        .host = game->host,
        .seed = start->seed,
        .parameters = game->start.parameters.items,
        .parameter_count = game->start.parameters.count,
        .saved_game = game->start.saved_game,
        .picture_size = config->picture_size,
    };
    game->state = game->console->create(&setup, problem);
    if (!game->state) {
        game_free(game);
        return NULL;
    }
    return game;
}

void game_free(game_t *game)
{
    if (!game) {
        return;
    }
    if (game->state) {
        game->console->destroy(game->state);
    }
    api_host_free(game->host);
    game_start_free(&game->start);
    buffer_free(&game->saved_game);
    buffer_free(&game->scratch);
    free(game->sound);
    free(game);
}

/* Only this thread writes the pulse, so it needs no locked instruction. */
static void beat(const game_t *game)
{
    _Atomic uint64_t *pulse = game->config.pulse;
    if (pulse) {
        uint64_t count = atomic_load_explicit(pulse, memory_order_relaxed);
        atomic_store_explicit(pulse, count + 1, memory_order_relaxed);
    }
}

static void begin_frame(game_t *game, const bytes_t *external)
{
    api_journal_t *journal = api_host_journal(game->host);
    api_host_begin_frame(game->host, game->frame - game->start.first_frame);
    journal->is_playing = external != NULL;
    journal->is_faking = game->config.fakes_external;
    journal->pending = external ? *external : (bytes_t){0};
    beat(game);
}

/* Returns whether the frame completed. */
static bool end_frame(game_t *game, const bytes_t *external)
{
    beat(game);
    const api_journal_t *journal = api_host_journal(game->host);
    game->external = external ? (bytes_t){external->data, external->size - journal->pending.size}
                              : buffer_bytes(&journal->recorded);
    game->has_just_saved = game->has_just_changed_save = game->has_just_restarted = false;
    if (game->outcome.phase == GAME_REFUSED) {
        return false;
    }
    /* A frame that exits has no output, but what it stored first is meant to last. */
    const console_t *console = game->console;
    bytes_t saved_game;
    if (!game_has_failed(game) && console->take_save &&
        console->take_save(game->state, &saved_game)) {
        game->has_just_changed_save = !bytes_equal(saved_game, buffer_bytes(&game->saved_game));
        buffer_set(&game->saved_game, saved_game);
        game->has_just_saved = true;
        game->save_count++;
    }
    if (game->outcome.phase == GAME_TRAPPED) {
        return false;
    }
    game->output_hash = console->output_hash(game->state);
    return true;
}

void game_boot(game_t *game, const bytes_t *external)
{
    begin_frame(game, external);
    game->console->boot(game->state, &game->outcome);
    game->has_booted = end_frame(game, external);
}

void game_step(game_t *game, bytes_t input, const bytes_t *external)
{
    if (!game_is_running(game)) {
        return;
    }
    begin_frame(game, external);
    game->console->step(game->state, input, &game->outcome);
    bool completed = end_frame(game, external);
    game->frame += completed;
    if (game->sound && completed && game->console->mix && !game->skips_mixing) {
        game->console->mix(game->state, game->sound);
    } else if (game->sound) {
        memset(game->sound, 0, sizeof *game->sound);
    }
}

void game_restart(game_t *game, uint64_t frame, const bytes_t *external)
{
    game_start_t start = game->start;
    start.saved_game = buffer_bytes(&game->saved_game);
    start.first_frame = frame + 1;
    problem_t problem;
    game_t *fresh = game_new(&game->config, &start, &problem);
    if (fresh) {
        game_t old = *game;
        *game = *fresh;
        game->save_count = old.save_count;
        *fresh = old;
        game_free(fresh);
        game_boot(game, external);
    }
    /* It is too late to turn the parameters down. */
    if (!fresh || game->outcome.phase == GAME_REFUSED) {
        outcome_t outcome = {.phase = GAME_TRAPPED, .trap.kind = TRAP_ABORT};
        snprintf(outcome.trap.detail, sizeof outcome.trap.detail, "it refused to restart: %.200s",
                 fresh ? game->outcome.reason : problem.text);
        game->outcome = outcome;
    }
    game->frame = frame + (game->outcome.phase != GAME_TRAPPED);
    game->has_booted = game->has_just_restarted = true;
}

bool game_has_failed(const game_t *game)
{
    return game->outcome.phase == GAME_TRAPPED && game->outcome.trap.kind != TRAP_EXIT;
}

void game_describe_trap(const game_t *game, buffer_t *text)
{
    const trap_t *trap = &game->outcome.trap;
    bool was_interrupted = trap->kind == TRAP_INTERRUPTED;
    buffer_format(text, "%s %s frame %" PRIu64, was_interrupted ? "was interrupted" : "trapped",
                  game->has_booted ? "on" : "before", game->frame);
    trap_text_t description = trap_describe(trap);
    if (was_interrupted) {
        buffer_add_text(text, description.text + strlen(trap_kind_name(trap->kind)));
    } else {
        buffer_format(text, ": %s", description.text);
    }
}

uint64_t game_memory_size(const game_t *game)
{
    uint64_t size = 0;
    for (size_t i = 0; i < api_host_guest_count(game->host); i++) {
        guest_t *guest = api_host_guest(game->host, i);
        /* How far a trapped guest had grown is not the same under every compiler. */
        uint32_t count = guest_last_trap(guest)->kind ? 0 : guest_memory_count(guest);
        for (uint32_t memory = 0; memory < count; memory++) {
            size += guest_memory(guest, memory)->size;
        }
    }
    return size;
}
