#include "commands/run/changes.h"

#include "base/os_files.h"
#include "base/text.h"
#include "system/file_stamp.h"
#include "system/patterns.h"

enum { HOST_SOURCE_LIMIT = 8 << 20 };

static bool lists_file(const strings_t *paths, const char *path)
{
    for (size_t i = 0; i < paths->count; i++) {
        if (!strcmp(paths->items[i], path) || os_is_same_file(paths->items[i], path)) {
            return true;
        }
    }
    return false;
}

static bool restamp(digest_t *stamp, const strings_t *paths, const strings_t *exceptions)
{
    digest_t before = *stamp;
    *stamp = (digest_t){0};
    for (size_t i = 0; i < paths->count; i++) {
        if (!lists_file(exceptions, paths->items[i])) {
            file_stamp_add(stamp, paths->items[i]);
        }
    }
    return !digest_equal(before, *stamp);
}

bool changes_in_sources(changes_t *changes)
{
    strings_t paths = {0};
    for (size_t i = 0; i < changes->patterns.count; i++) {
        patterns_find(changes->patterns.items[i], &paths);
    }
    bool has_changed = restamp(&changes->sources_stamp, &paths, &changes->carts);
    strings_free(&paths);
    return has_changed;
}

bool changes_in_inputs(changes_t *changes)
{
    return restamp(&changes->inputs_stamp, &changes->inputs, &(strings_t){0});
}

void changes_follow_sources(changes_t *changes, const launch_request_t *request)
{
    strings_free(&changes->patterns);
    strings_free(&changes->carts);
    if (request->is_project) {
        strings_add(&changes->patterns, PROJECT_FILE_NAME);
    }
    project_add_values(&request->project, "sources", &changes->patterns);
    strings_add_all(&changes->carts, &request->build.inputs);
    changes_in_sources(changes);
}

static void add_input(changes_t *changes, const char *path)
{
    if (path && !lists_file(&changes->inputs, path)) {
        strings_add(&changes->inputs, path);
        file_stamp_add(&changes->inputs_stamp, path);
    }
}

void changes_add_inputs(changes_t *changes, const strings_t *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        add_input(changes, paths->items[i]);
    }
}

/* The name in a line such as #include "name". */
static bool take_included_name(bytes_t line, bytes_t *name)
{
    bytes_t before;
    bytes_t directive;
    bytes_t after;
    return text_split(line, '#', &before, &line) && text_split(line, '"', &directive, &line) &&
           bytes_equal_text(text_trimmed(directive), "include") &&
           text_split(line, '"', name, &after);
}

/* The C compiler lists only the headers that it finds, and none if `make` has failed first. */
static void add_named_headers(changes_t *changes, const char *path)
{
    buffer_t text = {0};
    problem_t ignored;
    char *folder = path_folder(path);
    bool is_read = os_read_file(path, HOST_SOURCE_LIMIT, &text, &ignored);
    for (bytes_t rest = buffer_bytes(&text), line, name; is_read && text_take_line(&rest, &line);) {
        if (take_included_name(line, &name)) {
            char *written = alloc_format("%.*s", BYTES_ARGS(name));
            char *header = path_from(folder, written);
            add_input(changes, header);
            free(header);
            free(written);
        }
    }
    free(folder);
    buffer_free(&text);
}

void changes_follow_inputs(changes_t *changes, const launch_request_t *request)
{
    const build_options_t *build = &request->build;
    strings_free(&changes->inputs);
    changes->inputs_stamp = (digest_t){0};
    changes_add_inputs(changes, &build->hosts);
    for (size_t i = 0; i < changes->inputs.count; i++) {
        add_named_headers(changes, changes->inputs.items[i]);
    }
    changes_add_inputs(changes, &build->inputs);
    changes_add_inputs(changes, &build->profiles);
    add_input(changes, build->font);
    add_input(changes, build->icon);
}

void changes_free(changes_t *changes)
{
    strings_free(&changes->patterns);
    strings_free(&changes->carts);
    strings_free(&changes->inputs);
}
