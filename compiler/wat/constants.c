/* The commands for constants, strings and the layout of memory. */
#include <inttypes.h>

#include "wat/macros.h"
#include "wat/syntax.h"

#define PAGE_SIZE ((int64_t)65536)
#define MEMORY_LIMIT ((int64_t)1 << 32)

static bytes_t take_rest(bytes_t *arguments)
{
    return wat_take(arguments, arguments->size);
}

void wat_define(wat_macros_t *macros, const char *prefix, bytes_t name, int64_t value)
{
    char *whole = alloc_format("%s%.*s", prefix, BYTES_ARGS(name));
    wat_names_set(&macros->constants, bytes_of_text(whole), value);
    free(whole);
}

bool wat_command_eval(wat_macros_t *macros, bytes_t *arguments, buffer_t *out)
{
    return wat_add_operand(macros, take_rest(arguments), "i32", out);
}

bool wat_command_eval64(wat_macros_t *macros, bytes_t *arguments, buffer_t *out)
{
    return wat_add_operand(macros, take_rest(arguments), "i64", out);
}

bool wat_command_string(wat_macros_t *macros, bytes_t *arguments, buffer_t *out)
{
    bytes_t expression = take_rest(arguments);
    wat_value_t value;
    if (!wat_evaluate(expression, &macros->constants, true, &value, &macros->literal,
                      macros->problem)) {
        return false;
    }
    if (value.kind != WAT_STRING && value.kind != WAT_CHARACTER) {
        return WAT_REFUSE(macros, "expected a string in quotes, not %.*s", BYTES_ARGS(expression));
    }
    int64_t address;
    if (!wat_intern(macros, buffer_bytes(&macros->literal), &address)) {
        return false;
    }
    buffer_format(out, "(i32.const %" PRId64 ")", address);
    return true;
}

bool wat_command_strings(wat_macros_t *macros, bytes_t *arguments, buffer_t *out)
{
    (void)arguments;
    wat_add_quoted(out, buffer_bytes(&macros->strings.bytes));
    macros->has_written_strings = true;
    macros->strings_written = macros->strings.bytes.size;
    return true;
}

bool wat_command_consts(wat_macros_t *macros, bytes_t *arguments, buffer_t *out)
{
    bytes_t prefix = wat_take_argument(arguments);
    int64_t value;
    if (!wat_check_name(macros, prefix) ||
        !wat_number(macros, wat_take_argument(arguments), &value)) {
        return false;
    }
    char *prefix_text = alloc_format("%.*s", BYTES_ARGS(prefix));
    bool is_valid = true;
    for (; is_valid && arguments->size; value = (int64_t)((uint64_t)value + 1)) {
        bytes_t name = wat_take_argument(arguments);
        is_valid = wat_check_name(macros, name);
        wat_define(macros, prefix_text, name, value);
        buffer_format(out, "(global $%s%.*s i32 (i32.const %" PRId64 "))%s", prefix_text,
                      BYTES_ARGS(name), value, arguments->size ? "\n" : "");
    }
    free(prefix_text);
    wat_define(macros, "", bytes_of_text("_Next"), value);
    return is_valid;
}

static void add_any_export(bytes_t *arguments, buffer_t *out)
{
    bytes_t name = wat_take_argument(arguments);
    if (!name.size) {
        return;
    }
    buffer_add_text(out, " (export ");
    if (name.data[0] == '"') {
        buffer_add_bytes(out, name);
    } else {
        wat_add_quoted(out, name);
    }
    buffer_add_byte(out, ')');
}

static bool advance(wat_macros_t *macros, int64_t amount)
{
    if (amount > MEMORY_LIMIT - macros->data_pointer) {
        return WAT_REFUSE(macros, "the data would end past 4 GiB, the limit of a memory");
    }
    macros->data_pointer += amount;
    return true;
}

bool wat_command_reserve(wat_macros_t *macros, bytes_t *arguments, buffer_t *out)
{
    bytes_t name = wat_take_argument(arguments);
    int64_t amount;
    if (!wat_check_name(macros, name) ||
        !wat_number(macros, wat_take_argument(arguments), &amount)) {
        return false;
    }
    if (amount < 0) {
        return WAT_REFUSE(macros, "the amount is negative: %" PRId64, amount);
    }
    wat_define(macros, "", name, macros->data_pointer);
    wat_define(macros, "sizeof_", name, amount);
    buffer_format(out, "(global $%.*s", BYTES_ARGS(name));
    add_any_export(arguments, out);
    buffer_format(out, " i32 (i32.const %" PRId64 "))", macros->data_pointer);
    return advance(macros, amount);
}

bool wat_command_align(wat_macros_t *macros, bytes_t *arguments, buffer_t *out)
{
    (void)out;
    int64_t multiple = 4;
    if (arguments->size && !wat_number(macros, take_rest(arguments), &multiple)) {
        return false;
    }
    if (multiple < 1) {
        return WAT_REFUSE(macros, "the multiple must be at least 1, not %" PRId64, multiple);
    }
    return advance(macros, (multiple - macros->data_pointer % multiple) % multiple);
}

bool wat_command_memory(wat_macros_t *macros, bytes_t *arguments, buffer_t *out)
{
    buffer_add_text(out, "(memory");
    add_any_export(arguments, out);
    buffer_format(out, " %" PRId64 ")", (macros->data_pointer + PAGE_SIZE - 1) / PAGE_SIZE);
    return true;
}
