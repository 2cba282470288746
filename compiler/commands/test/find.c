#include "base/os_files.h"
#include "base/text.h"
#include "commands/test/suite.h"
#include "timeline/format/container.h"
#include "wasm/name_set.h"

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
            ARRAY_PUSH(suite, (test_case_t){.path = alloc_string(found.items[i])});
        }
    }
    strings_free(&found);
    return ok;
}

void suite_free(test_suite_t *suite)
{
    for (size_t i = 0; i < suite->count; i++) {
        free(suite->items[i].path);
        buffer_free(&suite->items[i].message);
        strings_free(&suite->items[i].details);
    }
    free(suite->items);
}
