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

uint64_t *entrants_keys(const entrants_t *entrants)
{
    uint64_t *keys = alloc_zeroed(entrants->count, sizeof *keys);
    for (size_t i = 0; i < entrants->count; i++) {
        const entrant_t *entrant = &entrants->items[i];
        const char *name = path_name(entrant->file);
        keys[i] = hash64(name, strlen(name), 0);
        /* As in ann/bot.wasm and bob/bot.wasm. */
        if ((i && are_namesakes(entrant, entrant - 1)) ||
            (i + 1 < entrants->count && are_namesakes(entrant, entrant + 1))) {
            char *folder = path_folder(entrant->file);
            keys[i] = hash64(path_name(folder), strlen(path_name(folder)), keys[i]);
            free(folder);
        }
    }
    return keys;
}

digest_t entrants_digest(const entrants_t *entrants)
{
    digest_t digest = {0};
    for (size_t i = 0; i < entrants->count; i++) {
        digest_add_text(&digest, path_name(entrants->items[i].file));
        digest_add_text(&digest, entrants->items[i].hash.text);
    }
    return digest;
}
