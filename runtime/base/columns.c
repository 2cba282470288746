#include "base/columns.h"

#include "base/os_streams.h"
#include "base/text.h"

void columns_add(columns_t *table, const char *format, ...)
{
    buffer_t raw = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&raw, format, arguments);
    va_end(arguments);
    buffer_t escaped = {0};
    text_add_escaped(&escaped, buffer_bytes(&raw));
    strings_add(&table->cells, buffer_text(&escaped));
    buffer_free(&escaped);
    buffer_free(&raw);
}

void columns_add_all(columns_t *table, const char *const *cells)
{
    for (; *cells; cells++) {
        columns_add(table, "%s", *cells);
    }
}

/* In a terminal's cells. */
static int width_of(const char *cell)
{
    int total = 0;
    for (bytes_t rest = bytes_of_text(cell); rest.size;) {
        total += os_character_width(text_take_character(&rest));
    }
    return total;
}

static void end_row(buffer_t *text)
{
    while (text->size && text->data[text->size - 1] == ' ') {
        buffer_truncate(text, text->size - 1);
    }
    buffer_add_byte(text, '\n');
}

void columns_finish(columns_t *table, buffer_t *text)
{
    size_t column_count = strlen(table->alignments);
    int *widths = alloc_zeroed(column_count, sizeof *widths);
    for (size_t i = 0; i < table->cells.count; i++) {
        int width = width_of(table->cells.items[i]);
        if (width > widths[i % column_count]) {
            widths[i % column_count] = width;
        }
    }
    for (size_t i = 0; i < table->cells.count; i++) {
        size_t column = i % column_count;
        int padding = widths[column] - width_of(table->cells.items[i]);
        int before = table->alignments[column] == 'r' ? padding : 0;
        buffer_format(text, "%*s%s%*s  ", before, "", table->cells.items[i], padding - before, "");
        if (column == column_count - 1) {
            end_row(text);
        }
    }
    free(widths);
    strings_free(&table->cells);
}
