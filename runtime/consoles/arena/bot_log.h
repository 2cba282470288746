/* A bot's log, held to a limit. None of it is hashed. */
#pragma once

#include "base/archive.h"
#include "base/log.h"

enum {
    BOT_LOG_LIMIT = 1 << 20,
    BOT_LOG_LINE_LIMIT = 4096,
    BOT_LOG_LINE_COST = 64, /* so that empty lines reach the limit too */
    BOT_LOG_KEPT_LINES = 8,
    BOT_LOG_KEPT_BYTES = 128,
};

typedef struct {
    uint64_t turn; /* 0 for the handshake */
    uint32_t level;
    uint32_t size;
    uint8_t text[BOT_LOG_KEPT_BYTES];
} bot_log_line_t;

/* Empty when zeroed, but it needs a sink. */
typedef struct {
    log_sink_t sink;
    uint32_t spent;
    uint64_t kept_count; /* ever; the latest few are still here, for the window */
    bot_log_line_t kept[BOT_LOG_KEPT_LINES];
} bot_log_t;

/* A line from the bot, which is cut short or dropped at the limits. */
void bot_log_write(bot_log_t *log, uint64_t turn, log_level_t level, bytes_t text);
/* A line about the bot, which no limit stops. */
void bot_log_note(bot_log_t *log, uint64_t turn, log_level_t level, bytes_t text);

/* The latest line for an age of 0, and so on; NULL once there are no more. */
const bot_log_line_t *bot_log_recent(const bot_log_t *log, size_t age);
void bot_log_sync(bot_log_t *log, archive_t *archive);
