#include "base/os_draft.h"

#include <errno.h>
#include <stdatomic.h>

#include "base/hash.h"
#include "base/os_threads.h"
#include "base/path.h"
#include "base/system.h"

/* Then come the writer's process number, a hyphen and a serial number. */
#define PREFIX ".draft-"

enum { COPY_SIZE = 1 << 16 };

struct os_draft {
    char *path;   /* as given, for messages */
    char *target; /* with links resolved */
    char *name;   /* the draft's own path; NULL if the file is written in place */
    unsigned flags;
    int file;
    /* Locked for as long as the draft is wanted. It is not `file`, which is closed before the move,
     * since closing may fail and a program cannot be run while it is open for writing. */
    int claim;
    int error;
};

static bool is_draft_name(const char *name)
{
    int end = 0;
    return sscanf(name, PREFIX "%*[0-9]-%*[0-9]%n", &end) >= 0 && end && !name[end];
}

static void close_if_open(int file)
{
    if (file >= 0) {
        close(file);
    }
}

/* Where a second lock can be taken too there are no locks, and only age tells. */
static void remove_if_abandoned(const char *path)
{
    os_file_info_t info;
    if (!os_file_info(path, &info) || !info.is_regular) {
        return;
    }
    bool is_old = info.modified_ns < os_calendar_ns() - 3600 * NS_PER_SECOND;
    int first = system_open(path, O_RDONLY, 0);
    int second = system_open(path, O_RDONLY, 0);
    if (first >= 0 && second >= 0 && system_lock(first) && (!system_lock(second) || is_old)) {
        os_remove_file(path);
    }
    close_if_open(first);
    close_if_open(second);
}

void os_remove_abandoned_drafts(const char *folder)
{
    strings_t paths = os_paths_in(folder);
    for (size_t i = 0; i < paths.count; i++) {
        if (is_draft_name(path_name(paths.items[i]))) {
            remove_if_abandoned(paths.items[i]);
        }
    }
    strings_free(&paths);
}

/* Once for a run of files in one folder, which would otherwise take quadratic time. */
static void tidy_folder_of(const char *path)
{
    static _Atomic uint64_t last_folder;
    char *folder = path_folder(path);
    uint64_t hash = hash64(folder, strlen(folder), 0);
    if (atomic_exchange(&last_folder, hash) != hash) {
        os_remove_abandoned_drafts(folder);
    }
    free(folder);
}

static void note(os_draft_t *draft, bool succeeded)
{
    if (!succeeded && !draft->error) {
        draft->error = errno;
    }
}

/* False if the name is taken, or if another process took the new file for an abandoned one. */
static bool try_next_name(os_draft_t *draft)
{
    static atomic_uint serial;
    int folder_size = (int)(path_name(draft->target) - draft->target);
    char *name =
        alloc_format("%.*s" PREFIX "%ld-%u", folder_size, draft->target, (long)getpid(), serial++);
    int file = system_open(name, O_WRONLY | O_CREAT | O_EXCL,
                           draft->flags & OS_WRITE_EXECUTABLE ? 0777 : 0666);
    if (file < 0) {
        note(draft, errno == EEXIST);
        free(name);
        return draft->error;
    }
    int claim = system_open(name, O_RDONLY, 0);
    if ((claim >= 0 && !system_lock(claim)) || !os_file_info(name, NULL)) {
        close_if_open(claim);
        close(file);
        os_remove_file(name);
        free(name);
        return false;
    }
    draft->name = name;
    draft->file = file;
    draft->claim = claim;
    if (!(draft->flags & OS_WRITE_EXECUTABLE)) {
        system_take_permissions(file, draft->target);
    }
    return true;
}

os_draft_t *os_draft_begin(const char *path, unsigned flags)
{
    os_draft_t *draft = alloc_zeroed(1, sizeof *draft);
    *draft = (os_draft_t){.path = alloc_string(path), .flags = flags, .file = -1, .claim = -1};
    os_file_info_t info;
    bool is_output = system_is_standard_output(path);
    if (is_output) {
        fflush(stdout);
    }
    if (is_output || (os_file_info(path, &info) && !info.is_regular)) {
        draft->file = is_output ? system_duplicate(STDOUT_FILENO) : system_open(path, O_WRONLY, 0);
        note(draft, draft->file >= 0);
        return draft;
    }
    char *real_path = os_real_path(path);
    draft->target = real_path ? real_path : alloc_string(path);
    tidy_folder_of(draft->target);
    while (!try_next_name(draft)) {
    }
    return draft;
}

void os_draft_add(os_draft_t *draft, bytes_t bytes)
{
    note(draft, draft->error || system_write(draft->file, bytes, ON_STOP_PERSIST));
}

void os_draft_discard(os_draft_t *draft)
{
    close_if_open(draft->file);
    if (draft->name) {
        os_remove_file(draft->name);
    }
    close_if_open(draft->claim);
    free(draft->name);
    free(draft->target);
    free(draft->path);
    free(draft);
}

bool os_draft_finish(os_draft_t *draft, problem_t *problem)
{
    bool is_synced = draft->name && draft->flags & OS_WRITE_SYNCED;
    note(draft, draft->error || !is_synced || system_sync(draft->file));
    note(draft, draft->file < 0 || !close(draft->file));
    draft->file = -1;
    note(draft, draft->error || !draft->name || os_move(draft->name, draft->target));
    bool ok = !draft->error;
    if (ok) {
        free(draft->name);
        draft->name = NULL;
        if (is_synced) {
            system_sync_move(draft->target);
        }
    } else {
        errno = draft->error;
        os_file_failure(problem, "write", draft->path);
    }
    os_draft_discard(draft);
    return ok;
}

bool os_write_file(const char *path, bytes_t contents, unsigned flags, problem_t *problem)
{
    os_draft_t *draft = os_draft_begin(path, flags);
    os_draft_add(draft, contents);
    return os_draft_finish(draft, problem);
}

bool os_copy_file(const char *from, const char *to, unsigned flags, problem_t *problem)
{
    int file = system_open(from, O_RDONLY, 0);
    if (file < 0) {
        return os_input_failure(problem, from);
    }
    os_draft_t *draft = os_draft_begin(to, flags);
    buffer_t part = {0};
    ssize_t got;
    while ((got = system_read(file, &part, COPY_SIZE)) > 0) {
        os_draft_add(draft, buffer_bytes(&part));
        buffer_truncate(&part, 0);
    }
    if (got) {
        os_file_failure(problem, "read", from);
        os_draft_discard(draft);
    }
    buffer_free(&part);
    close(file);
    return !got && os_draft_finish(draft, problem);
}
