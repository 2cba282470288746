#include "commands/sdk/sdk.h"

#include "base/text.h"

static const sdk_language_t languages[] = {
    {"c", "h", sdk_write_c},          {"rust", "rs", sdk_write_rust},
    {"zig", "zig", sdk_write_zig},    {"assemblyscript", "ts", sdk_write_assemblyscript},
    {"go", "go", sdk_write_go},       {"wat", "wat", sdk_write_wat},
    {"json", "json", sdk_write_json}, {"markdown", "md", sdk_write_markdown},
};

const sdk_language_t *sdk_language_named(const char *name, problem_t *problem)
{
    bytes_t typed = bytes_of_text(name);
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        if (text_is_word(typed, languages[i].name) || text_is_word(typed, languages[i].extension)) {
            return &languages[i];
        }
    }
    buffer_t names = {0};
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        buffer_format(&names, " %s", languages[i].name);
    }
    problem_set(problem, STATUS_BAD_INPUT, "there is no language '%s'; choose from:%s", name,
                buffer_text(&names));
    buffer_free(&names);
    return NULL;
}

const api_class_t *sdk_class(const sdk_request_t *request, size_t index)
{
    if (request->console && !index--) {
        return request->console->api;
    }
    return index < request->host_count ? request->hosts[index] : NULL;
}

void sdk_write_heading(const sdk_request_t *request, const char *comment, buffer_t *out)
{
    if (request->console) {
        buffer_format(out, "%s %s: %s\n", comment, request->console->name,
                      request->console->api->doc);
    }
    buffer_format(out, "%s " SDK_NOTICE "\n", comment);
}
