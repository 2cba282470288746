#include "player/explore/corpus.h"

#include <inttypes.h>

#include "base/os_files.h"
#include "base/path.h"
#include "player/explore/trail_file.h"

enum { MOST_FILES_FOR_PLACES = 64 };

/* A later path has most of what the earlier ones had, so they drop out. */
void corpus_note_new_code(corpus_t *corpus)
{
    const reach_t *reach = &corpus->trail->pilot->reach;
    if (!corpus->witnesses) {
        corpus->witnesses = alloc_zeroed(reach->count, sizeof(leg_t *));
    }
    for (size_t i = 0; i < reach->count; i++) {
        if (reach->on_path[i]) {
            leg_put(corpus->trail, &corpus->witnesses[i], corpus->trail->here);
        }
    }
}

static void add_once(legs_t *legs, leg_t *leg)
{
    for (size_t i = legs->count; leg && i--;) {
        if (legs->items[i] == leg) {
            return;
        }
    }
    if (leg) {
        ARRAY_PUSH(legs, leg);
    }
}

static void mark_places(const leg_t *leg, bool *is_covered)
{
    for (; leg; leg = leg->parent) {
        is_covered[leg->place] = true;
    }
}

static void add_for_places(legs_t *legs, const lead_t *places, uint32_t place_count)
{
    bool *is_covered = alloc_zeroed(place_count + 1, sizeof(bool));
    for (size_t i = 0; place_count && i < legs->count; i++) {
        mark_places(legs->items[i], is_covered);
    }
    size_t most = legs->count + MOST_FILES_FOR_PLACES;
    for (size_t i = places->legs.count; i-- && legs->count < most;) {
        if (!is_covered[places->legs.items[i]->place]) {
            ARRAY_PUSH(legs, places->legs.items[i]);
            mark_places(places->legs.items[i], is_covered);
        }
    }
    free(is_covered);
}

static bool write_if_absent(corpus_t *corpus, leg_t *leg, strings_t *written, problem_t *problem)
{
    char name[32];
    snprintf(name, sizeof name, "%016" PRIx64 ".replay", leg_hash(leg));
    char *path = path_from(corpus->folder, name);
    bool is_absent = !os_file_info(path, NULL);
    bool ok = !is_absent || trail_write(corpus->trail, leg, path, problem);
    if (is_absent || strings_have(&corpus->written, name)) {
        strings_add(written, name);
    }
    free(path);
    return ok;
}

bool corpus_write(corpus_t *corpus, const lead_t *places, uint32_t place_count, problem_t *problem)
{
    legs_t legs = {0};
    for (size_t i = 0; corpus->witnesses && i < corpus->trail->pilot->reach.count; i++) {
        add_once(&legs, corpus->witnesses[i]);
    }
    add_once(&legs, corpus->best);
    add_for_places(&legs, places, place_count);
    strings_t written = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < legs.count; i++) {
        ok = write_if_absent(corpus, legs.items[i], &written, problem);
    }
    for (size_t i = 0; ok && i < corpus->written.count; i++) {
        if (!strings_have(&written, corpus->written.items[i])) {
            char *path = path_from(corpus->folder, corpus->written.items[i]);
            os_remove_file(path);
            free(path);
        }
    }
    strings_free(&corpus->written);
    corpus->written = written;
    free(legs.items);
    return ok;
}

void corpus_free(corpus_t *corpus)
{
    for (size_t i = 0; corpus->witnesses && i < corpus->trail->pilot->reach.count; i++) {
        leg_release(corpus->trail, corpus->witnesses[i]);
    }
    leg_release(corpus->trail, corpus->best);
    free(corpus->witnesses);
    strings_free(&corpus->written);
}
