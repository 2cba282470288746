#include "line.h"

#include <stdarg.h>

#include "table.h"

static void add_character(line_t *line, char character)
{
    if (line->size + 1 < LINE_CAPACITY) {
        line->text[line->size++] = character;
        line->text[line->size] = '\0';
    }
}

static void add_count(line_t *line, int count)
{
    if (count >= 10) {
        add_count(line, count / 10);
    }
    add_character(line, (char)('0' + count % 10));
}

static void add_formatted(line_t *line, const char *format, va_list arguments)
{
    for (; *format; format++) {
        if (*format != '%') {
            add_character(line, *format);
        } else if (*++format == 'd') {
            add_count(line, va_arg(arguments, int));
        } else {
            for (const char *text = va_arg(arguments, const char *); *text; text++) {
                add_character(line, *text);
            }
        }
    }
}

void line_add(line_t *line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(line, format, arguments);
    va_end(arguments);
}

void line_pad(line_t *line, int column)
{
    do {
        add_character(line, ' ');
    } while (line->size < column);
}

static void say_formatted(const char *format, va_list arguments)
{
    line_t line = {0};
    add_formatted(&line, format, arguments);
    say(line.text);
}

void tell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_formatted(format, arguments);
    va_end(arguments);
}

bool refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_formatted(format, arguments);
    va_end(arguments);
    return false;
}
