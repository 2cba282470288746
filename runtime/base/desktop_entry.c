#include "base/desktop_entry.h"

#include "base/text.h"

static void add_line(buffer_t *text, const char *key, const char *value)
{
    buffer_t line = {0};
    text_add_escaped(&line, text_trimmed(bytes_of_text(value)));
    buffer_format(text, "%s=", key);
    for (const char *at = buffer_text(&line); *at; at++) {
        buffer_add_text(text, *at == '\\' ? "\\\\" : (char[]){*at, 0});
    }
    buffer_add_byte(text, '\n');
    buffer_free(&line);
}

static void add_word(buffer_t *command, const char *word)
{
    if (!strcmp(word, "%k") || !word[strspn(word, "abcdefghijklmnopqrstuvwxyz-")]) {
        buffer_format(command, "%s ", word);
        return;
    }
    buffer_add_byte(command, '"');
    for (const char *at = word; *at; at++) {
        buffer_format(command, "%s%c", strchr("\"`$\\", *at) ? "\\" : *at == '%' ? "%" : "", *at);
    }
    buffer_add_text(command, "\" ");
}

void desktop_entry_write(const desktop_entry_t *entry, buffer_t *text)
{
    buffer_t command = {0};
    for (const char *const *word = entry->command; *word; word++) {
        add_word(&command, *word);
    }
    buffer_add_text(text, "[Desktop Entry]\n");
    add_line(text, "Type", "Application");
    add_line(text, "Name", entry->title);
    add_line(text, "Exec", buffer_text(&command));
    add_line(text, "Icon", entry->icon ? entry->icon : "applications-games");
    add_line(text, "Terminal", entry->needs_terminal ? "true" : "false");
    add_line(text, "Categories", "Game;");
    buffer_free(&command);
}
