#include "consoles/arena/bot.h"

#include <inttypes.h>

#include "base/text.h"
#include "consoles/arena/view.h"
#include "consoles/seats.h"

enum { SHORTEST_NAME = 4, PARAMETERS_SIZE = 11 };

/* The format; the engine's version, 0.0.1; no diagonal moves; a stride and a reach of 1. */
static const uint8_t initial_parameters[PARAMETERS_SIZE] = {
    ARENA_FORMAT, 0, 0, 0, 0, 0, 1, 0, 0, 1, 1};

static const struct {
    const char *status;
    const char *reason;
} fates[BOT_FATE_COUNT] = {
    [BOT_IN] = {SEAT_PLAYING, ""},
    [BOT_RESIGNED] = {SEAT_RESIGNED, "resigned"},
    [BOT_SHUT_DOWN] = {SEAT_SHUT_DOWN, "asked for shutdown"},
    [BOT_TRAPPED] = {SEAT_TRAPPED, NULL},
    [BOT_OVER_HANDSHAKE_FUEL] = {SEAT_EXHAUSTED, "ran out of fuel"},
    [BOT_OVER_TURN_FUEL] = {SEAT_EXHAUSTED, "ran out of fuel for the turn"},
    [BOT_OVER_MATCH_FUEL] = {SEAT_EXHAUSTED, "ran out of fuel for the match"},
    [BOT_STRUCK_OUT] = {SEAT_EXHAUSTED, "had a third strike for using over half a turn's fuel"},
    [BOT_BAD_MOVE] = {SEAT_MALFORMED, "wrote a move with an unknown tag, direction or body"},
    [BOT_BAD_BLOCK] = {SEAT_REJECTED, "returned a reserve block at 0 or outside its memory"},
    [BOT_SHORT_NAME] = {SEAT_REJECTED, "gave a name of under 4 characters"},
    [BOT_DECLINED] = {SEAT_REJECTED, "declined the game's parameters"},
    [BOT_TOO_FEW_JOINED] = {SEAT_CANCELLED, "too few bots were accepted for the map's minPlayers"},
};

bot_name_t bot_name(const bot_t *bot)
{
    const char *declared = (const char *)bot->declared_name;
    buffer_t text = {0};
    text_add_utf8(&text, (bytes_t){bot->declared_name, strnlen(declared, ARENA_NAME_SIZE)});
    bot_name_t name = {0};
    memcpy(name.text, buffer_text(&text), text.size);
    buffer_free(&text);
    return name;
}

void bot_add_label(const bot_t *bot, buffer_t *text)
{
    bot_name_t name = bot_name(bot);
    text_add_escaped(text, bytes_of_text(name.text[0] ? name.text : bot->file_name));
}

static bool failed_handshake(const bot_t *bot)
{
    return bot->fate != BOT_IN && !bot->has_joined;
}

const char *bot_status(const bot_t *bot)
{
    return failed_handshake(bot) ? SEAT_REJECTED : fates[bot->fate].status;
}

void bot_add_reason(const bot_t *bot, buffer_t *text)
{
    const char *reason = fates[bot->fate].reason;
    buffer_add_text(text, reason ? reason : trap_kind_name(guest_last_trap(bot->guest)->kind));
    if (failed_handshake(bot)) {
        buffer_add_text(text, " in the handshake");
    } else if (bot->fate != BOT_IN && bot->turns) {
        buffer_format(text, " on frame %" PRIu64, bot->turns - 1);
    }
}

static void note(bot_t *bot, log_level_t level, buffer_t *text)
{
    bot_log_note(&bot->log, bot->turns, level, buffer_bytes(text));
    buffer_free(text);
}

void bot_put_out(bot_t *bot, bot_fate_t fate)
{
    bot->fate = fate;
    /* How much a trapped call drew must not reach a hash. */
    bot->random.state = 0;

    buffer_t text = {0};
    buffer_add_text(&text, "out: ");
    bot_add_reason(bot, &text);
    const trap_t *trap = guest_last_trap(bot->guest);
    if (trap->kind != TRAP_NONE && (trap->function || trap->detail[0])) {
        buffer_format(&text, " (%s)", trap_describe(trap).text);
    }
    note(bot, fate == BOT_RESIGNED ? LOG_LOG : LOG_ERROR, &text);
}

static void print_line(void *context, log_level_t level, bytes_t text)
{
    const bot_t *bot = context;
    if (log_is_shown(level)) {
        buffer_t name = {0};
        buffer_format(&name, "%" PRIu32 " ", bot->seat + 1);
        bot_add_label(bot, &name);
        if (bot->turns && log_shows_turns()) {
            buffer_format(&name, ", turn %" PRIu64, bot->turns);
        }
        log_guest_named(level, buffer_text(&name), text);
        buffer_free(&name);
    }
}

