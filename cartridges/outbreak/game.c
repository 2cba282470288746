#include "game.h"

#include "line.h"
#include "twister.h"

enum { ACTIONS_PER_TURN = 4, CARDS_PER_TURN = 2, HIGHEST_LEVEL = 3, FULL_HEALTH = 24 };

game_t game;

int game_infection_rate(void)
{
    static const int rates[MOST_EPIDEMICS + 1] = {2, 2, 2, 3, 3, 4, 4};
    return rates[game.epidemic_count];
}

static bool is_playing(void)
{
    return game.result == PLAYING;
}

static void lose(const char *reason)
{
    tell("The game is lost: %s.", reason);
    game.result = LOST;
}

static void infect(uint8_t city, colour_t colour);

static void break_out(uint8_t city, colour_t colour)
{
    game.places[city].is_marked = true;
    tell("Outbreak of %s in %s!", colour_names[colour], cities[city].name);
    if (++game.outbreak_count == LOSING_OUTBREAK) {
        lose("there have been too many outbreaks");
    }
    for (int i = 0; i < cities[city].link_count && is_playing(); i++) {
        infect(cities[city].links[i], colour);
    }
}

static void infect(uint8_t city, colour_t colour)
{
    place_t *place = &game.places[city];
    disease_t *disease = &game.diseases[colour];
    if (place->levels[colour] == HIGHEST_LEVEL) {
        if (!place->is_marked) {
            break_out(city, colour);
        }
    } else if (disease->public_health == 1) {
        tell("%s can spread no further.", colour_names[colour]);
        lose("public health has collapsed");
    } else {
        disease->public_health--;
        place->levels[colour]++;
    }
}

static void infect_from_card(uint8_t city, int times)
{
    for (int i = 0; i < times && is_playing(); i++) {
        infect(city, cities[city].colour);
    }
}

static void clear_marks(void)
{
    for (int city = 0; city < CITY_COUNT; city++) {
        game.places[city].is_marked = false;
    }
}

static void resolve_epidemic(void)
{
    game.epidemic_count++;
    if (game.infection_deck.count) {
        uint8_t city = pile_take(&game.infection_deck, game.infection_deck.count - 1);
        pile_append(&game.infection_discards, city);
        tell("Epidemic in %s!", cities[city].name);
        infect_from_card(city, HIGHEST_LEVEL);
    } else {
        tell("Epidemic! It finds no new city.");
    }
    if (is_playing()) {
        pile_shuffle(&game.infection_discards);
        pile_append_all(&game.infection_discards, &game.infection_deck);
        game.infection_deck = game.infection_discards;
        game.infection_discards.count = 0;
    }
}

static void draw_player_card(void)
{
    if (!game.player_deck.count) {
        lose("the player deck has run out");
        return;
    }
    uint8_t card = pile_take(&game.player_deck, 0);
    if (card == EPIDEMIC_CARD) {
        resolve_epidemic();
    } else {
        pile_append(&game.active->hand, card);
        tell("%s draws %s.", game.active->name, card_name(card));
    }
}

static void draw_infection_card(void)
{
    uint8_t city = pile_take(&game.infection_deck, 0);
    tell("%s is infected.", cities[city].name);
    infect_from_card(city, 1);
    clear_marks();
    if (is_playing()) {
        pile_append(&game.infection_discards, city);
    }
}

static void begin_turn(player_t *player)
{
    game.active = player;
    player->actions = ACTIONS_PER_TURN;
    tell("It is %s's turn.", player->name);
}

static void end_turn(void)
{
    for (int i = 0; i < CARDS_PER_TURN && is_playing(); i++) {
        draw_player_card();
    }
    clear_marks();
    for (int i = 0; i < game_infection_rate() && game.infection_deck.count && is_playing(); i++) {
        draw_infection_card();
    }
    if (is_playing()) {
        begin_turn(&game.players[(game.active - game.players + 1) % game.player_count]);
    }
}

static bool all_are_cured(void)
{
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        if (!game.diseases[colour].is_cured) {
            return false;
        }
    }
    return true;
}

void game_spend_action(void)
{
    game.active->actions--;
    if (all_are_cured()) {
        tell("The game is won: all four diseases are cured!");
        game.result = WON;
    } else if (!game.active->actions) {
        end_turn();
    }
}

static void fill_and_shuffle(pile_t *deck, uint8_t count)
{
    for (uint8_t card = 0; card < count; card++) {
        pile_append(deck, card);
    }
    pile_shuffle(deck);
}

static void infect_first_cities(void)
{
    enum { CITIES_PER_LEVEL = 3 };
    for (int level = HIGHEST_LEVEL; level > 0; level--) {
        line_t names = {0};
        for (int i = 0; i < CITIES_PER_LEVEL; i++) {
            uint8_t city = pile_take(&game.infection_deck, 0);
            pile_append(&game.infection_discards, city);
            infect_from_card(city, level);
            line_add(&names, "%s%s", i ? ", " : "", cities[city].name);
        }
        tell("Infected to level %d: %s.", level, names.text);
    }
}

static void deal(void)
{
    static const int hand_sizes[MOST_PLAYERS + 1] = {[2] = 4, [3] = 3, [4] = 2};
    for (player_t *player = game.players; player < game.players + game.player_count; player++) {
        player->city = first_city;
        for (int i = 0; i < hand_sizes[game.player_count]; i++) {
            pile_append(&player->hand, pile_take(&game.player_deck, 0));
        }
    }
}

/* One in each part of the deck, so that they are spread through the game. */
static void hide_epidemics(int count)
{
    pile_t parts[MOST_EPIDEMICS] = {0};
    pile_shuffle(&game.player_deck);
    for (int i = 0; game.player_deck.count; i++) {
        pile_append(&parts[i % count], pile_take(&game.player_deck, game.player_deck.count - 1));
    }
    for (pile_t *part = parts; part < parts + count; part++) {
        pile_insert(part, twister_below(part->count + 1), EPIDEMIC_CARD);
        pile_append_all(&game.player_deck, part);
    }
}

void game_set_up(uint64_t seed, int epidemics)
{
    twister_seed(seed);
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        game.diseases[colour].public_health = FULL_HEALTH;
    }
    fill_and_shuffle(&game.infection_deck, CITY_COUNT);
    fill_and_shuffle(&game.player_deck, CITY_COUNT + EVENT_COUNT);
    infect_first_cities();
    deal();
    hide_epidemics(epidemics);
    game.places[first_city].has_lab = true;
    begin_turn(&game.players[0]);
}
