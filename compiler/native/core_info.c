#include "native/core_info.h"

#include "base/text.h"

/* The format has no escapes, and a value ends at a quote or with its line. */
static void add_entry(buffer_t *text, const char *key, const char *value)
{
    buffer_format(text, "%s = \"", key);
    size_t start = text->size;
    text_add_escaped(text, bytes_of_text(value));
    for (size_t i = start; i < text->size; i++) {
        text->data[i] = text->data[i] == '"' ? '\'' : text->data[i];
    }
    buffer_add_text(text, "\"\n");
}

void core_info_write(const char *title, const console_t *console, buffer_t *text)
{
    const char *const entries[][2] = {
        {"display_name", title},
        {"corename", title},
        {"categories", "Game"},
        {"systemname", title},
        {"supported_extensions", ""},
        {"supports_no_game", "true"},
        {"single_purpose", "true"},
        {"savestate", "true"},
        {"savestate_features", "deterministic"},
        {"libretro_saves", console->save_limit ? "true" : "false"},
        {"input_descriptors", "true"},
        {"cheats", "false"},
        {"core_options", "false"},
        {"hw_render", "false"},
        {"description", "A game that was built with cartc. It needs no content."},
    };
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        add_entry(text, entries[i][0], entries[i][1]);
    }
}