static void take_toolchain_line(void *context, log_level_t level, bytes_t text)
{
    bot_t *bot = context;
    bot_log_write(&bot->log, bot->turns, level, text);
}

void bot_init(bot_t *bot, const console_setup_t *setup, uint32_t seat)
{
    const cart_guest_t *file = &setup->cart->guests[seat];
    *bot = (bot_t){.file_name = file->file_name,
                   .seat = seat,
                   .log.sink = {print_line, bot},
                   .random = pcg32_seeded(setup->seed, seat + 1)};
    bot->guest = console_add_guest(setup, seat, bot, (log_sink_t){take_toolchain_line, bot});
    bot->tick = guest_find(bot->guest, "tick", GUEST_FUNCTION);
}

/* NULL unless it is wholly inside memory. */
static uint8_t *reserve_block(const bot_t *bot)
{
    return guest_range(guest_module_memory(bot->guest, 0), bot->block_address, ARENA_BLOCK_SIZE);
}

static bool fail(bot_t *bot, bot_fate_t fate)
{
    bot_put_out(bot, fate);
    return false;
}

static bool fail_by_trap(bot_t *bot, bot_fate_t if_out_of_fuel)
{
    switch (guest_last_trap(bot->guest)->kind) {
    case TRAP_OUT_OF_FUEL:
        return fail(bot, if_out_of_fuel);
    case TRAP_EXIT:
        return fail(bot, BOT_SHUT_DOWN);
    default:
        return fail(bot, BOT_TRAPPED);
    }
}

/* Accounts for one step of the handshake, all of which share a budget. */
static bool survives(bot_t *bot, const bot_budget_t *budget, bool call_succeeded)
{
    if (!call_succeeded) {
        return fail_by_trap(bot, BOT_OVER_HANDSHAKE_FUEL);
    }
    bot->fuel_used = budget->handshake - (uint64_t)guest_fuel(bot->guest);
    return !bot->wants_shutdown || fail(bot, BOT_SHUT_DOWN);
}

static bool call(bot_t *bot, const bot_budget_t *budget, const char *name, uint64_t *value)
{
    const guest_export_t *function = guest_find(bot->guest, name, GUEST_FUNCTION);
    return survives(bot, budget, guest_call(bot->guest, function, value));
}

/* The original engine measures names as JavaScript does. */
static size_t utf16_length(bytes_t text)
{
    size_t length = 0;
    while (text.size) {
        length += text_take_character(&text) > 0xFFFF ? 2 : 1;
    }
    return length;
}

static bool learn_name(bot_t *bot, uint32_t block_address)
{
    bot->block_address = block_address;
    const uint8_t *block = reserve_block(bot);
    if (!block_address || !block) {
        return fail(bot, BOT_BAD_BLOCK);
    }
    bytes_t name = {block, strnlen((const char *)block, ARENA_NAME_SIZE)};
    memcpy(bot->declared_name, name.data, name.size);
    memcpy(bot->version, block + ARENA_NAME_SIZE, sizeof bot->version);
    return utf16_length(name) >= SHORTEST_NAME || fail(bot, BOT_SHORT_NAME);
}

static bool offer_parameters(bot_t *bot, const bot_budget_t *budget)
{
    uint64_t value = ARENA_BLOCK_SIZE - PARAMETERS_SIZE;
    uint8_t *block = reserve_block(bot);
    memset(block, 0, value);
    memcpy(block + value, initial_parameters, PARAMETERS_SIZE);
    return call(bot, budget, "receiveGameParams", &value) &&
           ((uint32_t)value || fail(bot, BOT_DECLINED));
}

void bot_shake_hands(bot_t *bot, const bot_budget_t *budget)
{
    guest_set_fuel(bot->guest, (int64_t)budget->handshake);
    uint64_t value = ARENA_BLOCK_SIZE;
    bot->has_joined = survives(bot, budget, guest_instantiate(bot->guest)) &&
                      call(bot, budget, "_initialize", NULL) && call(bot, budget, "_start", NULL) &&
                      call(bot, budget, "clientInitialize", NULL) &&
                      call(bot, budget, "setup", &value) && learn_name(bot, (uint32_t)value) &&
                      offer_parameters(bot, budget);
}

/* Returns the message's offset. */
static size_t write_circumstances(uint8_t *block, move_result_t last_result, const uint8_t *view,
                                  uint32_t radius)
{
    size_t tile_count = view_size(radius);
    size_t offset = ARENA_BLOCK_SIZE - (CIRCUMSTANCES_TILES + tile_count + 1);
    uint8_t *message = block + offset;
    memset(block, 0, offset + CIRCUMSTANCES_RESULT);
    message[CIRCUMSTANCES_RESULT] = (uint8_t)last_result;
    store_u16(message + CIRCUMSTANCES_HIT_POINTS, ARENA_HIT_POINTS);
    store_u16(message + CIRCUMSTANCES_TILE_COUNT, (uint16_t)tile_count);
    memcpy(message + CIRCUMSTANCES_TILES, view, tile_count);
    block[ARENA_BLOCK_SIZE - 1] = (uint8_t)radius;
    return offset;
}

