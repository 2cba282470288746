#include "native/page.h"

#include <zlib.h>

#include "base/os_files.h"
#include "base/text.h"
#include "timeline/format/replay.h"

enum {
    FILE_LIMIT = 256 << 20,
    /* Only so much of a tool's output is kept. A multiple of three needs no padding. */
    PIECE_SIZE = 3 << 20,
};

static bool add_base64(buffer_t *page, bytes_t bytes, const cache_t *cache, problem_t *problem)
{
    char *path = alloc_format("%s/page.bin", cache_scratch(cache));
    const char *const arguments[] = {"--wrap=0", path, NULL};
    bool ok = true;
    for (size_t done = 0; ok && done < bytes.size; done += PIECE_SIZE) {
        size_t size = bytes.size - done < PIECE_SIZE ? bytes.size - done : PIECE_SIZE;
        ok = os_write_file(path, (bytes_t){bytes.data + done, size}, 0, problem) &&
             tool_run_utility("base64", "coreutils", arguments, page, problem);
    }
    free(path);
    return ok;
}

static bool add_compressed(buffer_t *page, const char *path, const cache_t *cache,
                           problem_t *problem)
{
    buffer_t file = {0};
    bool ok = os_read_file(path, FILE_LIMIT, &file, problem);
    uLongf size = compressBound(file.size);
    uint8_t *packed = alloc_resize(NULL, size, 1);
    if (compress2(packed, &size, file.data, file.size, Z_DEFAULT_COMPRESSION) != Z_OK) {
        alloc_failed("memory");
    }
    ok = ok && add_base64(page, (bytes_t){packed, size}, cache, problem);
    free(packed);
    buffer_free(&file);
    return ok;
}

static void add_html_text(buffer_t *page, const char *text)
{
    for (bytes_t rest = bytes_of_text(text); rest.size;) {
        uint32_t character = text_take_character(&rest);
        if (character == '<' || character == '&') {
            buffer_format(page, "&#%u;", character);
        } else {
            text_add_character(page, character);
        }
    }
}

/* Appends the template as far as the mark, and returns what follows that. */
static const char *copy_up_to(buffer_t *page, const char *rest, const char *mark)
{
    const char *found = strstr(rest, mark);
    size_t size = found ? (size_t)(found - rest) : strlen(rest);
    buffer_add(page, rest, size);
    return rest + size + (found ? strlen(mark) : 0);
}

bool page_wrap_module(const char *path, const design_t *design, const toolchain_t *toolchain,
                      const cache_t *cache, problem_t *problem)
{
    char *template_path = alloc_format("%s/page/page.html", toolchain->runtime_folder);
    buffer_t template = {0};
    buffer_t page = {0};
    bool ok = os_read_file(template_path, FILE_LIMIT, &template, problem);
    const char *rest = copy_up_to(&page, buffer_text(&template), "{{title}}");
    add_html_text(&page, design->title);
    rest = copy_up_to(&page, rest, "{{icon}}");
    ok = ok &&
         (!design->icon.size || add_base64(&page, buffer_bytes(&design->icon), cache, problem));
    rest = copy_up_to(&page, rest, "{{module}}");
    ok = ok && add_compressed(&page, path, cache, problem);
    buffer_add_text(&page, rest);
    ok = ok && os_write_file(path, buffer_bytes(&page), 0, problem);
    buffer_free(&page);
    buffer_free(&template);
    free(template_path);
    return ok;
}

static bool check_replay(const char *path, const console_t *console, problem_t *problem)
{
    container_t file;
    if (!container_open(&file, path, problem) ||
        !container_expect(&file, FILE_REPLAY, &(cart_t){.console = console}, problem)) {
        container_close(&file);
        return false;
    }
    replay_t replay = {0};
    replay_summary_t summary;
    bool ok = replay_open(&replay, &file, &summary, problem);
    replay_close(&replay);
    return ok;
}

bool page_add_replay(buffer_t *page, const char *path, const design_t *design, const cache_t *cache,
                     problem_t *problem)
{
    static const char tag[] = "<script id=\"replay\" type=\"text/plain\">";
    buffer_t joined = {0};
    const char *rest = copy_up_to(&joined, buffer_text(page), tag);
    buffer_add_text(&joined, tag);
    bool ok = check_replay(path, design->console, problem) &&
              add_compressed(&joined, path, cache, problem);
    buffer_add_text(&joined, rest);
    buffer_free(page);
    *page = joined;
    return ok;
}
