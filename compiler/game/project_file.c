#include "game/project_file.h"

#include <ctype.h>
#include <ini.h>

#include "base/text.h"

typedef struct {
    const project_key_t *keys;
    project_file_t *file;
    problem_t *problem;
    bytes_t rest;
    unsigned line;
    bytes_t value; /* of that line */
    unsigned failed_line;
} parser_t;

static bool is_one_of(bytes_t text, const char *characters)
{
    return text.size && text.data[0] && strchr(characters, text.data[0]);
}

/* A # needs a space after it too, since titles and file names have them. */
static bool is_comment(bytes_t text)
{
    return is_one_of(text, ";") ||
           (is_one_of(text, "#") && (text.size == 1 || isspace(text.data[1])));
}

/* Whether all of the text, but for a comment, is in one pair of quotes. */
static bool is_quoted(bytes_t text, bytes_t *inside)
{
    return text_take_quoted(&text, inside) &&
           (!text_trimmed(text).size || is_one_of(text_trimmed(text), ";#"));
}

static void add_text(strings_t *values, bytes_t text)
{
    bytes_t value;
    if (!is_quoted(text, &value)) {
        value = (bytes_t){text.data, 0};
        while (value.size < text.size && !((!value.size || isspace(text.data[value.size - 1])) &&
                                           is_comment(bytes_after(text, value.size)))) {
            value.size++;
        }
    }
    value = text_trimmed(value);
    if (value.size) {
        strings_add_format(values, "%.*s", BYTES_ARGS(value));
    }
}

/* Quotes open where a word starts, and after an = as in CFLAGS="-O2 -g". Any other is a letter. */
static bool take_word(bytes_t *text, const char *gaps, buffer_t *word, problem_t *problem)
{
    for (bool may_open = true; text->size && !is_one_of(*text, gaps);) {
        const char *quote = may_open ? text_closing_quote(*text) : NULL;
        bytes_t part = {text->data, 1};
        if (!quote) {
            *text = bytes_after(*text, 1);
        } else if (!text_take_quoted(text, &part)) {
            return FAIL(problem, STATUS_BAD_INPUT, "the quote before %.*s is never closed",
                        BYTES_ARGS(bytes_after(*text, strlen(quote))));
        }
        buffer_add_bytes(word, part);
        may_open = !quote && is_one_of(part, "=");
    }
    return true;
}

static bool add_words(strings_t *values, bytes_t text, project_form_t form, problem_t *problem)
{
    const char *gaps = form == PROJECT_COMMAND ? " \t" : " \t,";
    bytes_t inside;
    if (form != PROJECT_PATHS && is_quoted(text, &inside)) {
        text = inside;
    }
    bool ok = true;
    while (ok && text.size && !is_comment(text)) {
        if (is_one_of(text, gaps)) {
            text = bytes_after(text, 1);
            continue;
        }
        bool is_for_shell = form == PROJECT_COMMAND && is_one_of(text, "&|<>");
        buffer_t word = {0};
        ok = take_word(&text, gaps, &word, problem) &&
             (!is_for_shell || FAIL(problem, STATUS_BAD_INPUT,
                                    "the command runs without a shell, so it cannot use %s; put it "
                                    "in a script or a Makefile",
                                    buffer_text(&word)));
        if (word.size) {
            strings_add(values, buffer_text(&word));
        }
        buffer_free(&word);
    }
    return ok;
}

static bool is_list(const project_key_t *key)
{
    return key->form == PROJECT_PATHS || key->form == PROJECT_NAMES;
}

static bytes_t singular(bytes_t name)
{
    return name.size && name.data[name.size - 1] == 's' ? (bytes_t){name.data, name.size - 1}
                                                        : name;
}

