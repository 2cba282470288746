#include "commands/standings/site.h"

#include "base/log.h"
#include "base/os_files.h"
#include "base/path.h"
#include "commands/standings/pages.h"
#include "system/installation.h"

enum { FILE_LIMIT = 1 << 30 };

static const char *const page_folders[] = {"entrants", "matches"};

typedef struct {
    const char *folder;
    pages_t pages;
    json_t *written; /* an object whose keys are paths */
    size_t differing;
    json_int_t differing_match;
} site_t;

static bool is_our_page(const char *path)
{
    problem_t ignored;
    FILE *stream = os_open_stream(path, &ignored);
    char start[sizeof PAGE_START] = "";
    bool is_ours =
        stream && fread(start, sizeof start - 1, 1, stream) && !strcmp(start, PAGE_START);
    if (stream) {
        fclose(stream);
    }
    return is_ours;
}

static bool may_replace(const char *path, problem_t *problem)
{
    return !os_file_info(path, NULL) || is_our_page(path) ||
           FAIL(problem, STATUS_BAD_INPUT,
                "%s: cartc did not write it, and will not replace it; name another folder", path);
}

/* Frees the path and the page. */
static bool write_page(site_t *self, char *path, buffer_t *html, problem_t *problem)
{
    bool ok = may_replace(path, problem) && os_write_file(path, buffer_bytes(html), 0, problem);
    json_object_set_new_nocheck(self->written, path, json_true());
    buffer_free(html);
    free(path);
    return ok;
}

static bool write_match(void *context, const footage_t *footage, problem_t *problem)
{
    site_t *self = context;
    if (footage->differs) {
        self->differing++;
        const json_t *line = json_object_get(footage->sitting, "line");
        self->differing_match = json_number_in(line, "match");
    }
    buffer_t html = {0};
    const char *page = json_string_value(json_object_get(footage->sitting, "page"));
    bool ok =
        pages_add_match(&self->pages, footage, &html, problem) &&
        write_page(self, alloc_format("%s/matches/%s.html", self->folder, page), &html, problem);
    buffer_free(&html);
    return ok;
}

static bool write_entrants(site_t *self, const highlights_t *highlights, problem_t *problem)
{
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(self->pages.rows); i++) {
        const json_t *row = json_array_get(self->pages.rows, i);
        size_t number = (size_t)json_integer_value(json_object_get(row, "entrant"));
        buffer_t html = {0};
        pages_add_entrant(&self->pages, row, json_array_get(highlights->entrants, number - 1),
                          &html);
        ok = write_page(self, alloc_format("%s/entrants/%zu.html", self->folder, number), &html,
                        problem);
    }
    return ok;
}

static bool make_folder(const site_t *self, const char *name, problem_t *problem)
{
    char *path = alloc_format("%s/%s", self->folder, name);
    bool ok = os_make_folders(path, problem);
    free(path);
    return ok;
}

static bool copy_assets(const site_t *self, problem_t *problem)
{
    char *source = installation_path("site", problem);
    strings_t assets = source ? os_paths_in(source) : (strings_t){0};
    bool ok = source && make_folder(self, ASSET_FOLDER, problem);
    for (size_t i = 0; ok && i < assets.count; i++) {
        char *path =
            alloc_format("%s/" ASSET_FOLDER "/%s", self->folder, path_name(assets.items[i]));
        buffer_t contents = {0};
        ok = os_read_file(assets.items[i], FILE_LIMIT, &contents, problem) &&
             os_write_file(path, buffer_bytes(&contents), 0, problem);
        buffer_free(&contents);
        free(path);
    }
    strings_free(&assets);
    free(source);
    return ok;
}

/* They could hold logs that are no longer meant to be public. */
static void remove_old_pages(const site_t *self, const char *name)
{
    char *folder = alloc_format("%s/%s", self->folder, name);
    strings_t names = {0};
    problem_t ignored;
    bool is_listed = os_list_folder(folder, &names, &ignored);
    for (size_t i = 0; is_listed && i < names.count; i++) {
        char *path = alloc_format("%s/%s", folder, names.items[i]);
        if (!json_object_get(self->written, path) && is_our_page(path)) {
            os_remove_file(path);
        }
        free(path);
    }
    strings_free(&names);
    free(folder);
}

bool site_publish(const site_options_t *options, tally_t *tally, const highlights_t *highlights,
                  problem_t *problem)
{
    site_t self = {options->folder, pages_new(tally), .written = json_object()};
    filming_t filming = {highlights_matches(highlights), &options->build, options->has_logs,
                         write_match, &self};
    char *index = alloc_format("%s/index.html", self.folder);
    buffer_t ranking = {0};
    pages_add_ranking(&self.pages, &ranking);
    bool ok = may_replace(index, problem);
    for (size_t i = 0; i < COUNT_OF(page_folders); i++) {
        ok = ok && make_folder(&self, page_folders[i], problem);
    }
    ok = ok && films_make(&filming, problem) && write_entrants(&self, highlights, problem) &&
         copy_assets(&self, problem) && os_write_file(index, buffer_bytes(&ranking), 0, problem);
    for (size_t i = 0; ok && i < COUNT_OF(page_folders); i++) {
        remove_old_pages(&self, page_folders[i]);
    }
    if (ok) {
        log_notice("wrote %s, with pages for %zu entrants and %zu matches", index,
                   json_array_size(self.pages.rows), json_object_size(filming.matches));
    }
    buffer_free(&ranking);
    free(index);
    json_decref(filming.matches);
    json_decref(self.written);
    pages_free(&self.pages);
    return ok && (!self.differing ||
                  FAIL(problem, STATUS_DIFFERS,
                       "played again, %zu of those matches did not give the recorded result, among "
                       "them match %" JSON_INTEGER_FORMAT "; their pages say so",
                       self.differing, self.differing_match));
}
