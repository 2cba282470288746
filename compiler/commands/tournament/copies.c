#include "commands/tournament/copies.h"

#include "base/os_files.h"
#include "base/path.h"
#include "consoles/seats.h"

char *copies_entrant_path(const entrant_t *entrant)
{
    return alloc_format("%s/%s", entrant->hash.text, path_name(entrant->file));
}

char *copies_map_path(const char *hash)
{
    return alloc_format("%s/kept." SEATS_MAP_EXTENSION, hash);
}

/* Frees `name`. */
static char *place_of(const char *results_path, char *name)
{
    char *folder = path_folder(results_path);
    char *path = alloc_format("%s%s" COPIES_FOLDER "/%s", strcmp(folder, ".") ? folder : "",
                              strcmp(folder, ".") ? "/" : "", name);
    free(folder);
    free(name);
    return path;
}

/* Frees `name`. A damaged copy is replaced. */
static bool keep(const char *results_path, char *name, bytes_t contents, problem_t *problem)
{
    char *path = place_of(results_path, name);
    char *folder = path_folder(path);
    buffer_t kept = {0};
    bool ok = (os_read_file(path, contents.size, &kept, problem) &&
               bytes_equal(buffer_bytes(&kept), contents)) ||
              (os_make_folders(folder, problem) && os_write_file(path, contents, 0, problem));
    buffer_free(&kept);
    free(folder);
    free(path);
    return ok;
}

static bool keep_entrant(const char *results_path, const entrant_t *entrant, problem_t *problem)
{
    buffer_t contents = {0};
    digest_hex_t hash;
    bool ok =
        entrant_read_file(entrant->file, &contents, &hash, problem) &&
        (!strcmp(hash.text, entrant->hash.text) ||
         FAIL(problem, STATUS_BAD_INPUT,
              "%s changed while it was being compiled; run the command again", entrant->file)) &&
        keep(results_path, copies_entrant_path(entrant), buffer_bytes(&contents), problem);
    buffer_free(&contents);
    return ok;
}

bool copies_keep(const char *results_path, const entrants_t *entrants, const venues_t *venues,
                 problem_t *problem)
{
    bool ok = true;
    for (size_t i = 0; ok && i < entrants->count; i++) {
        ok = keep_entrant(results_path, &entrants->items[i], problem);
    }
    for (const venue_t *venue = venues->items; ok && venue < venues->items + venues->count;
         venue++) {
        ok = !venue->file || keep(results_path, copies_map_path(venue->hash.text),
                                  game_options_map(&venue->options), problem);
    }
    return ok;
}

char *copies_name_earlier_results(const char *results_path)
{
    for (unsigned number = 1;; number++) {
        char *path =
            place_of(results_path,
                     alloc_format("%.*s-%u.jsonl", BYTES_ARGS(path_stem(results_path)), number));
        if (!os_file_info(path, NULL)) {
            return path;
        }
        free(path);
    }
}
