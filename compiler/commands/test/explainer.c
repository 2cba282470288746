#include "commands/test/explainer.h"

#include <inttypes.h>

#include "base/text.h"

enum { LAST_WORDS = 3 };

static bool build(explainer_t *explainer)
{
    build_options_t options = *explainer->options;
    options.profiles = (strings_t){0};
    options.emit_c = NULL;
    build_kind_t kind = {
        .has_tools = true, .is_quick = true, .is_quiet = true, .debugging = DEBUG_CHECKED};
    return explainer->game.executable ||
           (!explainer->failure.status && pipeline_build(&options, kind, explainer->cache,
                                                         &explainer->game, &explainer->failure));
}

bool take_title(bytes_t *message, const char *title)
{
    size_t size = strlen(title);
    bool has_title =
        message->size > size && !memcmp(message->data, title, size) && message->data[size] == ':';
    *message = has_title ? text_trimmed(bytes_after(*message, size + 1)) : *message;
    return has_title;
}

/* A panic's message is the last that the cart logs. */
static void add_last_words(const char *title, bytes_t errors, strings_t *lines)
{
    bytes_t latest[LAST_WORDS];
    size_t count = 0;
    for (bytes_t line; text_take_line(&errors, &line);) {
        if (line.size && !take_title(&line, title)) {
            latest[count++ % LAST_WORDS] = line;
        }
    }
    for (size_t i = count > LAST_WORDS ? count - LAST_WORDS : 0; i < count; i++) {
        strings_add_format(lines, "logged: %.*s", BYTES_ARGS(latest[i % LAST_WORDS]));
    }
}

void explainer_add_lines(explainer_t *explainer, const char *replay, uint64_t time_limit,
                         strings_t *lines)
{
    if (!build(explainer)) {
        strings_add_format(lines, "no backtrace: %s", explainer->failure.text);
        return;
    }
    trace_reader_t trace = {0};
    trace_reader_begin(&trace, explainer->cache);
    strings_t argv = {0};
    strings_add(&argv, explainer->game.executable);
    strings_add(&argv, "--headless");
    strings_add_format(&argv, "--replay=%s", replay);
    strings_add_format(&argv, "--time-limit=%" PRIu64, time_limit);
    strings_add_format(&argv, "--trace=%s", trace.path);
    os_result_t result;
    problem_t problem;
    if (!os_run(&(os_command_t){.argv = argv.items}, &result, &problem)) {
        strings_add_format(lines, "no backtrace: %s", problem.text);
    }
    add_last_words(explainer->game.title, buffer_bytes(&result.errors), lines);
    trace_reader_add_lines(&trace, &explainer->game, explainer->cache, lines);
    os_result_free(&result);
    strings_free(&argv);
    trace_reader_free(&trace);
}

void explainer_free(explainer_t *explainer)
{
    built_game_free(&explainer->game);
}