static const project_key_t *find_key(const parser_t *parser, const char *typed)
{
    bytes_t bare = bytes_of_text(typed + strspn(typed, "-"));
    is_quoted(bare, &bare);
    buffer_t plain = {0};
    for (size_t i = 0; i < bare.size; i++) {
        buffer_add_byte(
            &plain, is_one_of(bytes_after(bare, i), "_ ") ? '-' : (uint8_t)tolower(bare.data[i]));
    }
    nearest_t nearest = {.typed = buffer_bytes(&plain)};
    const project_key_t *key = parser->keys;
    for (; key->name; key++) {
        bytes_t name = bytes_of_text(key->name);
        if (is_list(key) ? bytes_equal(singular(name), singular(nearest.typed))
                         : bytes_equal(name, nearest.typed)) {
            break;
        }
        nearest_offer(&nearest, name);
    }
    if (!key->name && nearest_is_close(&nearest)) {
        problem_set(parser->problem, STATUS_BAD_INPUT, "unknown key '%s'; did you mean %.*s?",
                    typed, BYTES_ARGS(nearest.best));
    } else if (!key->name) {
        problem_set(parser->problem, STATUS_BAD_INPUT,
                    "unknown key '%s'; the keys are files, replays, sources, make and cartc's long "
                    "options",
                    typed);
    }
    buffer_free(&plain);
    return key->name ? key : NULL;
}

static bool set(parser_t *parser, const project_key_t *key)
{
    project_file_t *file = parser->file;
    size_t index = 0;
    while (index < file->count && file->items[index].name != key->name) {
        index++;
    }
    if (index == file->count) {
        ARRAY_PUSH(file, (project_setting_t){key->name, key->form, .line = parser->line});
    }
    project_setting_t *setting = &file->items[index];
    if (setting->values.count && !is_list(key)) {
        return FAIL(parser->problem, STATUS_BAD_INPUT, "%s was given a value on line %u already",
                    key->name, setting->line);
    }
    if (key->form == PROJECT_TEXT) {
        add_text(&setting->values, parser->value);
        return true;
    }
    return add_words(&setting->values, parser->value, key->form, parser->problem);
}

/* inih's own value is cut at 200 bytes, and at a semicolon even in quotes. */
static int on_key(void *context, const char *section, const char *name, const char *value)
{
    (void)section, (void)value;
    parser_t *parser = context;
    const project_key_t *key = find_key(parser, name);
    parser->failed_line = key && set(parser, key) ? 0 : parser->line;
    return !parser->failed_line;
}

/* inih takes any indented line to go on with the key above. Only one that has no key should. */
static char *next_line(char *buffer, int size, void *context)
{
    parser_t *parser = context;
    bytes_t line;
    if (parser->failed_line || !text_take_line(&parser->rest, &line)) {
        return NULL;
    }
    parser->line++;
    bytes_t bare = text_trimmed(line);
    size_t key_size = 0;
    while (key_size < bare.size && !is_one_of(bytes_after(bare, key_size), "=:")) {
        key_size++;
    }
    bool has_key = key_size < bare.size;
    parser->value = has_key ? text_trimmed(bytes_after(bare, key_size + 1)) : bare;
    bool goes_on = !has_key && bare.data != line.data && !is_one_of(bare, "[");
    snprintf(buffer, (size_t)size - 2, "%s%.*s", goes_on ? " " : "", BYTES_ARGS(bare));
    return buffer;
}

bool project_file_parse(bytes_t text, const project_key_t *keys, project_file_t *file,
                        problem_t *problem)
{
    parser_t parser = {keys, file, problem, .rest = text_without_mark(text)};
    if (!text_check_encoding(text, problem)) {
        problem_add_context(problem, PROJECT_FILE_NAME);
        return false;
    }
    if (!text_is_utf8(text) || (text.size && memchr(text.data, 0, text.size))) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    PROJECT_FILE_NAME ": it is not UTF-8 text; save it as UTF-8");
    }
    int bad_line = ini_parse_stream(next_line, &parser, on_key, &parser);
    if (!bad_line) {
        return true;
    }
    if ((unsigned)bad_line != parser.failed_line) {
        problem_set(problem, STATUS_BAD_INPUT, "expected KEY = VALUE, or a comment after #");
    }
    problem_add_context(problem, PROJECT_FILE_NAME ":%d", bad_line);
    return false;
}

void project_file_free(project_file_t *file)
{
    for (size_t i = 0; i < file->count; i++) {
        strings_free(&file->items[i].values);
    }
    free(file->items);
    *file = (project_file_t){0};
}

const project_setting_t *project_file_find(const project_file_t *file, const char *name)
{
    for (size_t i = 0; i < file->count; i++) {
        if (!strcmp(file->items[i].name, name) && file->items[i].values.count) {
            return &file->items[i];
        }
    }
    return NULL;
}
