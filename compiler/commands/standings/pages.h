/* The HTML of a tournament's site: index.html, entrants/NUMBER.html and matches/PAGE.html. */
#pragma once

#include "commands/standings/films.h"
#include "commands/tournament/tally.h"

/* Every page begins so, which tells it from somebody else's file. */
#define PAGE_START \
    "<!doctype html>\n<html lang=\"en\">\n<meta name=\"generator\" content=\"cartc\">\n"

#define ASSET_FOLDER "cartc-assets"

/* Each entrant in the first three has a "label": its file, without the folders that all share. */
typedef struct {
    json_t *rows; /* as tally_rows gives them */
    json_t *rows_by_entrant;
    json_t *disqualified; /* an array */
    json_t *map_names;    /* by hash */
} pages_t;

pages_t pages_new(tally_t *tally);
void pages_free(pages_t *pages);

void pages_add_ranking(const pages_t *pages, buffer_t *html);
/* `highlights` are that entrant's. */
void pages_add_entrant(const pages_t *pages, const json_t *row, const json_t *highlights,
                       buffer_t *html);
/* Fails only if a log cannot be read. */
MUST_USE bool pages_add_match(const pages_t *pages, const footage_t *footage, buffer_t *html,
                              problem_t *problem);
