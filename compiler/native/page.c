#include "native/page.h"

#include "base/os_files.h"
#include "system/markup.h"
#include "timeline/format/replay.h"

enum { FILE_LIMIT = 256 << 20 };

static bool add_file(buffer_t *page, const char *path, problem_t *problem)
{
    buffer_t file = {0};
    bool ok = os_read_file(path, FILE_LIMIT, &file, problem);
    markup_add_packed(page, buffer_bytes(&file));
    buffer_free(&file);
    return ok;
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
                      problem_t *problem)
{
    char *template_path = alloc_format("%s/page/page.html", toolchain->runtime_folder);
    buffer_t template = {0};
    buffer_t page = {0};
    bool ok = os_read_file(template_path, FILE_LIMIT, &template, problem);
    const char *rest = copy_up_to(&page, buffer_text(&template), "{{title}}");
    markup_add_text(&page, bytes_of_text(design->title));
    rest = copy_up_to(&page, rest, "{{icon}}");
    markup_add_base64(&page, buffer_bytes(&design->icon));
    rest = copy_up_to(&page, rest, "{{module}}");
    ok = ok && add_file(&page, path, problem);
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

bool page_add_replay(buffer_t *page, const char *path, const design_t *design, problem_t *problem)
{
    static const char tag[] = "<script id=\"replay\" type=\"text/plain\">";
    buffer_t joined = {0};
    const char *rest = copy_up_to(&joined, buffer_text(page), tag);
    buffer_add_text(&joined, tag);
    bool ok = check_replay(path, design->console, problem) && add_file(&joined, path, problem);
    buffer_add_text(&joined, rest);
    buffer_free(page);
    *page = joined;
    return ok;
}
