#include "base/log.h"
#include "base/os_files.h"
#include "base/text.h"
#include "commands/test/suite.h"
#include "timeline/format/container.h"
#include "wasm/name_set.h"

#define SHARED_CHECKS "all.checks"

/* By its name, so that a damaged replay fails rather than being passed over; or by its header. */
static bool is_replay(const char *path)
{
    if (path_has_extension(path, "replay")) {
        return true;
    }
    container_t file;
    problem_t ignored;
    bool has_header = container_open(&file, path, &ignored) && file.kind == FILE_REPLAY;
    container_close(&file);
    return has_header;
}

/* Links may lead back to a folder that has been searched. */
static bool is_first_visit(name_set_t *visited, const char *folder)
{
    size_t count = visited->names.count;
    char *real_path = os_real_path(folder);
    name_set_add(visited, bytes_of_text(real_path ? real_path : folder));
    free(real_path);
    return visited->names.count > count;
}

static char *with_extension(const char *path, const char *extension)
{
    bytes_t stem = path_stem(path);
    return alloc_format("%.*s.%s", (int)((const char *)stem.data - path) + (int)stem.size, path,
                        extension);
}

/* Otherwise a misspelt name would turn its checks off without a word. */
static void warn_if_unused(const char *path)
{
    char *replay = with_extension(path, "replay");
    if (strcmp(path_name(path), SHARED_CHECKS) != 0 && !os_file_info(replay, NULL)) {
        log_notice("warning: %s is not used, since there is no %s", path, replay);
    } else if (strcmp(path + strlen(path) - strlen("checks"), "checks") != 0) {
        log_notice("warning: %s is not used; its name must end in .checks", path);
    }
    free(replay);
}

/* Takes the path. */
static void add_if_there(strings_t *list, char *path)
{
    if (os_file_info(path, NULL)) {
        strings_add(list, path);
    }
    free(path);
}

/* Those of this folder, after those of the folders above it. A path is kept as the user gave it for
 * as long as it names the same folder. */
static void add_shared_checks(strings_t *list, const char *folder)
{
    char *real = os_real_path(folder);
    if (real && strcmp(real, "/") != 0) {
        char *parent = path_folder(folder);
        char *real_parent = path_folder(real);
        add_shared_checks(list, os_is_same_file(parent, real_parent) ? parent : real_parent);
        free(real_parent);
        free(parent);
    }
    add_if_there(list, strcmp(folder, ".") ? path_from(folder, SHARED_CHECKS)
                                           : alloc_string(SHARED_CHECKS));
    free(real);
}

static test_case_t make_case(const char *path)
{
    test_case_t test = {.path = alloc_string(path)};
    char *folder = path_folder(path);
    add_shared_checks(&test.checks, folder);
    if (!bytes_equal_text(path_stem(path), "all")) {
        add_if_there(&test.checks, with_extension(path, "checks"));
    }
    free(folder);
    return test;
}

bool test_case_read_checks(const test_case_t *test, checks_t *checks, problem_t *problem)
{
    for (size_t i = 0; i < test->checks.count; i++) {
        if (!checks_read(checks, test->checks.items[i], problem)) {
            return false;
        }
    }
    return true;
}

static bool search(const char *folder, name_set_t *visited, strings_t *found, problem_t *problem)
{
    strings_t names = {0};
    bool ok = !is_first_visit(visited, folder) || os_list_folder(folder, &names, problem);
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (size_t i = 0; ok && i < names.count; i++) {
        if (names.items[i][0] == '.') {
            continue;
        }
        char *path = alloc_format("%s%s%s", folder, slash, names.items[i]);
        os_file_info_t info;
        if (os_file_info(path, &info) && info.is_folder) {
            ok = search(path, visited, found, problem);
        } else if (path_has_extension(path, "checks")) {
            warn_if_unused(path);
        } else if (is_replay(path)) {
            strings_add(found, path);
        }
        free(path);
    }
    strings_free(&names);
    return ok;
}

static bool collect(const strings_t *places, strings_t *found, problem_t *problem)
{
    name_set_t visited = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < places->count; i++) {
        const char *place = places->items[i];
        os_file_info_t info;
        if (!os_file_info(place, &info)) {
            ok = FAIL(problem, STATUS_BAD_INPUT, "%s: there is no such replay or folder", place);
        } else if (info.is_folder) {
            ok = search(place, &visited, found, problem);
        } else {
            strings_add(found, place);
        }
    }
    name_set_free(&visited);
    return ok;
}

bool suite_find(const strings_t *places, shard_t shard, test_suite_t *suite, problem_t *problem)
{
    strings_t found = {0};
    bool ok = collect(places, &found, problem) &&
              (found.count || FAIL(problem, STATUS_BAD_INPUT,
                                   "no replay %s%s; record one with: GAME --record NAME.replay",
                                   places->count == 1 ? "is in " : "was found",
                                   places->count == 1 ? places->items[0] : ""));
    strings_sort(&found);
    uint64_t number = 0;
    for (size_t i = 0; ok && i < found.count; i++) {
        bool is_repeat = i && !strcmp(found.items[i], found.items[i - 1]);
        if (!is_repeat && shard_holds(shard, number++)) {
            ARRAY_PUSH(suite, make_case(found.items[i]));
        }
    }
    strings_free(&found);
    return ok;
}

void suite_reset(test_suite_t *suite)
{
    for (test_case_t *test = suite->items; test < suite->items + suite->count; test++) {
        buffer_free(&test->message);
        strings_free(&test->details);
        *test = (test_case_t){test->path, .checks = test->checks};
    }
}

void suite_free(test_suite_t *suite)
{
    suite_reset(suite);
    for (size_t i = 0; i < suite->count; i++) {
        free(suite->items[i].path);
        strings_free(&suite->items[i].checks);
    }
    free(suite->items);
}
