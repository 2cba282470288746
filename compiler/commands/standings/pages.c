#include "commands/standings/pages.h"

#include <math.h>

#include "base/os_files.h"
#include "base/text.h"
#include "commands/tournament/rules.h"
#include "system/markup.h"

enum { PLOT_WIDTH = 240, PLOT_MARGIN = 5, SHOWN_LOG_SIZE = 32 << 10, LOG_FILE_LIMIT = 1 << 30 };

#define HEAD(title, root)                                                                   \
    PAGE_START "<meta charset=\"utf-8\">\n"                                                 \
               "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n" \
               "<title>" title "</title>\n<link rel=\"icon\" href=\"data:,\">\n"            \
               "<link rel=\"stylesheet\" href=\"" root ASSET_FOLDER "/site.css\">\n"
#define INNER_HEAD(title) HEAD(title, "../") "<nav><a href=\"../index.html\">Standings</a></nav>\n"
#define TABLE "<div class=\"scrolls\"><table>\n<tr>"
#define END_TABLE "</table></div>\n"

/* Copies the template, with each {key} replaced by that member. Text always stays text. */
static void fill(buffer_t *html, const char *template, const json_t *members)
{
    bytes_t rest = bytes_of_text(template);
    bytes_t before;
    bytes_t key;
    while (text_split(rest, '{', &before, &rest) && text_split(rest, '}', &key, &rest)) {
        buffer_add_bytes(html, before);
        const json_t *value = json_object_getn(members, (const char *)key.data, key.size);
        if (json_is_integer(value)) {
            buffer_format(html, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        } else if (json_is_real(value)) {
            buffer_format(html, "%.1f", json_real_value(value));
        } else {
            markup_add_text(html, json_to_text(value));
        }
    }
    buffer_add_bytes(html, rest);
}

/* The same for members that are made for the purpose, and freed. */
static void fill_once(buffer_t *html, const char *template, json_t *members)
{
    fill(html, template, members);
    json_decref(members);
}

/* The organiser's folders are nobody's business. */
static void label_entrants(const json_t *entrants)
{
    const char *first = json_text_in(json_array_get(entrants, 0), "file");
    size_t shared = strlen(first);
    for (size_t i = 0; i < json_array_size(entrants); i++) {
        const char *file = json_text_in(json_array_get(entrants, i), "file");
        while (shared && (first[shared - 1] != '/' || strncmp(first, file, shared) != 0)) {
            shared--;
        }
    }
    for (size_t i = 0; i < json_array_size(entrants); i++) {
        json_t *entrant = json_array_get(entrants, i);
        json_object_set_new(entrant, "label", json_string(json_text_in(entrant, "file") + shared));
    }
}

/* Its first line, since an assembler goes on to quote the source; and without the file's folder. */
static json_t *public_reason(const json_t *entrant)
{
    const char *file = json_text_in(entrant, "file");
    size_t folder_size = (size_t)(path_name(file) - file);
    buffer_t text = {0};
    for (const char *at = json_text_in(entrant, "reason"); *at && *at != '\n';) {
        if (folder_size && !strncmp(at, file, strlen(file))) {
            at += folder_size;
        } else {
            buffer_add(&text, at++, 1);
        }
    }
    json_t *reason = json_from_text(buffer_bytes(&text));
    buffer_free(&text);
    return reason;
}

pages_t pages_new(tally_t *tally)
{
    pages_t pages = {tally_rows(tally), json_array(), json_array(), json_object()};
    for (size_t i = 0; i < json_array_size(pages.rows); i++) {
        json_t *row = json_array_get(pages.rows, i);
        size_t entrant = (size_t)json_number_in(row, "entrant");
        while (json_array_size(pages.rows_by_entrant) <= entrant) {
            json_array_append_new(pages.rows_by_entrant, json_null());
        }
        json_array_set(pages.rows_by_entrant, entrant, row);
    }
    const char *key;
    json_t *entry;
    json_object_foreach(tally_disqualified(tally), key, entry)
    {
        json_array_append_new(pages.disqualified,
                              json_pack("{ss so}", "file", json_text_in(entry, "file"), "reason",
                                        public_reason(entry)));
    }
    json_t *everyone = json_copy(pages.rows);
    json_array_extend(everyone, pages.disqualified);
    label_entrants(everyone);
    json_decref(everyone);
    const json_t *maps = json_object_get(json_array_get(pages.rows, 0), "maps");
    for (size_t i = 0; i < json_array_size(maps); i++) {
        const json_t *map = json_array_get(maps, i);
        json_object_set(pages.map_names, json_text_in(map, "hash"), json_object_get(map, "name"));
    }
    return pages;
}

void pages_free(pages_t *pages)
{
    json_decref(pages->rows);
    json_decref(pages->rows_by_entrant);
    json_decref(pages->disqualified);
    json_decref(pages->map_names);
}

/* An end of the interval, or the mean if there is none. */
static double end_of(const json_t *row, size_t which)
{
    const json_t *end = json_array_get(json_object_get(row, "interval"), which);
    return json_number_value(end ? end : json_object_get(row, "mean"));
}

static void add_interval(buffer_t *html, const json_t *row)
{
    if (json_is_array(json_object_get(row, "interval"))) {
        buffer_format(html, "%.1f to %.1f", end_of(row, 0), end_of(row, 1));
    } else {
        buffer_add_text(html, "needs 2 seeds");
    }
}

static void add_plot(buffer_t *html, const json_t *row, double least, double most)
{
    double scale = (PLOT_WIDTH - 2 * PLOT_MARGIN) / fmax(most - least, 1e-9);
    double mean = json_number_value(json_object_get(row, "mean"));
    buffer_format(
        html,
        "<svg width=\"%d\" height=\"12\" aria-hidden=\"true\">"
        "<path d=\"M%.1f 1v10v-5H%.1fv-5v10\"/><circle cx=\"%.1f\" cy=\"6\" r=\"3\"/></svg>",
        PLOT_WIDTH, PLOT_MARGIN + (end_of(row, 0) - least) * scale,
        PLOT_MARGIN + (end_of(row, 1) - least) * scale, PLOT_MARGIN + (mean - least) * scale);
}

/* One map needs no column of its own. */
static void add_map_cells(buffer_t *html, const char *template, const json_t *row)
{
    const json_t *maps = json_object_get(row, "maps");
    for (size_t i = 0; json_array_size(maps) > 1 && i < json_array_size(maps); i++) {
        fill(html, template, json_array_get(maps, i));
    }
}

void pages_add_ranking(const pages_t *pages, buffer_t *html)
{
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t i = 0; i < json_array_size(pages->rows); i++) {
        least = fmin(least, end_of(json_array_get(pages->rows, i), 0));
        most = fmax(most, end_of(json_array_get(pages->rows, i), 1));
    }
    fill_once(
        html,
        HEAD(
            "Standings",
            "") "<h1>Standings</h1>\n"
                "<p>Entrants are ranked by their mean score. Each bar is a 95% confidence interval "
                "for that mean: where two overlap much, more matches could change their "
                "order.\n" TABLE "<th>Rank<th class=\"text\">Entrant<th class=\"text\">Name<th>Mean"
                "<th><div class=\"axis\"><span>{least}</span><span>{most}</span></div>"
                "<th>95% interval<th>Matches<th>Wins<th>Faults",
        json_pack("{sf sf}", "least", least, "most", most));
    add_map_cells(html, "<th><bdi>{name}</bdi>", json_array_get(pages->rows, 0));
    for (size_t i = 0; i < json_array_size(pages->rows); i++) {
        const json_t *row = json_array_get(pages->rows, i);
        fill(html,
             "\n<tr><td>{rank}<td class=\"text\"><a href=\"entrants/{entrant}.html\"><bdi>{label}"
             "</bdi></a><td class=\"text\"><bdi>{name}</bdi><td>{mean}<td>",
             row);
        add_plot(html, row, least, most);
        buffer_add_text(html, "<td>");
        add_interval(html, row);
        fill(html, "<td>{matches}<td>{wins}<td>{faults}", row);
        add_map_cells(html, "<td>{mean}", row);
    }
    buffer_add_text(html, END_TABLE);
    for (size_t i = 0; i < json_array_size(pages->disqualified); i++) {
        buffer_add_text(html, i ? "" : "<h2>Disqualified</h2>\n");
        fill(html, "<p><b><bdi>{label}</bdi></b>: <bdi>{reason}</bdi>\n",
             json_array_get(pages->disqualified, i));
    }
}

