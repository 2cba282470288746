/* One bot: its handshake, its turns, and the limits that it is held to. */
#pragma once

#include "base/pcg32.h"
#include "consoles/arena/bot_log.h"
#include "consoles/arena/protocol.h"
#include "consoles/console.h"

enum {
    BOT_STRIKE_LIMIT = 3,
    /* The length of a match that nobody watches. A longer one has the match's budgets of fuel and
     * log afresh after this many turns. */
    BOT_MATCH_TURNS = 5000,
};

#define BOT_HANDSHAKE_FUEL UINT64_C(1000000000)
#define BOT_TURN_FUEL UINT64_C(500000000)
#define BOT_MATCH_FUEL UINT64_C(10000000000)

/* Replays and snapshots store these numbers: add to the end. */
typedef enum {
    BOT_IN,
    BOT_RESIGNED,
    BOT_SHUT_DOWN,
    BOT_TRAPPED,
    BOT_OVER_HANDSHAKE_FUEL,
    BOT_OVER_TURN_FUEL,
    BOT_OVER_MATCH_FUEL,
    BOT_STRUCK_OUT,
    BOT_BAD_MOVE,
    BOT_BAD_BLOCK,
    BOT_SHORT_NAME,
    BOT_DECLINED,
    BOT_TOO_FEW_JOINED,
    BOT_FATE_COUNT,
} bot_fate_t;

typedef struct {
    uint64_t handshake;
    uint64_t turn;
    uint64_t match;
} bot_budget_t;

/* The fields that its tag does not use are 0. */
typedef struct {
    uint8_t tag;
    uint8_t direction;
    uint8_t distance;
    int16_t dx;
    int16_t dy;
} move_t;

typedef struct {
    guest_t *guest;
    const guest_export_t *tick;
    const char *file_name;
    uint32_t seat; /* from 0 */
    bool wants_shutdown;
    bot_log_t log;

    /* The rest is saved. */
    pcg32_t random;
    uint32_t block_address;
    uint8_t declared_name[ARENA_NAME_SIZE];
    uint16_t version[3];
    bool has_joined;
    uint32_t fate;
    uint64_t turns; /* those that it has been given, its last included */
    uint32_t strikes;
    uint64_t fuel_used; /* a call that traps adds nothing */
    uint64_t match_fuel_used;
} bot_t;

typedef struct {
    char text[3 * ARENA_NAME_SIZE + 1];
} bot_name_t;

/* The bot must stay where it is. */
void bot_init(bot_t *bot, const console_setup_t *setup, uint32_t seat);

/* Sets `has_joined`, or else the bot's fate. */
void bot_shake_hands(bot_t *bot, const bot_budget_t *budget);

/* Shows the bot its view and takes its move. False if there is none, because the bot is out; a
 * third strike puts it out with a move. */
MUST_USE bool bot_take_turn(bot_t *bot, const bot_budget_t *budget, move_result_t last_result,
                            const uint8_t *view, uint32_t radius, move_t *move);

void bot_put_out(bot_t *bot, bot_fate_t fate);
void bot_sync(bot_t *bot, archive_t *archive);

/* Valid UTF-8, though not escaped. Empty until the bot has declared it. */
bot_name_t bot_name(const bot_t *bot);
/* The declared name, or else the file's, escaped. */
void bot_add_label(const bot_t *bot, buffer_t *text);
/* One word, and a sentence that is empty while the bot is in. */
const char *bot_status(const bot_t *bot);
void bot_add_reason(const bot_t *bot, buffer_t *text);
