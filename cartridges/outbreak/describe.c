#include "describe.h"

#include "game.h"
#include "table.h"

static void put_cards(const char *key, const pile_t *pile)
{
    begin_list(key);
    for (int i = 0; i < pile->count; i++) {
        uint8_t card = pile->cards[i];
        begin_object("");
        put_text("name", card_name(card));
        if (card < CITY_COUNT) {
            put_text("colour", colour_names[cities[card].colour]);
        } else {
            put_null("colour");
        }
        end_group();
    }
    end_group();
}

static void put_players(void)
{
    begin_list("characters");
    for (const player_t *at = game.players; at < game.players + game.player_count; at++) {
        begin_object("");
        put_text("name", at->name);
        put_text("location", cities[at->city].name);
        put_integer("action_count", at->actions);
        put_cards("hand", &at->hand);
        end_group();
    }
    end_group();
}

static void put_diseases(void)
{
    begin_object("diseases");
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        begin_object(colour_names[colour]);
        put_text("colour", colour_names[colour]);
        put_bool("cured", game.diseases[colour].is_cured);
        put_integer("public_health", game.diseases[colour].public_health);
        end_group();
    }
    end_group();
}

static void put_city(const city_t *city, const place_t *place)
{
    begin_object(city->name);
    put_text("name", city->name);
    put_text("colour", colour_names[city->colour]);
    put_bool("has_lab", place->has_lab);
    begin_object("infection_levels");
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        put_integer(colour_names[colour], place->levels[colour]);
    }
    end_group();
    end_group();
}

void describe_game(void)
{
    put_players();
    put_cards("player_deck_discard", &game.player_discards);
    put_cards("infect_deck_discard", &game.infection_discards);
    put_diseases();
    begin_object("cities");
    for (int city = 0; city < CITY_COUNT; city++) {
        put_city(&cities[city], &game.places[city]);
    }
    end_group();
    put_integer("infection_rate", game_infection_rate());
    put_integer("epidemic_count", game.epidemic_count);
    put_text("active_character", game.active->name);
    put_bool("skip_infect_phase", false);
}
