#include "player/explore/pilot.h"

#include <inttypes.h>

#include "base/text.h"
#include "timeline/format/explore_report.h"

enum { FUEL_OF_A_FRAME = 20000 }; /* roughly, in a small game */

bool pilot_begin(pilot_t *pilot, player_t *player, problem_t *problem)
{
    *pilot = (pilot_t){.player = player};
    reach_begin(&pilot->reach, player->cart);
    log_set_muted(true);
    for (size_t i = 0; i < player->options.checks.count; i++) {
        if (!checks_read(&pilot->checks, player->options.checks.items[i], problem)) {
            return false;
        }
    }
    return checks_bind(&pilot->checks, player->cart, problem);
}

void pilot_free(pilot_t *pilot)
{
    game_free(pilot->game);
    reach_free(&pilot->reach);
    checks_free(&pilot->checks);
    free(pilot->failures.items);
}

bool pilot_new_game(pilot_t *pilot, const game_start_t *start, problem_t *problem)
{
    game_config_t config = {pilot->player->cart, .tracks_writes = true, .fakes_external = true};
    game_t *game = game_new(&config, start, problem);
    if (game) {
        game_free(pilot->game);
        pilot->game = game;
        reach_return(&pilot->reach, NULL);
    }
    return game;
}

bool pilot_boot(pilot_t *pilot, bytes_t external, problem_t *problem)
{
    game_boot(pilot->game, external.size ? &external : NULL);
    return pilot->game->outcome.phase != GAME_REFUSED ||
           FAIL(problem, STATUS_BAD_INPUT, "the game refused to start: %s",
                pilot->game->outcome.reason);
}

void pilot_play(pilot_t *pilot, const frame_t *frame)
{
    const bytes_t *external = frame->external.size ? &frame->external : NULL;
    if (frame->is_restart) {
        game_restart(pilot->game, game_next_frame(pilot->game), external);
    } else {
        game_step(pilot->game, frame->input, external);
    }
    bool has_hung = pilot->game->outcome.trap.kind == TRAP_OUT_OF_FUEL;
    pilot->frames++;
    pilot->effort += 1 + (has_hung ? pilot->player->cart->identity.fuel / FUEL_OF_A_FRAME : 0);
}

static uint32_t place_of_trap(const pilot_t *pilot, size_t guest)
{
    return guest_trap_place(api_host_guest(pilot->game->host, guest));
}

static void look_at_trap(pilot_t *pilot)
{
    trap_kind_t kind = pilot->game->outcome.trap.kind;
    bool is_endless = kind == TRAP_OUT_OF_FUEL || kind == TRAP_CALL_DEPTH;
    /* Those two are no fault of the cart's. */
    if (game_has_failed(pilot->game) && kind != TRAP_INTERRUPTED && kind != TRAP_DIVERGED) {
        ARRAY_PUSH(&pilot->failures,
                   (failure_t){kind == TRAP_OUT_OF_FUEL ? FINDING_HANG : FINDING_TRAP, kind,
                               is_endless ? reach_busiest(&pilot->reach) : place_of_trap(pilot, 0),
                               .has_rough_place = is_endless});
    }
}

static void look_at_seats(pilot_t *pilot)
{
    const cart_t *cart = pilot->player->cart;
    for (size_t seat = 0; seat < cart->guest_count; seat++) {
        seat_result_t result;
        cart->console->seats->result(pilot->game->state, seat, &result);
        if (seat_is_at_fault(&result)) {
            size_t first = cart_first_with_code(cart, cart->guests[seat].code);
            bool has_trapped = !strcmp(result.status, SEAT_TRAPPED);
            ARRAY_PUSH(&pilot->failures,
                       (failure_t){FINDING_FAULT,
                                   hash64(result.status, strlen(result.status), first),
                                   has_trapped ? place_of_trap(pilot, seat) : 0, .index = seat});
        }
    }
}

static void look_at_checks(pilot_t *pilot)
{
    for (size_t i = 0; i < pilot->checks.checks.count; i++) {
        check_t *check = &pilot->checks.checks.items[i];
        if (check->moment == CHECK_ALWAYS && !condition_holds(&check->condition, pilot->game)) {
            ARRAY_PUSH(&pilot->failures,
                       (failure_t){FINDING_CHECK, hash64(check->text.data, check->text.size, 0),
                                   .index = i});
        }
    }
}

size_t pilot_look(pilot_t *pilot)
{
    pilot->failures.count = 0;
    if (pilot->game->outcome.phase == GAME_TRAPPED) {
        look_at_trap(pilot);
        return pilot->failures.count;
    }
    if (pilot->game->console->seats) {
        look_at_seats(pilot);
    }
    if (pilot->game->frame) {
        look_at_checks(pilot);
    }
    return pilot->failures.count;
}

void pilot_describe(pilot_t *pilot, const failure_t *failure, buffer_t *text)
{
    const game_t *game = pilot->game;
    if (!strcmp(failure->kind, FINDING_CHECK)) {
        check_t check = pilot->checks.checks.items[failure->index];
        check.was_tried = true;
        check.frame = game->frame - 1;
        check_describe_failure(&check, game, text);
    } else if (!strcmp(failure->kind, FINDING_FAULT)) {
        seat_result_t result;
        game->console->seats->result(game->state, failure->index, &result);
        char *line = alloc_format("with seed %" PRIu64 ", %s is out as %s: %s", game->start.seed,
                                  game->config.cart->guests[failure->index].file_name,
                                  result.status, result.reason);
        text_add_escaped(text, bytes_of_text(line));
        free(line);
    } else if (!strcmp(failure->kind, FINDING_HANG)) {
        buffer_format(text, "the game hangs %s frame %" PRIu64, game->has_booted ? "on" : "before",
                      game->frame);
    } else {
        buffer_add_text(text, "the game ");
        game_describe_trap(game, text);
    }
}

char *failure_name(const failure_t *failure, const cart_t *cart)
{
    uint64_t parts[] = {failure->cause, failure->place, load_u64(cart->identity.modules.bytes)};
    return alloc_format("%s-%08" PRIx32, failure->kind, (uint32_t)hash64(parts, sizeof parts, 0));
}
