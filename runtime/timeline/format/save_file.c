#include "timeline/format/save_file.h"

#include "base/os_files.h"
#include "base/path.h"
#include "timeline/format/chunks.h"

bool save_file_write(const char *path, const cart_t *cart, bytes_t saved_game, problem_t *problem)
{
    buffer_t file = {0};
    container_add_header(&file, FILE_SAVE, FILE_VERSION_1, cart);
    container_add_chunk(&file, &chunk_save, &(save_chunk_t){saved_game});
    container_add_chunk(&file, &chunk_end, NULL);
    char *folder = path_folder(path);
    bool ok = os_make_folders(folder, problem) &&
              os_write_file(path, buffer_bytes(&file), OS_WRITE_SYNCED, problem);
    free(folder);
    buffer_free(&file);
    return ok;
}

bool save_file_read(container_t *file, buffer_t *saved_game, problem_t *problem)
{
    save_chunk_t chunk = {0};
    if (!container_next(file, problem) || !container_read(file, &chunk_save, &chunk, problem)) {
        return false;
    }
    buffer_add_bytes(saved_game, chunk.data);
    return container_next(file, problem) && container_finish(file, problem);
}
