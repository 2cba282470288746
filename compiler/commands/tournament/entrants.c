#include "commands/tournament/entrants.h"

#include "base/log.h"
#include "base/os_files.h"
#include "base/os_program.h"
#include "base/text.h"

enum { ENTRANT_FILE_LIMIT = 64 << 20 };

bool entrant_read_file(const char *path, buffer_t *contents, digest_hex_t *hash, problem_t *problem)
{
    os_file_info_t info;
    if (os_file_info(path, &info) && !info.is_regular) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s: it is not an ordinary file", path);
    }
    bool ok = os_read_file(path, ENTRANT_FILE_LIMIT, contents, problem);
    if (ok) {
        *hash = digest_hex(digest_of(buffer_bytes(contents)));
    }
    return ok;
}

bool entrant_hash_file(const char *path, digest_hex_t *hash, problem_t *problem)
{
    buffer_t contents = {0};
    bool ok = entrant_read_file(path, &contents, hash, problem);
    buffer_free(&contents);
    return ok;
}

static bool compile(const char *file, const build_options_t *common, compile_limits_t limits,
                    cache_t *cache, problem_t *problem)
{
    build_options_t options = *common;
    options.inputs = (strings_t){0};
    strings_add(&options.inputs, file);
    bool ok = pipeline_compile_seat(&options, limits, cache, problem);
    strings_free(&options.inputs);
    return ok;
}

static void disqualify(json_t *list, const entrant_t *entrant, const char *reason)
{
    const char *file = entrant->file;
    size_t size = strlen(file);
    reason += !strncmp(reason, file, size) && !strncmp(reason + size, ": ", 2) ? size + 2 : 0;
    log_notice("%s is disqualified: %s", file, reason);
    json_t *name = json_from_text(bytes_of_text(file));
    size_t place = json_array_size(list);
    while (place &&
           strcmp(json_string_value(json_object_get(json_array_get(list, place - 1), "file")),
                  json_string_value(name)) > 0) {
        place--;
    }
    json_array_insert_new(list, place,
                          json_pack("{so ss so}", "file", name, "hash", entrant->hash.text,
                                    "reason", json_from_text(bytes_of_text(reason))));
}

static int compare_entrants(const void *left, const void *right)
{
    const entrant_t *one = left;
    const entrant_t *other = right;
    int order = strcmp(path_name(one->file), path_name(other->file));
    order = order ? order : strcmp(one->hash.text, other->hash.text);
    return order ? order : strcmp(one->file, other->file);
}

/* A name that is mistyped is the organiser's fault, and no reason to disqualify anyone. */
static bool all_exist(const strings_t *files, problem_t *problem)
{
    for (size_t i = 0; i < files->count; i++) {
        if (!os_file_info(files->items[i], NULL)) {
            return FAIL(problem, STATUS_BAD_INPUT, "%s: there is no such file", files->items[i]);
        }
    }
    return files->count <= ENTRANT_LIMIT ||
           FAIL(problem, STATUS_BAD_INPUT, "there are more entrants than the limit of %d",
                ENTRANT_LIMIT);
}

bool entrants_qualify(entrants_t *entrants, json_t *disqualified, const build_options_t *options,
                      compile_limits_t limits, cache_t *cache, problem_t *problem)
{
    if (!all_exist(&options->inputs, problem)) {
        return false;
    }
    for (size_t i = 0; i < options->inputs.count; i++) {
        entrant_t entrant = {.file = options->inputs.items[i]};
        if (entrant_hash_file(entrant.file, &entrant.hash, problem) &&
            compile(entrant.file, options, limits, cache, problem)) {
            ARRAY_PUSH(entrants, entrant);
        } else if (os_stop_requested()) {
            return FAIL(problem, STATUS_SYSTEM, "interrupted");
        } else if (problem->status == STATUS_BAD_INPUT) {
            disqualify(disqualified, &entrant, problem->text);
        } else {
            return false;
        }
    }
    if (!entrants->count) {
        return FAIL(problem, STATUS_BAD_INPUT, "every entrant is disqualified");
    }
    qsort(entrants->items, entrants->count, sizeof *entrants->items, compare_entrants);
    return true;
}

static bool are_namesakes(const entrant_t *one, const entrant_t *other)
{
    return !strcmp(path_name(one->file), path_name(other->file));
}

static bool ends_with_parts(const char *path, const char *parts)
{
    if (strlen(path) < strlen(parts)) {
        return false;
    }
    const char *end = path + strlen(path) - strlen(parts);
    return !strcmp(end, parts) && (end == path || end[-1] == '/');
}

/* Its name, with as many folders as tell it apart: ann/out/bot.wasm from bob/out/bot.wasm. */
static const char *telling_part(const entrants_t *entrants, size_t index)
{
    const char *file = entrants->items[index].file;
    const char *part = path_name(file);
    size_t first = index;
    while (first && are_namesakes(&entrants->items[first - 1], &entrants->items[index])) {
        first--;
    }
    for (size_t i = first;
         i < entrants->count && are_namesakes(&entrants->items[i], &entrants->items[index]); i++) {
        const char *other = entrants->items[i].file;
        while (part > file && strcmp(file, other) != 0 && ends_with_parts(other, part)) {
            do {
                part--;
            } while (part > file && part[-1] != '/');
        }
    }
    return part;
}

uint64_t *entrants_keys(const entrants_t *entrants)
{
    uint64_t *keys = alloc_zeroed(entrants->count, sizeof *keys);
    for (size_t i = 0; i < entrants->count; i++) {
        const char *part = telling_part(entrants, i);
        /* Two with one key would be neighbours on every seed. */
        bool is_repeat = i && !strcmp(entrants->items[i].file, entrants->items[i - 1].file);
        keys[i] = hash64(part, strlen(part), is_repeat ? keys[i - 1] : 0);
    }
    return keys;
}

digest_t entrants_digest(const entrants_t *entrants, bool has_keys)
{
    digest_t digest = {0};
    for (size_t i = 0; i < entrants->count; i++) {
        digest_add_text(&digest,
                        has_keys ? telling_part(entrants, i) : path_name(entrants->items[i].file));
        digest_add_text(&digest, entrants->items[i].hash.text);
    }
    return digest;
}
