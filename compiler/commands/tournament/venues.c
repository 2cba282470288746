#include "commands/tournament/venues.h"

#include <inttypes.h>

#include "base/path.h"
#include "consoles/seats.h"

static bool add_venue(venues_t *venues, const char *file, const game_options_t *common,
                      problem_t *problem)
{
    venue_t *venue = &venues->items[venues->count++];
    *venue = (venue_t){file, .options = *common};
    *game_options_map_argument(&venue->options) = file;
    venue->arguments = game_options_to_json(&venue->options);
    const parameter_list_t *parameters = &venue->options.parameters;
    uint32_t least;
    uint32_t most;
    if (!game_options_read(&venue->options, problem) ||
        !common->console->seats->capacity(parameters->items, parameters->count, &least, &most,
                                          problem)) {
        return false;
    }
    venue->hash = digest_hex(digest_of(game_options_map(&venue->options)));
    for (const venue_t *earlier = venues->items; earlier < venue; earlier++) {
        if (!strcmp(earlier->hash.text, venue->hash.text)) {
            return FAIL(problem, STATUS_BAD_INPUT, "%s is the same map as %s; give it only once",
                        file, earlier->file);
        }
    }
    venues->least_seats = least > venues->least_seats ? least : venues->least_seats;
    venues->most_seats = most < venues->most_seats ? most : venues->most_seats;
    return venues->least_seats <= venues->most_seats ||
           FAIL(problem, STATUS_BAD_INPUT,
                "%s seats from %" PRIu32 " to %" PRIu32 " bots, and no such number suits the other "
                "maps",
                file, least, most);
}

static int compare_venues(const void *left, const void *right)
{
    const venue_t *one = left;
    const venue_t *other = right;
    int order = strcmp(path_name(one->file), path_name(other->file));
    return order ? order : strcmp(one->hash.text, other->hash.text);
}

bool venues_read(venues_t *venues, const strings_t *files, const game_options_t *common,
                 problem_t *problem)
{
    if (files->count > VENUE_LIMIT) {
        return FAIL(problem, STATUS_BAD_INPUT, "there are more maps than the limit of %d",
                    VENUE_LIMIT);
    }
    *venues = (venues_t){alloc_zeroed(files->count + 1, sizeof(venue_t)), .most_seats = SEAT_LIMIT};
    if (!files->count) {
        return add_venue(venues, NULL, common, problem);
    }
    for (size_t i = 0; i < files->count; i++) {
        if (!add_venue(venues, files->items[i], common, problem)) {
            return false;
        }
    }
    qsort(venues->items, venues->count, sizeof *venues->items, compare_venues);
    return true;
}

void venues_free(venues_t *venues)
{
    for (venue_t *venue = venues->items; venue && venue < venues->items + venues->count; venue++) {
        game_options_free(&venue->options);
        json_decref(venue->arguments);
        json_decref(venue->rules);
    }
    free(venues->items);
}