/* A new object: the sitting's line, with "page" and "map". */
static json_t *describe_match(const pages_t *pages, const json_t *sitting)
{
    json_t *match = json_copy(json_object_get(sitting, "line"));
    json_object_set(match, "page", json_object_get(sitting, "page"));
    json_object_set(match, "map",
                    json_object_get(pages->map_names, rules_map(json_object_get(match, "rules"))));
    return match;
}

static void add_sittings(const pages_t *pages, const char *title, const json_t *list,
                         buffer_t *html)
{
    buffer_format(html,
                  "<h2>%s</h2>\n" TABLE "<th class=\"text\">Watch<th class=\"text\">Map<th>Seed"
                  "<th>Score<th>Rank<th class=\"text\">Status\n",
                  title);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *sitting = json_array_get(list, i);
        json_t *match = describe_match(pages, sitting);
        fill(html,
             "<tr><td class=\"text\"><a href=\"../matches/{page}.html\">Match {match}</a>"
             "<td class=\"text\"><bdi>{map}</bdi><td>{seed}",
             match);
        fill(html, "<td>{score}<td>{rank}<td class=\"text\">{status}\n",
             json_array_get(json_object_get(match, "bots"),
                            (size_t)json_number_in(sitting, "seat") - 1));
        json_decref(match);
    }
    buffer_add_text(html, END_TABLE);
}