static bool circumstances_are_readable(const uint8_t *message, size_t room)
{
    size_t tile_count = load_u16(message + CIRCUMSTANCES_TILE_COUNT);
    bool is_readable =
        message[CIRCUMSTANCES_RESULT] <= RESULT_ERROR && CIRCUMSTANCES_TILES + tile_count < room;
    for (size_t i = 0; is_readable && i < tile_count; i++) {
        is_readable = message[CIRCUMSTANCES_TILES + i] <= TILE_WALL;
    }
    return is_readable;
}

static bool read_move(const uint8_t *block, move_t *move)
{
    *move = (move_t){.tag = block[0]};
    switch (move->tag) {
    case MOVE_TO:
        move->direction = block[1];
        move->distance = block[2];
        return move->direction <= DIRECTION_NORTHWEST;
    case MOVE_OPEN:
    case MOVE_CLOSE:
        move->dx = (int16_t)load_u16(block + 1);
        move->dy = (int16_t)load_u16(block + 3);
        return true;
    case MESSAGE_CIRCUMSTANCES:
        return circumstances_are_readable(block + 1, ARENA_BLOCK_SIZE - 1);
    default:
        return move->tag <= MOVE_CLOSE;
    }
}

static void add_strike(bot_t *bot, uint64_t fuel_used)
{
    bot->strikes++;
    buffer_t text = {0};
    buffer_format(&text, "strike %" PRIu32 " of %d: frame %" PRIu64 " used %" PRIu64 " fuel",
                  bot->strikes, BOT_STRIKE_LIMIT, bot->turns - 1, fuel_used);
    note(bot, LOG_WARN, &text);
}

static bool run_tick(bot_t *bot, const bot_budget_t *budget, uint64_t offset)
{
    if (bot->turns++ % BOT_MATCH_TURNS == 0 && bot->turns > 1) {
        bot->match_fuel_used = 0;
        bot->log.spent = 0;
    }
    uint64_t left = budget->match > bot->match_fuel_used ? budget->match - bot->match_fuel_used : 0;
    uint64_t allowed = left < budget->turn ? left : budget->turn;
    guest_set_fuel(bot->guest, (int64_t)allowed);
    if (!guest_call(bot->guest, bot->tick, &offset)) {
        return fail_by_trap(bot, allowed < budget->turn ? BOT_OVER_MATCH_FUEL : BOT_OVER_TURN_FUEL);
    }
    uint64_t used = allowed - (uint64_t)guest_fuel(bot->guest);
    bot->fuel_used += used;
    bot->match_fuel_used += used;
    if (used > budget->turn / 2) {
        add_strike(bot, used);
    }
    return !bot->wants_shutdown || fail(bot, BOT_SHUT_DOWN);
}

bool bot_take_turn(bot_t *bot, const bot_budget_t *budget, move_result_t last_result,
                   const uint8_t *view, uint32_t radius, move_t *move)
{
    /* Memory neither moves nor shrinks, so the block stays valid across the call. */
    uint8_t *block = reserve_block(bot);
    if (!run_tick(bot, budget, write_circumstances(block, last_result, view, radius))) {
        return false;
    }
    if (!read_move(block, move)) {
        return fail(bot, BOT_BAD_MOVE);
    }
    if (move->tag == MOVE_RESIGN) {
        bot_put_out(bot, BOT_RESIGNED);
    } else if (bot->strikes >= BOT_STRIKE_LIMIT) {
        bot_put_out(bot, BOT_STRUCK_OUT);
    }
    return true;
}

void bot_sync(bot_t *bot, archive_t *archive)
{
    ARCHIVE_NUMBER(archive, &bot->random.state);
    ARCHIVE_NUMBER(archive, &bot->block_address);
    archive_bytes(archive, bot->declared_name, sizeof bot->declared_name);
    archive_bytes(archive, bot->version, sizeof bot->version);
    archive_bool(archive, &bot->has_joined);
    archive_at_most(archive, &bot->fate, BOT_FATE_COUNT - 1, "a bot has an unknown status");
    ARCHIVE_NUMBER(archive, &bot->turns);
    archive_at_most(archive, &bot->strikes, BOT_STRIKE_LIMIT, "a bot has too many strikes");
    ARCHIVE_NUMBER(archive, &bot->fuel_used);
    ARCHIVE_NUMBER(archive, &bot->match_fuel_used);
    if (archive_is_loading(archive)) {
        bot->wants_shutdown = false;
        archive_require(archive, bot->fate != BOT_IN || reserve_block(bot),
                        "a bot's reserve block is outside its memory");
    }
}
