#include "system/folders.h"

#include <fcntl.h>
#include <ftw.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/posix/settings.h"
#include "base/system.h"

bool os_create_file(const char *path, bytes_t contents, problem_t *problem)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) {
        return os_file_failure(problem, "write", path);
    }
    bool ok =
        system_write(file, contents, ON_STOP_PERSIST) || os_file_failure(problem, "write", path);
    if (close(file) && ok) {
        ok = os_file_failure(problem, "write", path);
    }
    if (!ok) {
        unlink(path);
    }
    return ok;
}

bool os_name_is_taken(const char *path)
{
    struct stat found;
    return !lstat(path, &found);
}

char *os_cache_folder(void)
{
    return xdg_folder("XDG_CACHE_HOME", ".cache");
}

char *os_make_temporary_folder(const char *parent, problem_t *problem)
{
    parent = parent ? parent : absolute_setting("TMPDIR");
    parent = parent ? parent : "/tmp";
    char *path = alloc_format("%s/scratch-XXXXXX", parent);
    if (!mkdtemp(path)) {
        os_file_failure(problem, "make a temporary folder in", parent);
        problem->status = STATUS_SYSTEM;
        free(path);
        return NULL;
    }
    return path;
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    remove(path);
    return 0;
}

void os_remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void os_touch(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

struct os_claim {
    int folder;
};

os_claim_t *os_claim_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_CLOEXEC);
    if (folder < 0) {
        return NULL;
    }
    if (flock(folder, LOCK_EX | LOCK_NB)) {
        close(folder);
        return NULL;
    }
    os_claim_t *claim = alloc_zeroed(1, sizeof *claim);
    claim->folder = folder;
    return claim;
}

void os_claim_release(os_claim_t *claim)
{
    if (claim) {
        close(claim->folder);
        free(claim);
    }
}
