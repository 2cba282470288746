#include "consoles/arena/bot_log.h"

static size_t at_most(size_t size, size_t limit)
{
    return size < limit ? size : limit;
}

void bot_log_note(bot_log_t *log, uint64_t turn, log_level_t level, bytes_t text)
{
    log->sink.write(log->sink.context, level, text);
    bot_log_line_t *line = &log->kept[log->kept_count++ % BOT_LOG_KEPT_LINES];
    *line = (bot_log_line_t){.turn = turn, .level = level};
    line->size = (uint32_t)at_most(text.size, sizeof line->text);
    if (line->size) {
        memcpy(line->text, text.data, line->size);
    }
}

void bot_log_write(bot_log_t *log, uint64_t turn, log_level_t level, bytes_t text)
{
    if (log->spent >= BOT_LOG_LIMIT) {
        return;
    }
    text.size = at_most(text.size, BOT_LOG_LINE_LIMIT);
    bot_log_note(log, turn, level, text);
    log->spent += (uint32_t)text.size + BOT_LOG_LINE_COST;
    for (size_t i = 0; i < text.size; i++) {
        log->spent += text.data[i] == '\n' ? BOT_LOG_LINE_COST : 0;
    }
    if (log->spent >= BOT_LOG_LIMIT) {
        bot_log_note(log, turn, LOG_WARN,
                     bytes_of_text("the log has reached its limit of 1 MiB; more is dropped"));
    }
}

const bot_log_line_t *bot_log_recent(const bot_log_t *log, size_t age)
{
    bool is_kept = age < BOT_LOG_KEPT_LINES && age < log->kept_count;
    return is_kept ? &log->kept[(log->kept_count - 1 - age) % BOT_LOG_KEPT_LINES] : NULL;
}

void bot_log_sync(bot_log_t *log, archive_t *archive)
{
    ARCHIVE_NUMBER(archive, &log->spent);
    ARCHIVE_NUMBER(archive, &log->kept_count);
    for (size_t i = 0; i < BOT_LOG_KEPT_LINES; i++) {
        bot_log_line_t *line = &log->kept[i];
        ARCHIVE_NUMBER(archive, &line->turn);
        archive_at_most(archive, &line->level, LOG_DEBUG, "a log line has an unknown level");
        archive_at_most(archive, &line->size, sizeof line->text, "a log line is too long");
        archive_bytes(archive, line->text, line->size);
    }
}
