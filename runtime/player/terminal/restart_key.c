#include "player/terminal/restart_key.h"

#include "base/os_files.h"
#include "base/text.h"
#include "timeline/key_help.h"
#include "timeline/tokens.h"

/* The window reads the same line, and knows more keys, so an unknown one is no mistake here. */
static uint8_t key_among(bytes_t sources)
{
    buffer_t token = {0};
    size_t count = 0;
    for (bytes_t word; text_take_word(&sources, &word);) {
        if (!memchr(word.data, ':', word.size)) { /* a controller's button has one */
            buffer_format(&token, "key=%.*s", BYTES_ARGS(word));
            count++;
        }
    }
    controls_t controls = {0};
    problem_t problem;
    bool is_known = count == 1 && tokens_parse(buffer_bytes(&token), &controls, &problem);
    buffer_free(&token);
    return is_known ? controls.key : 0;
}

uint8_t restart_key_load(const char *folder)
{
    char *path = folder ? alloc_format("%s/" CONTROLS_FILE_NAME, folder) : NULL;
    buffer_t file = {0};
    problem_t problem;
    uint8_t key = 0;
    if (path && os_read_file(path, CONTROLS_FILE_LIMIT, &file, &problem)) {
        bytes_t text = text_without_mark(buffer_bytes(&file));
        for (bytes_t line, comment, name, sources; text_take_line(&text, &line);) {
            text_split(line, '#', &line, &comment);
            if (text_split(line, '=', &name, &sources) &&
                text_is_word(text_trimmed(name), action_infos[ACTION_RESTART].name)) {
                key = key_among(sources);
            }
        }
    }
    buffer_free(&file);
    free(path);
    return key;
}
