/* Tiled maps: any file is refused, or gives a map that a match accepts as its parameter. */
#include "consoles/arena/tiled/tiled.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    map_t map = {0};
    map_t loaded = {0};
    buffer_t parameter = {0};
    problem_t problem;
    if (tiled_parse_map((bytes_t){data, size}, "/nonexistent", &map, &problem)) {
        archive_t archive = archive_saving_to(&parameter);
        map_sync(&map, &archive);
        archive = archive_loading_from(buffer_bytes(&parameter));
        map_sync(&loaded, &archive);
        if (!archive_finish(&archive, &problem)) {
            abort();
        }
    }
    buffer_free(&parameter);
    map_free(&loaded);
    map_free(&map);
    return 0;
}
