#include "view.h"

#include "game.h"
#include "line.h"
#include "table.h"

enum { WIDTH = 79, LIST_COLUMN = 19 };

/* A heading, then items that wrap at the edge of a terminal. */
typedef struct {
    line_t line;
    int count;
    void (*print)(const char *line);
} list_t;

static void list_add(list_t *list, const line_t *item)
{
    if (list->count++) {
        line_add(&list->line, ",");
        if (list->line.size + item->size + 2 > WIDTH) {
            list->print(list->line.text);
            list->line.size = 0;
        }
    }
    line_pad(&list->line, LIST_COLUMN);
    line_add(&list->line, "%s", item->text);
}

static void list_add_card(list_t *list, uint8_t card)
{
    line_t item = {0};
    line_add(&item, "%s", card_name(card));
    list_add(list, &item);
}

static void list_end(list_t *list)
{
    if (!list->count) {
        line_pad(&list->line, LIST_COLUMN);
        line_add(&list->line, "none");
    }
    list->print(list->line.text);
}

static void list_links(list_t *list, uint8_t city)
{
    for (int i = 0; i < cities[city].link_count; i++) {
        list_add_card(list, cities[city].links[i]);
    }
    list_end(list);
}

static void show_disease(colour_t colour)
{
    const disease_t *disease = &game.diseases[colour];
    list_t list = {.print = show};
    line_add(&list.line, "%s", colour_names[colour]);
    line_pad(&list.line, 7);
    line_add(&list.line, "%d%s", disease->public_health, disease->is_cured ? " cured" : "");
    for (int level = 3; level > 0; level--) {
        for (int city = 0; city < CITY_COUNT; city++) {
            if (game.places[city].levels[colour] == level) {
                line_t item = {0};
                line_add(&item, "%s %d", cities[city].name, level);
                list_add(&list, &item);
            }
        }
    }
    list_end(&list);
}

static void show_labs_and_discards(void)
{
    list_t labs = {.print = show};
    line_add(&labs.line, "Labs");
    for (int city = 0; city < CITY_COUNT; city++) {
        if (game.places[city].has_lab) {
            list_add_card(&labs, (uint8_t)city);
        }
    }
    list_end(&labs);

    list_t discards = {.print = show};
    line_add(&discards.line, "Infection discards");
    for (int i = 0; i < game.infection_discards.count; i++) {
        list_add_card(&discards, game.infection_discards.cards[i]);
    }
    list_end(&discards);
}

/* Events, which have no colour, count as a fifth. */
static void show_cards_of_colour(const pile_t *hand, colour_t colour)
{
    list_t list = {.print = show};
    line_add(&list.line, "    %s", colour < COLOUR_COUNT ? colour_names[colour] : "Events");
    for (int i = 0; i < hand->count; i++) {
        uint8_t card = hand->cards[i];
        if ((card < CITY_COUNT ? cities[card].colour : COLOUR_COUNT) == colour) {
            list_add_card(&list, card);
        }
    }
    if (list.count) {
        list_end(&list);
    }
}

static void show_player(const player_t *player)
{
    line_t line = {0};
    line_add(&line, "%s %s is in %s", player == game.active ? "*" : " ", player->name,
             cities[player->city].name);
    show(line.text);
    for (colour_t colour = 0; colour <= COLOUR_COUNT; colour++) {
        show_cards_of_colour(&player->hand, colour);
    }
}

static void show_turn(void)
{
    const player_t *player = game.active;
    line_t line = {0};
    line_add(&line, "%s has %d action%s left in %s.", player->name, player->actions,
             player->actions == 1 ? "" : "s", cities[player->city].name);
    show(line.text);
    list_t links = {.print = show};
    line_add(&links.line, "It is linked to");
    list_links(&links, player->city);
}

void view_show_board(void)
{
    line_t line = {0};
    line_add(&line, "Outbreaks %d of %d    Epidemics %d    Infection rate %d    Cards to draw %d",
             game.outbreak_count, LOSING_OUTBREAK, game.epidemic_count, game_infection_rate(),
             game.player_deck.count);
    show(line.text);
    show("");
    show("       Health      Infected cities, and their levels");
    for (colour_t colour = 0; colour < COLOUR_COUNT; colour++) {
        show_disease(colour);
    }
    show_labs_and_discards();
    show("");
    for (int i = 0; i < game.player_count; i++) {
        show_player(&game.players[i]);
    }
    if (game.result == PLAYING) {
        show("");
        show_turn();
    }
}

void view_tell_map(void)
{
    for (colour_t colour = 0; colour < COLOUR_COUNT; colour++) {
        tell("%s cities", colour_names[colour]);
        for (int city = 0; city < CITY_COUNT; city++) {
            if (cities[city].colour == colour) {
                list_t list = {.print = say};
                line_add(&list.line, "  %s", cities[city].name);
                list_links(&list, (uint8_t)city);
            }
        }
    }
}

void view_tell_route(uint8_t destination)
{
    uint8_t next[CITY_COUNT] = {0}; /* the step from each city towards the destination */
    pile_t reached = {{destination}, 1};
    for (int i = 0; i < reached.count; i++) {
        const city_t *city = &cities[reached.cards[i]];
        for (int link = 0; link < city->link_count; link++) {
            if (pile_find(&reached, city->links[link]) < 0) {
                pile_append(&reached, city->links[link]);
                next[city->links[link]] = reached.cards[i];
            }
        }
    }
    list_t list = {.print = say};
    line_add(&list.line, "Moves to make");
    for (uint8_t city = game.active->city; city != destination; city = next[city]) {
        list_add_card(&list, next[city]);
    }
    list_end(&list);
}