static void add_fault(const json_t *fault, buffer_t *html)
{
    const json_t *sittings = json_object_get(fault, "sittings");
    json_int_t first_turn = json_number_in(json_array_get(sittings, 0), "key");
    fill(html, "<tr><td class=\"text\">{status}<td class=\"text\">{cause}<td>{count}<td>", fault);
    fill(html, first_turn ? "{key}" : "handshake", json_array_get(sittings, 0));
    fill(html, json_number_in(fault, "last_turn") > first_turn ? " to {last_turn}" : "", fault);
    buffer_add_text(html, "<td class=\"text\">");
    for (size_t i = 0; i < json_array_size(sittings); i++) {
        const json_t *sitting = json_array_get(sittings, i);
        fill(html, "<a href=\"../matches/{page}.html#{key}\">", sitting);
        fill(html, "Match {match}", json_object_get(sitting, "line"));
        fill(html, json_number_in(sitting, "key") ? ", turn {key}</a><br>" : "</a><br>", sitting);
    }
    buffer_add_byte(html, '\n');
}

static void add_faults(json_t *faults, buffer_t *html)
{
    buffer_add_text(html, "<h2>Faults</h2>\n");
    if (!json_object_size(faults)) {
        buffer_add_text(html, "<p>None.\n");
        return;
    }
    strings_t kinds = {0};
    const char *kind;
    json_t *fault;
    json_object_foreach(faults, kind, fault)
    {
        strings_add(&kinds, kind);
    }
    strings_sort(&kinds);
    buffer_add_text(html, TABLE "<th class=\"text\">Status<th class=\"text\">Reason<th>Times"
                                "<th>Turns<th class=\"text\">Watch the earliest\n");
    for (size_t i = 0; i < kinds.count; i++) {
        add_fault(json_object_get(faults, kinds.items[i]), html);
    }
    buffer_add_text(html, END_TABLE);
    strings_free(&kinds);
}

void pages_add_entrant(const pages_t *pages, const json_t *row, const json_t *highlights,
                       buffer_t *html)
{
    fill(html,
         INNER_HEAD(
             "{label}") "<h1><bdi>{label}</bdi></h1>\n"
                        "<p><bdi>{name}</bdi> {version}, with the hash <code>{hash}</code>\n" TABLE
                        "<th>Rank<th>Mean<th>95% interval<th>Matches<th>Wins<th>Faults<th>Missed "
                        "turns\n"
                        "<tr><td>{rank}<td>{mean}<td>",
         row);
    add_interval(html, row);
    fill(html,
         "<td>{matches}<td>{wins}<td>{faults}<td>{missed_turns}" END_TABLE
         "<h2>Scores by map</h2>\n" TABLE "<th class=\"text\">Map<th>Mean<th>Matches\n",
         row);
    const json_t *maps = json_object_get(row, "maps");
    for (size_t i = 0; i < json_array_size(maps); i++) {
        fill(html, "<tr><td class=\"text\"><bdi>{name}</bdi><td>{mean}<td>{matches}\n",
             json_array_get(maps, i));
    }
    buffer_add_text(html, END_TABLE);
    add_faults(json_object_get(highlights, "faults"), html);
    add_sittings(pages, "Best matches", json_object_get(highlights, "best"), html);
    add_sittings(pages, "Worst matches", json_object_get(highlights, "worst"), html);
}

