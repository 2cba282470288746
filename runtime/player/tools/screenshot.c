#include "player/tools/screenshot.h"

#include "base/os_files.h"
#include "base/path.h"
#include "base/text.h"
#include "media/png_file.h"

static bool is_text(const console_t *console, const char *path)
{
    return console->draw_as_text && path_has_extension(path, console->text_extension);
}

bool screenshot_check_path(const console_t *console, const char *path, problem_t *problem)
{
    if (is_text(console, path) || (console->draw && path_has_extension(path, "png"))) {
        return true;
    }
    bool has_both = console->draw && console->draw_as_text;
    return FAIL(problem, STATUS_BAD_INPUT, "%s: the name of a screenshot must end in .%s%s%s", path,
                console->draw ? "png" : "", has_both ? " or ." : "",
                console->draw_as_text ? console->text_extension : "");
}

uint32_t screenshot_size(const player_t *player)
{
    number_option_t size = player->options.size;
    return size.given ? (uint32_t)size.value : PLAYER_DEFAULT_PICTURE_SIZE;
}

/* A text file is shown at a terminal, which must not obey what the guest wrote. */
static void escape_controls(buffer_t *text)
{
    buffer_t escaped = {0};
    bytes_t lines = buffer_bytes(text);
    if (lines.size) {
        lines.size -= lines.data[lines.size - 1] == '\n';
        text_add_log_lines(&escaped, "", lines);
    }
    buffer_free(text);
    *text = escaped;
}

bool screenshot_write(player_t *player, const char *path, problem_t *problem)
{
    const game_t *game = session_game(player->session);
    const console_t *console = game->console;
    if (!screenshot_check_path(console, path, problem)) {
        return false;
    }
    if (!is_text(console, path)) {
        return png_file_write(console->draw(game->state, screenshot_size(player)), path, problem);
    }
    buffer_t text = {0};
    console->draw_as_text(game->state, screenshot_size(player), &text);
    if (path_has_extension(path, "txt")) {
        escape_controls(&text);
    }
    bool ok = os_write_file(path, buffer_bytes(&text), 0, problem);
    buffer_free(&text);
    return ok;
}
