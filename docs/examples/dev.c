/* Printing, marks and assertions for a cart in development: cartc test game.wasm --host dev.c
 *
 * A package leaves the calls out, so they can stay in the cart that ships. A format takes its
 * values from calls made before it, which works alike in every language:
 *
 *     dev_integer(lives); dev_text(name); dev_print("{} lives for {}"); */
#include <cartc/host.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_VALUES = 16, VALUE_SIZE = 128, LINE_SIZE = 4096 };

typedef struct {
    char values[MOST_VALUES * VALUE_SIZE];
    uint32_t value_count;
    uint32_t mark_count;
} dev_tools_t;

/* Room for the text of one more value. */
static char *next_value(dev_tools_t *self)
{
    if (self->value_count >= MOST_VALUES) {
        cartc_refuse("more than %d values are waiting for a format", MOST_VALUES);
    }
    return self->values + (size_t)self->value_count++ * VALUE_SIZE;
}

/* Fills each {} with a value, and uses them all up. */
static void format_line(dev_tools_t *self, const char *format, char line[LINE_SIZE])
{
    size_t size = 0;
    size_t used = 0;
    while (*format && size + VALUE_SIZE < LINE_SIZE) {
        if (!strncmp(format, "{}", 2) && used < self->value_count && used < MOST_VALUES) {
            const char *value = self->values + used++ * VALUE_SIZE;
            size += (size_t)snprintf(line + size, VALUE_SIZE, "%.*s", VALUE_SIZE - 1, value);
            format += 2;
        } else {
            line[size++] = *format++;
        }
    }
    line[size] = '\0';
    self->value_count = 0;
}

static void dev_print(dev_tools_t *self, const char *format)
{
    char line[LINE_SIZE];
    format_line(self, format, line);
    cartc_log(LOG_LOG, "%s", line);
}

static void dev_mark(dev_tools_t *self, const char *format)
{
    char line[LINE_SIZE];
    format_line(self, format, line);
    cartc_log(LOG_LOG, "mark %" PRIu32 ", frame %" PRIu64 ": %s", ++self->mark_count, cartc_frame(),
              line);
}

static void dev_assert(dev_tools_t *self, bool condition, const char *format)
{
    char line[LINE_SIZE];
    format_line(self, condition ? "" : format, line);
    if (!condition) {
        cartc_fail_assertion("%s", line);
    }
}

static void dev_assert_equal(dev_tools_t *self, int64_t actual, int64_t expected,
                             const char *format)
{
    char line[LINE_SIZE];
    format_line(self, actual == expected ? "" : format, line);
    if (actual != expected) {
        cartc_fail_assertion("%s is %" PRId64 ", not %" PRId64, line, actual, expected);
    }
}

/* clang-format off */
CARTC_CLASS(dev, "dev", dev_tools_t, "Formatted printing, marks and assertions.",
    DEVELOPMENT_ONLY,
    INLINE(integer, VOID, "Adds a whole number for the next format.",
        BODY(snprintf(next_value(self), VALUE_SIZE, "%" PRId64, value);),
        ARG(I64, value, "Shown in decimal.")),
    INLINE(hex, VOID, "Adds bits for the next format.",
        BODY(snprintf(next_value(self), VALUE_SIZE, "0x%" PRIx64, value);),
        ARG(U64, value, "Shown in hexadecimal.")),
    INLINE(real, VOID, "Adds a float for the next format.",
        BODY(snprintf(next_value(self), VALUE_SIZE, "%g", value);),
        ARG(F64, value, "Shown to six figures.")),
    INLINE(point, VOID, "Adds a pair of floats for the next format.",
        BODY(snprintf(next_value(self), VALUE_SIZE, "(%g, %g)", value.x, value.y);),
        ARG(VEC2, value, "Shown in brackets.")),
    INLINE(text, VOID, "Adds text for the next format.",
        BODY(snprintf(next_value(self), VALUE_SIZE, "%s", value);),
        ARG(STRING, value, "Cut to 127 bytes.")),
    METHOD(print, dev_print, VOID, "Logs a line.",
        ARG(STRING, format, "Each {} stands for the next of the values added.")),
    METHOD(mark, dev_mark, VOID, "Logs a numbered line with its frame, to find a moment in a replay.",
        ARG(STRING, format, "As for print.")),
    METHOD(assert, dev_assert, VOID, "Stops the game, and fails any test, unless a condition holds.",
        ARG(BOOL, condition, "What must be true."),
        ARG(STRING, format, "What is wrong otherwise, as for print.")),
    METHOD(assert_equal, dev_assert_equal, VOID, "Asserts that two whole numbers are the same.",
        ARG(I64, actual, "What the game has."),
        ARG(I64, expected, "What it should have."),
        ARG(STRING, format, "What the number is, as for print.")),
    STATE(values, STRING, "The values that wait for a format."),
    STATE(value_count, U32, "How many of them there are."),
    STATE(mark_count, U32, "The marks so far."))
/* clang-format on */
