#include "base/options.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/text.h"

bool options_parse_size(bytes_t text, uint64_t *size)
{
    static const char *const units[][3] = {
        {"", "b", "b"}, {"k", "kb", "kib"}, {"m", "mb", "mib"}, {"g", "gb", "gib"}};
    size_t digits = 0;
    while (digits < text.size && isdigit(text.data[digits])) {
        digits++;
    }
    bytes_t unit = text_trimmed((bytes_t){text.data + digits, text.size - digits});
    for (size_t power = 0; power < COUNT_OF(units); power++) {
        for (size_t i = 0; i < COUNT_OF(units[power]); i++) {
            if (text_is_word(unit, units[power][i])) {
                return text_to_u64((bytes_t){text.data, digits}, size) &&
                       !__builtin_mul_overflow(*size, (uint64_t)1 << (10 * power), size);
            }
        }
    }
    return false;
}

static bool parse_pair(bytes_t text, char separator, uint64_t *first, uint64_t *second)
{
    bytes_t before = text;
    bytes_t after = text;
    bool is_pair = text_split(text, separator, &before, &after);
    return (is_pair || separator == '-') && text_to_u64(before, first) &&
           text_to_u64(after, second) && *first <= *second;
}

static bool store_number(const option_t *option, number_option_t *number, const char *value,
                         problem_t *problem)
{
    bool is_size = option->kind == OPTION_SIZE;
    uint64_t most = option->most ? option->most : UINT64_MAX;
    number->given =
        (is_size ? options_parse_size : text_to_u64)(bytes_of_text(value), &number->value) &&
        number->value >= option->least && number->value <= most;
    return number->given || FAIL(problem, STATUS_BAD_INPUT,
                                 "%s takes %s from %" PRIu64 " to %" PRIu64 "%s, not '%s'",
                                 option->name, is_size ? "a size" : "a whole number", option->least,
                                 most, is_size ? " bytes, such as 64M" : "", value);
}

bool options_store(const option_t *option, void *field, const char *value, problem_t *problem)
{
    range_option_t *range = field;
    shard_t *shard = field;
    switch (option->kind) {
    case OPTION_FLAG:
        *(bool *)field = true;
        return !value || FAIL(problem, STATUS_BAD_INPUT, "%s takes no value", option->name);
    case OPTION_TEXT:
        *(const char **)field = value;
        return true;
    case OPTION_LIST:
        strings_add(field, value);
        return true;
    case OPTION_RANGE:
        range->given = parse_pair(bytes_of_text(value), '-', &range->first, &range->last);
        return range->given ||
               FAIL(problem, STATUS_BAD_INPUT, "%s takes a rising range such as 1-100, not '%s'",
                    option->name, value);
    case OPTION_SHARD:
        return (parse_pair(bytes_of_text(value), '/', &shard->index, &shard->count) &&
                shard->index >= 1) ||
               FAIL(problem, STATUS_BAD_INPUT, "%s takes I/N with I from 1 to N, not '%s'",
                    option->name, value);
    default:
        return store_number(option, field, value, problem);
    }
}

bool options_is_set(const option_t *option, const void *field)
{
    switch (option->kind) {
    case OPTION_FLAG:
        return *(const bool *)field;
    case OPTION_TEXT:
        return *(const char *const *)field;
    case OPTION_LIST:
        return ((const strings_t *)field)->count;
    case OPTION_RANGE:
        return ((const range_option_t *)field)->given;
    case OPTION_SHARD:
        return ((const shard_t *)field)->count;
    default:
        return ((const number_option_t *)field)->given;
    }
}

static const option_t *find(const command_line_t *line, bytes_t name, void **field,
                            problem_t *problem)
{
    nearest_t nearest = {.typed = name};
    for (size_t i = 0; i < line->group_count; i++) {
        for (const option_t *option = line->groups[i].options; option->name; option++) {
            if (bytes_equal_text(name, option->name)) {
                *field = (char *)line->groups[i].fields + option->offset;
                return option;
            }
            nearest_offer(&nearest, bytes_of_text(option->name));
        }
    }
    if (name.size > 2 && nearest_is_close(&nearest)) {
        problem_set(problem, STATUS_BAD_INPUT, "unknown option %.*s; did you mean %.*s?%s%s",
                    BYTES_ARGS(name), BYTES_ARGS(nearest.best), line->advice ? " If not, " : "",
                    line->advice ? line->advice : "");
    } else {
        problem_set(problem, STATUS_BAD_INPUT, "unknown option %.*s; %s", BYTES_ARGS(name),
                    line->advice ? line->advice : "--help lists the options");
    }
    return NULL;
}

/* Returns the value that is part of the argument itself, if any. */
static const char *split_argument(const char *argument, bytes_t *name)
{
    *name = bytes_of_text(argument);
    if (argument[1] != '-') {
        name->size = 2;
        return argument[2] ? argument + 2 : NULL;
    }
    bytes_t value;
    return text_split(*name, '=', name, &value) ? (const char *)value.data : NULL;
}

/* So that `--record --headless` is a forgotten value rather than a file of that name. */
static bool is_option(const command_line_t *line, const char *argument)
{
    if (strncmp(argument, "--", 2) != 0) {
        return false;
    }
    bytes_t name;
    split_argument(argument, &name);
    void *field;
    problem_t unknown;
    return find(line, name, &field, &unknown) != NULL;
}

bool options_parse(command_line_t *line, int argc, char **argv, problem_t *problem)
{
    int next = 0;
    while (next < argc) {
        const char *argument = argv[next++];
        if (!strcmp(argument, "--")) {
            break;
        }
        if (!strcmp(argument, "--help") || !strcmp(argument, "-h")) {
            line->wants_help = true;
            continue;
        }
        if (argument[0] != '-' || !argument[1]) {
            strings_add(&line->operands, argument);
            continue;
        }
        bytes_t name;
        const char *value = split_argument(argument, &name);
        void *field = NULL;
        const option_t *option = find(line, name, &field, problem);
        if (!option) {
            return false;
        }
        if (option->kind != OPTION_FLAG) {
            value = !value && next < argc && !is_option(line, argv[next]) ? argv[next++] : value;
            if (!value || !value[0]) {
                return FAIL(problem, STATUS_BAD_INPUT, "%s needs a value: %s %s", option->name,
                            option->name, option->value);
            }
        }
        if (!options_store(option, field, value, problem)) {
            return false;
        }
    }
    line->operands_before_dashes = line->operands.count;
    while (next < argc) {
        strings_add(&line->operands, argv[next++]);
    }
    return true;
}

void options_print_help(const command_line_t *line, FILE *out)
{
    for (size_t i = 0; i < line->group_count; i++) {
        for (const option_t *option = line->groups[i].options; option->name; option++) {
            void *field;
            problem_t never;
            /* An earlier group may have its own option of the same name. */
            if (option->help && find(line, bytes_of_text(option->name), &field, &never) == option) {
                char usage[64];
                snprintf(usage, sizeof usage, "%s %s", option->name,
                         option->value ? option->value : "");
                fprintf(out, "  %-24s %s\n", usage, option->help);
            }
        }
    }
}