static void add_player(const footage_t *footage, buffer_t *html)
{
    buffer_add_text(html, footage->differs
                              ? "<p role=\"alert\">When this match was played again to "
                                "be shown here, it did not give the recorded result.\n"
                              : "");
    buffer_add_text(
        html, "<noscript>Watching needs JavaScript.</noscript>\n"
              "<canvas id=\"board\" role=\"img\" aria-label=\"The map\"></canvas>\n"
              "<div id=\"transport\"><button id=\"pause\">Pause</button>"
              "<select id=\"speed\" aria-label=\"Speed\"></select>"
              "<input id=\"seek\" type=\"range\" aria-label=\"Turn\" value=\"0\">"
              "<span id=\"position\"></span></div>\n<script id=\"film\" type=\"text/plain\">");
    markup_add_packed(html, footage->film);
    buffer_add_text(html,
                    "</script>\n<script defer src=\"../" ASSET_FOLDER "/elements.js\"></script>\n"
                    "<script defer src=\"../" ASSET_FOLDER "/watch.js\"></script>\n");
}

static void add_seats(const pages_t *pages, const json_t *bots, bool is_shown, buffer_t *html)
{
    buffer_format(html,
                  TABLE "<th>Seat<th class=\"text\">Entrant%s"
                        "<th>Final score<th>Rank<th class=\"text\">Name<th "
                        "class=\"text\">Status<th class=\"text\">\n",
                  is_shown ? "<th>Score now" : "");
    for (size_t seat = 0; seat < json_array_size(bots); seat++) {
        const json_t *bot = json_array_get(bots, seat);
        buffer_format(html, "<tr><td><span class=\"seat\" id=\"seat-%zu\">%zu</span>", seat + 1,
                      seat + 1);
        fill(html,
             "<td class=\"text\"><a href=\"../entrants/{entrant}.html\"><bdi>{label}</bdi></a>",
             json_array_get(pages->rows_by_entrant, (size_t)json_number_in(bot, "entrant")));
        if (is_shown) {
            buffer_format(html, "<td id=\"score-%zu\">", seat + 1);
        }
        fill(html,
             "<td>{score}<td>{rank}<td class=\"text\"><bdi>{name}</bdi><td "
             "class=\"text\">{status}<td class=\"text\">{reason}\n",
             bot);
    }
    buffer_add_text(html, END_TABLE);
}

static bool add_log(const char *path, size_t seat, buffer_t *html, problem_t *problem)
{
    buffer_t log = {0};
    bool ok = os_read_file(path, LOG_FILE_LIMIT, &log, problem);
    bool is_cut = log.size > SHOWN_LOG_SIZE;
    bytes_t rest = bytes_after(buffer_bytes(&log), is_cut ? log.size - SHOWN_LOG_SIZE : 0);
    bytes_t line;
    if (is_cut) {
        text_take_line(&rest, &line);
    }
    buffer_format(html, "<details><summary>%s of seat %zu</summary><pre>",
                  is_cut ? "The end of the log" : "The log", seat + 1);
    while (text_take_line(&rest, &line)) {
        markup_add_text(html, line);
        buffer_add_byte(html, '\n');
    }
    buffer_add_text(html, "</pre></details>\n");
    buffer_free(&log);
    return ok;
}

bool pages_add_match(const pages_t *pages, const footage_t *footage, buffer_t *html,
                     problem_t *problem)
{
    json_t *match = describe_match(pages, footage->sitting);
    fill(html,
         INNER_HEAD("Match {match}") "<h1>Match {match}</h1>\n"
                                     "<p>Map: <bdi>{map}</bdi>. Seed: {seed}. Turns: "
                                     "{frames_played}.</p>\n",
         match);
    if (footage->film.size) {
        add_player(footage, html);
    } else {
        buffer_add_text(html, "<p>This match cannot be watched here.\n");
    }
    add_seats(pages, json_object_get(match, "bots"), footage->film.size, html);
    json_decref(match);
    bool ok = true;
    for (size_t seat = 0; ok && seat < footage->log_paths->count; seat++) {
        ok = add_log(footage->log_paths->items[seat], seat, html, problem);
    }
    return ok;
}
