/* Reads a file in every way that cartc and a game do. Its checksums are repaired first, or few
 * changes would get past them. */
#include "commands/inspect/inspect.h"
#include "timeline/format/snapshot.h"
#include "timeline/toy.h"

typedef bool reader_t(container_t *file, FILE *out, problem_t *problem);

static bool load_snapshot(container_t *file, FILE *out, problem_t *problem)
{
    (void)out;
    game_config_t config = {.cart = &toy_cart};
    game_t *game = container_next(file, problem)
                       ? snapshot_read(&(snapshot_source_t){.file = file}, &config, problem)
                       : NULL;
    if (game) {
        game_step(game, (bytes_t){0}, NULL);
        game_state_hash(game);
        game_free(game);
    }
    container_close(file);
    return game;
}

static void read_with(reader_t *reader, buffer_t *contents)
{
    static FILE *nowhere;
    nowhere = nowhere ? nowhere : fopen("/dev/null", "w");
    container_t file;
    problem_t problem;
    FILE *stream = fmemopen(contents->data, contents->size, "rb");
    if (container_open_stream(&file, stream, "fuzz", &problem)) {
        reader(&file, nowhere, &problem);
    } else {
        container_close(&file);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    buffer_t contents = {0};
    repair_checksums((bytes_t){data, size}, &contents);
    if (contents.size) {
        read_with(inspect_as_json, &contents);
        read_with(inspect_as_script, &contents);
        read_with(load_snapshot, &contents);
    }
    buffer_free(&contents);
    return 0;
}
