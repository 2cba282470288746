#include "commands/tournament/entrants.h"

#include "base/log.h"
#include "base/os_files.h"
#include "base/os_program.h"
#include "base/text.h"

enum { ENTRANT_FILE_LIMIT = 64 << 20 };

bool entrant_hash_file(const char *path, digest_hex_t *hash, problem_t *problem)
{
    os_file_info_t info;
    if (os_file_info(path, &info) && !info.is_regular) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s: it is not an ordinary file", path);
    }
    buffer_t contents = {0};
    bool ok = os_read_file(path, ENTRANT_FILE_LIMIT, &contents, problem);
    *hash = digest_hex(digest_of(buffer_bytes(&contents)));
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

static void disqualify(const char *file, const char *reason)
{
    size_t size = strlen(file);
    bool names_file = !strncmp(reason, file, size) && !strncmp(reason + size, ": ", 2);
    log_notice("%s is disqualified: %s", file, names_file ? reason + size + 2 : reason);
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

bool entrants_qualify(entrants_t *entrants, const build_options_t *options, compile_limits_t limits,
                      cache_t *cache, problem_t *problem)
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
            disqualify(entrant.file, problem->text);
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

digest_t entrants_digest(const entrants_t *entrants)
{
    digest_t digest = {0};
    for (size_t i = 0; i < entrants->count; i++) {
        digest_add_text(&digest, path_name(entrants->items[i].file));
        digest_add_text(&digest, entrants->items[i].hash.text);
    }
    return digest;
}
