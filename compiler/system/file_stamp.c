#include "system/file_stamp.h"

#include "base/os_files.h"

void file_stamp_add(digest_t *digest, const char *path)
{
    char *real_path = os_real_path(path);
    os_file_info_t info = {0};
    os_file_info(path, &info);
    digest_add_text(digest, path);
    digest_add_text(digest, real_path ? real_path : "");
    digest_add_number(digest, info.size);
    digest_add_number(digest, (uint64_t)info.modified_ns);
    free(real_path);
}
