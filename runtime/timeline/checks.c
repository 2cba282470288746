#include "timeline/checks.h"

#include <inttypes.h>

#include "base/os_files.h"
#include "base/text.h"

enum { CHECKS_SIZE_LIMIT = 1 << 20 };

static bool parse_moment(bytes_t words, check_t *check)
{
    bytes_t word = {0};
    text_take_word(&words, &word);
    if (text_is_word(word, "always") || text_is_word(word, "sometime") ||
        text_is_word(word, "sometimes")) {
        check->moment = text_is_word(word, "always") ? CHECK_ALWAYS : CHECK_SOMETIME;
        return !text_take_word(&words, &word);
    }
    if (!text_is_word(word, "at") || !text_take_word(&words, &word) ||
        ((text_is_word(word, "frame") || text_is_word(word, "the")) &&
         !text_take_word(&words, &word))) {
        return false;
    }
    check->moment = text_is_word(word, "end") ? CHECK_AT_END : CHECK_AT_FRAME;
    return (check->moment == CHECK_AT_END ||
            (text_to_u64(word, &check->frame) && check->frame < GAME_FRAME_LIMIT)) &&
           !text_take_word(&words, &word);
}

static bool parse_setting(checks_t *checks, bytes_t line)
{
    bytes_t word;
    text_split(line, '#', &line, &word);
    if (line.size < strlen("output") ||
        !text_is_word((bytes_t){line.data, strlen("output")}, "output")) {
        return false;
    }
    word = text_trimmed(bytes_after(line, strlen("output")));
    word =
        text_trimmed(bytes_after(word, word.size && (word.data[0] == ':' || word.data[0] == '=')));
    checks->ignores_output = text_is_word(word, "off");
    return checks->ignores_output || text_is_word(word, "on");
}

static bool parse_line(checks_t *checks, bytes_t line, check_t check, problem_t *problem)
{
    bytes_t moment;
    if (!line.size || line.data[0] == '#' || (line.size > 1 && !memcmp(line.data, "//", 2)) ||
        parse_setting(checks, line)) {
        return true;
    }
    if (!text_split(line, ':', &moment, &check.text) || !parse_moment(moment, &check)) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "a line starts with 'at FRAME:', 'at end:', 'always:' or 'sometime:', or is "
                    "'output off'");
    }
    bool ok = condition_parse(&check.condition, &check.text, problem);
    ARRAY_PUSH(&checks->checks, check);
    return ok;
}

/* Text that was pasted from a page or a word processor has other kinds of space. */
static void keep_with_plain_spaces(checks_t *checks, bytes_t text)
{
    buffer_t plain = {0};
    while (text.size) {
        uint32_t character = text_take_character(&text);
        text_add_character(&plain, character == 0xA0 || character == 0x202F || character == 0x3000
                                       ? ' '
                                   : character ? character
                                               : TEXT_REPLACEMENT);
    }
    strings_add(&checks->texts, buffer_text(&plain));
    buffer_free(&plain);
}

bool checks_parse(checks_t *checks, bytes_t text, const char *path, problem_t *problem)
{
    if (!text_check_encoding(text, problem)) {
        problem_add_context(problem, "%s", path);
        return false;
    }
    strings_add(&checks->texts, path);
    check_t check = {.path = checks->texts.items[checks->texts.count - 1]};
    keep_with_plain_spaces(checks, text_without_mark(text));
    text = bytes_of_text(checks->texts.items[checks->texts.count - 1]);
    for (bytes_t line; text_take_line(&text, &line);) {
        check.line++;
        if (!parse_line(checks, text_trimmed(line), check, problem)) {
            problem_add_context(problem, "%s:%u", path, check.line);
            return false;
        }
    }
    return true;
}

bool checks_read(checks_t *checks, const char *path, problem_t *problem)
{
    buffer_t text = {0};
    bool ok = os_read_file(path, CHECKS_SIZE_LIMIT, &text, problem) &&
              checks_parse(checks, buffer_bytes(&text), path, problem);
    buffer_free(&text);
    return ok;
}

bool checks_bind(checks_t *checks, const cart_t *cart, problem_t *problem)
{
    for (size_t i = 0; i < checks->checks.count; i++) {
        check_t *check = &checks->checks.items[i];
        if (!condition_bind(&check->condition, cart, problem)) {
            problem_add_context(problem, "%s:%u", check->path, check->line);
            return false;
        }
    }
    return true;
}

void checks_free(checks_t *checks)
{
    for (size_t i = 0; i < checks->checks.count; i++) {
        condition_free(&checks->checks.items[i].condition);
    }
    free(checks->checks.items);
    strings_free(&checks->texts);
    *checks = (checks_t){0};
}

/* One that is for the end is tried on every frame, since a trap leaves nothing to read. */
void checks_try(checks_t *checks, game_t *game, uint64_t position)
{
    for (size_t i = 0; i < checks->checks.count; i++) {
        check_t *check = &checks->checks.items[i];
        if (check->is_settled ||
            (check->moment == CHECK_AT_FRAME && check->frame != game->frame - 1)) {
            continue;
        }
        check->was_tried = true;
        check->holds = condition_holds(&check->condition, game);
        check->frame = game->frame - 1;
        check->position = position;
        check->is_settled = check->moment == CHECK_AT_FRAME ||
                            (check->moment == CHECK_ALWAYS && !check->holds) ||
                            (check->moment == CHECK_SOMETIME && check->holds);
    }
}

void check_describe_failure(const check_t *check, const game_t *game, buffer_t *text)
{
    text_add_escaped(text, bytes_of_text(check->path));
    buffer_format(text, ":%u: ", check->line);
    if (!check->was_tried && check->moment == CHECK_AT_FRAME) {
        buffer_format(text,
                      "frame %" PRIu64 " is never reached; the run stops before frame %" PRIu64,
                      check->frame, game->frame);
        return;
    }
    text_add_escaped(text, check->text);
    buffer_add_text(text,
                    check->moment == CHECK_SOMETIME ? " is never true, up to" : " is false on");
    buffer_format(text, check->was_tried ? " frame %" PRIu64 : " the start", check->frame);
    buffer_add_text(text, ", where ");
    size_t size = text->size;
    condition_describe_values(&check->condition, text);
    buffer_truncate(text, text->size > size ? text->size : size - strlen(", where "));
}

bool check_conclude(check_t *check, game_t *game, buffer_t *text)
{
    if (check->holds || (!check->was_tried && check->moment == CHECK_ALWAYS)) {
        return true;
    }
    if (!check->was_tried && check->moment != CHECK_AT_FRAME &&
        condition_holds(&check->condition, game)) {
        return true;
    }
    check_describe_failure(check, game, text);
    return false;
}
