#include "consoles/wasm4/trace.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* In characters: more than any one string holds, while a format could repeat one to a gigabyte. */
enum { LINE_LIMIT = 1 << 16 };

typedef struct {
    char text[48];
} number_text_t;

static void add_unit(buffer_t *line, uint16_t unit)
{
    if (line->size / 2 < LINE_LIMIT) {
        store_u16(buffer_extend(line, 2), unit);
    }
}

static void add_latin1(buffer_t *line, bytes_t text)
{
    for (size_t i = 0; i < text.size && line->size / 2 < LINE_LIMIT; i++) {
        add_unit(line, text.data[i]);
    }
}

void wasm4_trace_string(buffer_t *line, const guest_memory_t *memory, uint32_t address)
{
    const uint8_t *text = guest_bytes(memory, address, 1);
    size_t length = strnlen((const char *)text, memory->size - address);
    add_latin1(line, (bytes_t){guest_bytes(memory, address, length + 1), length});
}

/* The fewest digits that read back as the same positive number. Returns the first one's power of
 * ten. */
static int shortest_digits(double value, number_text_t *digits)
{
    for (int precision = 0;; precision++) {
        snprintf(digits->text, sizeof digits->text, "%#.*e", precision, value);
        char *exponent = strchr(digits->text, 'e');
        /* Doubles lie further apart just above a power of two, so only rounding up may work. */
        if (strtod(digits->text, NULL) < value && exponent[-1] >= '0' && exponent[-1] < '9') {
            exponent[-1]++;
        }
        if (strtod(digits->text, NULL) == value) {
            int power = (int)strtol(exponent + 1, NULL, 10);
            *exponent = '\0';
            memmove(digits->text + 1, digits->text + 2, strlen(digits->text + 1));
            return power;
        }
    }
}

/* As JavaScript's Number.prototype.toString. */
static void add_double(buffer_t *line, double value)
{
    static const char zeros[] = "00000000000000000000";
    if (value < 0) {
        add_unit(line, '-');
    }
    if (!isfinite(value)) {
        add_latin1(line, bytes_of_text(isnan(value) ? "NaN" : "Infinity"));
        return;
    }
    number_text_t shortest;
    int power = shortest_digits(fabs(value), &shortest);
    const char *digits = shortest.text;
    int count = (int)strlen(digits);
    buffer_t text = {0};
    if (power < -6 || power > 20) {
        buffer_format(&text, "%c%s%se%+d", digits[0], count > 1 ? "." : "", digits + 1, power);
    } else if (power < 0) {
        buffer_format(&text, "0.%.*s%s", -power - 1, zeros, digits);
    } else if (count <= power + 1) {
        buffer_format(&text, "%s%.*s", digits, power + 1 - count, zeros);
    } else {
        buffer_format(&text, "%.*s.%s", power + 1, digits, digits + power + 1);
    }
    add_latin1(line, buffer_bytes(&text));
    buffer_free(&text);
}

static void add_integer(buffer_t *line, int32_t value, bool in_hex)
{
    number_text_t number;
    snprintf(number.text, sizeof number.text, in_hex ? "%s%llx" : "%s%llu", value < 0 ? "-" : "",
             (unsigned long long)llabs(value));
    add_latin1(line, bytes_of_text(number.text));
}

static const uint8_t *take(const guest_memory_t *memory, uint32_t *address, uint32_t size)
{
    const uint8_t *bytes = guest_bytes(memory, *address, size);
    *address += size;
    return bytes;
}

static void add_conversion(buffer_t *line, const guest_memory_t *memory, uint8_t letter,
                           uint32_t *arguments)
{
    double real;
    switch (letter) {
    case 'c':
        add_unit(line, load_u16(take(memory, arguments, 4)));
        break;
    case 'd':
    case 'x':
        add_integer(line, (int32_t)load_u32(take(memory, arguments, 4)), letter == 'x');
        break;
    case 's':
        wasm4_trace_string(line, memory, load_u32(take(memory, arguments, 4)));
        break;
    case 'f':
        memcpy(&real, take(memory, arguments, sizeof real), sizeof real);
        add_double(line, real);
        break;
    case '%':
        add_unit(line, '%');
        break;
    default: /* even a NUL, which then does not end the format */
        add_unit(line, '%');
        add_unit(line, letter);
    }
}

void wasm4_trace_format(buffer_t *line, const guest_memory_t *memory, uint32_t format,
                        uint32_t arguments)
{
    for (uint8_t byte; (byte = *take(memory, &format, 1));) {
        if (byte == '%') {
            add_conversion(line, memory, *take(memory, &format, 1), &arguments);
        } else {
            add_unit(line, byte);
        }
    }
}
