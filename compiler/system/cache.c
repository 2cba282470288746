/* An entry is a file's contents followed by a seal: the hash of those contents and of the entry's
 * name. A build only ever uses a checked copy in its own scratch folder, so nothing that another
 * process does to the cache can disturb it. */
#include "system/cache.h"

#include "base/options.h"
#include "base/os_threads.h"
#include "system/folders.h"

#define DEFAULT_SIZE_LIMIT ((uint64_t)1 << 30)
/* Long enough for a new scratch folder to have been claimed. */
#define SCRATCH_GRACE_NS (60 * NS_PER_SECOND)
enum { DISK_BLOCK = 4096 };

struct cache {
    char *entries; /* NULL if the user has no home */
    char *scratch_parent;
    char *scratch;
    os_claim_t *claim;
    uint64_t size_limit;
    bool needs_trimming;
};

typedef struct {
    char *path;
    uint64_t size;
    int64_t used_ns;
} entry_t;

static char *make_users_scratch(cache_t *cache)
{
    char *home = os_cache_folder();
    if (!home) {
        return NULL;
    }
    cache->entries = alloc_format("%s/cartc/entries", home);
    cache->scratch_parent = alloc_format("%s/cartc/scratch", home);
    free(home);
    problem_t ignored;
    bool is_ready = os_make_folders(cache->entries, &ignored) &&
                    os_make_folders(cache->scratch_parent, &ignored);
    return is_ready ? os_make_temporary_folder(cache->scratch_parent, &ignored) : NULL;
}

cache_t *cache_open(problem_t *problem)
{
    uint64_t size_limit = DEFAULT_SIZE_LIMIT;
    const char *setting = getenv("CARTC_CACHE_SIZE");
    if (setting && *setting && !options_parse_size(bytes_of_text(setting), &size_limit)) {
        problem_set(problem, STATUS_BAD_INPUT,
                    "CARTC_CACHE_SIZE takes a size such as 500M, not '%s'", setting);
        return NULL;
    }
    cache_t *cache = alloc_zeroed(1, sizeof *cache);
    cache->size_limit = size_limit;
    cache->scratch = make_users_scratch(cache);
    if (!cache->scratch) {
        cache->scratch = os_make_temporary_folder(NULL, problem);
    }
    if (!cache->scratch) {
        cache_close(cache);
        return NULL;
    }
    cache->claim = os_claim_folder(cache->scratch);
    return cache;
}

/* A build that was killed leaves its scratch folder behind. */
static void remove_abandoned_scratch(const cache_t *cache)
{
    strings_t paths = os_paths_in(cache->scratch_parent);
    for (size_t i = 0; i < paths.count; i++) {
        os_file_info_t info;
        bool is_old = os_file_info(paths.items[i], &info) &&
                      info.modified_ns < os_calendar_ns() - SCRATCH_GRACE_NS;
        os_claim_t *claim = is_old ? os_claim_folder(paths.items[i]) : NULL;
        if (claim) {
            os_remove_tree(paths.items[i]);
            os_claim_release(claim);
        }
    }
    strings_free(&paths);
}

static int newest_first(const void *left, const void *right)
{
    int64_t left_ns = ((const entry_t *)left)->used_ns;
    int64_t right_ns = ((const entry_t *)right)->used_ns;
    return (left_ns < right_ns) - (left_ns > right_ns);
}

static void remove_least_recently_used(const cache_t *cache)
{
    strings_t paths = os_paths_in(cache->entries);
    entry_t *entries = alloc_zeroed(paths.count, sizeof *entries);
    for (size_t i = 0; i < paths.count; i++) {
        os_file_info_t info = {0};
        os_file_info(paths.items[i], &info);
        uint64_t size_on_disk = (info.size + DISK_BLOCK - 1) / DISK_BLOCK * DISK_BLOCK;
        entries[i] = (entry_t){paths.items[i], size_on_disk, info.modified_ns};
    }
    qsort(entries, paths.count, sizeof *entries, newest_first);
    uint64_t total = 0;
    for (size_t i = 0; i < paths.count; i++) {
        total += entries[i].size;
        if (total > cache->size_limit) {
            os_remove_tree(entries[i].path);
        }
    }
    free(entries);
    strings_free(&paths);
}

void cache_close(cache_t *cache)
{
    if (!cache) {
        return;
    }
    if (cache->scratch) {
        os_remove_tree(cache->scratch);
    }
    os_claim_release(cache->claim);
    if (cache->needs_trimming) {
        remove_abandoned_scratch(cache);
        remove_least_recently_used(cache);
    }
    free(cache->entries);
    free(cache->scratch_parent);
    free(cache->scratch);
    free(cache);
}

const char *cache_scratch(const cache_t *cache)
{
    return cache->scratch;
}

static char *path_of(const char *folder, digest_t key, const char *extension)
{
    return alloc_format("%s/%s.%s", folder, digest_hex(key).text, extension);
}

static digest_t seal_of(bytes_t contents, digest_t key, const char *extension)
{
    digest_add_text(&key, extension);
    digest_add(&key, contents);
    return key;
}

static bool read_entry(const cache_t *cache, digest_t key, const char *extension,
                       buffer_t *contents)
{
    char *path = path_of(cache->entries, key, extension);
    os_file_info_t info;
    problem_t ignored;
    digest_t seal;
    bool exists = os_file_info(path, &info);
    bool is_sound = exists && info.is_regular &&
                    os_read_file(path, cache->size_limit, contents, &ignored) &&
                    contents->size >= sizeof seal;
    if (is_sound) {
        size_t size = contents->size - sizeof seal;
        memcpy(&seal, contents->data + size, sizeof seal);
        buffer_truncate(contents, size);
        is_sound = digest_equal(seal, seal_of(buffer_bytes(contents), key, extension));
    }
    if (is_sound) {
        os_touch(path);
    } else if (exists) {
        os_remove_tree(path);
    }
    free(path);
    return is_sound;
}

char *cache_find(cache_t *cache, digest_t key, const char *extension)
{
    char *copy = path_of(cache->scratch, key, extension);
    buffer_t contents = {0};
    problem_t ignored;
    bool is_found = os_file_info(copy, NULL) ||
                    (cache->entries && read_entry(cache, key, extension, &contents) &&
                     os_write_file(copy, buffer_bytes(&contents), OS_WRITE_EXECUTABLE, &ignored));
    buffer_free(&contents);
    if (!is_found) {
        free(copy);
        return NULL;
    }
    return copy;
}

static void write_entry(cache_t *cache, digest_t key, const char *extension, const char *file)
{
    char *path = path_of(cache->entries, key, extension);
    buffer_t contents = {0};
    problem_t ignored;
    if (os_read_file(file, cache->size_limit, &contents, &ignored)) {
        digest_t seal = seal_of(buffer_bytes(&contents), key, extension);
        buffer_add(&contents, &seal, sizeof seal);
        cache->needs_trimming |= os_write_file(path, buffer_bytes(&contents), 0, &ignored);
    } else {
        cache->needs_trimming = true; /* it does not fit, so the limit may have been lowered */
    }
    buffer_free(&contents);
    free(path);
}

char *cache_store(cache_t *cache, digest_t key, const char *extension, const char *scratch_file)
{
    if (cache->entries) {
        write_entry(cache, key, extension, scratch_file);
    }
    char *path = path_of(cache->scratch, key, extension);
    if (!os_move(scratch_file, path)) {
        free(path);
        return alloc_string(scratch_file);
    }
    return path;
}
