#include "actions.h"

#include "line.h"
#include "names.h"
#include "table.h"
#include "view.h"

typedef struct {
    const char *name;
    shape_t shape;
    const char *help;
} argument_t;

typedef struct {
    const char *name;
    bool (*play)(void); /* true if it takes an action */
    const char *help;
    argument_t arguments[2];
} action_t;

static uint8_t here(void)
{
    return game.active->city;
}

static bool read_destination(uint8_t *city)
{
    return read_city(argument("destination"), "a destination", city);
}

static bool needs_card(uint8_t card)
{
    return pile_find(&game.active->hand, card) >= 0 ||
           refuse("%s does not hold the card of %s.", game.active->name, cities[card].name);
}

static bool needs_lab(uint8_t city)
{
    return game.places[city].has_lab || refuse("%s has no lab.", cities[city].name);
}

static bool spend_card(uint8_t card)
{
    pile_t *hand = &game.active->hand;
    if (!needs_card(card)) {
        return false;
    }
    pile_append(&game.player_discards, pile_take(hand, pile_find(hand, card)));
    return true;
}

static bool go(uint8_t city, const char *how)
{
    game.active->city = city;
    tell("%s %s to %s.", game.active->name, how, cities[city].name);
    return true;
}

static bool move(void)
{
    uint8_t city;
    if (!read_destination(&city)) {
        return false;
    }
    return cities_are_linked(here(), city)
               ? go(city, "moves")
               : refuse("%s is not linked to %s.", cities[city].name, cities[here()].name);
}

static bool fly(void)
{
    uint8_t city;
    return read_destination(&city) && spend_card(city) && go(city, "flies");
}

static bool charter(void)
{
    uint8_t city;
    return read_destination(&city) && spend_card(here()) && go(city, "charters a flight");
}

static bool shuttle(void)
{
    uint8_t city;
    return read_destination(&city) && needs_lab(here()) && needs_lab(city) &&
           go(city, "takes the shuttle");
}

static bool build(void)
{
    if (game.places[here()].has_lab) {
        return refuse("%s has a lab already.", cities[here()].name);
    }
    if (!spend_card(here())) {
        return false;
    }
    game.places[here()].has_lab = true;
    tell("%s builds a lab in %s.", game.active->name, cities[here()].name);
    return true;
}

static bool treat(void)
{
    colour_t colour;
    if (!read_colour(argument("colour"), &colour)) {
        return false;
    }
    uint8_t *level = &game.places[here()].levels[colour];
    if (!*level) {
        return refuse("%s has no %s to treat.", cities[here()].name, colour_names[colour]);
    }
    uint8_t amount = game.diseases[colour].is_cured ? *level : 1;
    *level -= amount;
    game.diseases[colour].public_health += amount;
    tell("%s treats %s in %s, down to level %d.", game.active->name, colour_names[colour],
         cities[here()].name, *level);
    return true;
}

static bool read_cure_cards(pile_t *cards)
{
    uint32_t list = argument("cards");
    if (count_of(list) != CARDS_PER_CURE) {
        return refuse("A cure needs exactly %d cards.", CARDS_PER_CURE);
    }
    for (uint32_t i = 0; i < CARDS_PER_CURE; i++) {
        uint8_t card;
        if (!read_city(item_of(list, i), "a card", &card) || !needs_card(card)) {
            return false;
        }
        if (pile_find(cards, card) >= 0) {
            return refuse("%s is named twice.", cities[card].name);
        }
        pile_append(cards, card);
        if (cities[card].colour != cities[cards->cards[0]].colour) {
            return refuse("%s and %s are of different colours.", cities[cards->cards[0]].name,
                          cities[card].name);
        }
    }
    return true;
}

static bool cure(void)
{
    pile_t cards = {0};
    if (!read_cure_cards(&cards) || !needs_lab(here())) {
        return false;
    }
    for (int i = 0; i < cards.count; i++) {
        spend_card(cards.cards[i]);
    }
    colour_t colour = cities[cards.cards[0]].colour;
    game.diseases[colour].is_cured = true;
    tell("%s cures %s!", game.active->name, colour_names[colour]);
    return true;
}

static bool give(player_t *giver, player_t *taker, uint8_t card)
{
    int index = pile_find(&giver->hand, card);
    if (index >= 0) {
        pile_append(&taker->hand, pile_take(&giver->hand, index));
        tell("%s gives %s to %s.", giver->name, cities[card].name, taker->name);
    }
    return index >= 0;
}

static bool share(void)
{
    uint8_t card;
    player_t *other;
    if (!read_city(argument("card"), "a card", &card) || !read_player(argument("player"), &other)) {
        return false;
    }
    if (other == game.active) {
        return refuse("%s must share with another player.", other->name);
    }
    if (other->city != here()) {
        return refuse("%s is not in %s.", other->name, cities[here()].name);
    }
    if (card != here()) {
        return refuse("Only the card of %s can be shared here.", cities[here()].name);
    }
    return give(game.active, other, card) || give(other, game.active, card) ||
           refuse("Neither player holds the card of %s.", cities[card].name);
}

static bool pass(void)
{
    game.active->actions = 1;
    tell("%s passes.", game.active->name);
    return true;
}

static bool map(void)
{
    uint8_t city;
    if (argument("city") == NO_VALUE) {
        view_tell_map();
    } else if (read_city(argument("city"), "a city", &city)) {
        view_tell_route(city);
    }
    return false;
}

/* clang-format off */
static const action_t actions[] = {
    {"move", move, "Go to a linked city.", {{"destination", SHAPE_TEXT, ""}}},
    {"fly", fly, "Discard a city's card to go there.", {{"destination", SHAPE_TEXT, ""}}},
    {"charter", charter, "Discard this city's card to go anywhere.",
     {{"destination", SHAPE_TEXT, ""}}},
    {"shuttle", shuttle, "Go from one lab to another.", {{"destination", SHAPE_TEXT, ""}}},
    {"build", build, "Discard this city's card to build a lab here.", {{0}}},
    {"treat", treat, "Lower a disease here by 1, or to 0 if it is cured.",
     {{"colour", SHAPE_TEXT, "Blue, Red, Yellow or Black."}}},
    {"cure", cure, "At a lab, discard cards to cure their colour.",
     {{"cards", SHAPE_TEXT_LIST, "Five cities of one colour."}}},
    {"share", share, "Give a card to a player, or take it from them.",
     {{"card", SHAPE_TEXT, "This city's."}, {"player", SHAPE_TEXT, "One who is here."}}},
    {"pass", pass, "End the turn.", {{0}}},
    {"map", map, "Show every city's links. It takes no action.",
     {{"city", SHAPE_TEXT, "If given, show the way there instead."}}},
    {0},
};
/* clang-format on */

void actions_declare(void)
{
    for (const action_t *action = actions; action->name; action++) {
        declare_command(action->name, action->help);
        for (int i = 0; i < 2 && action->arguments[i].name; i++) {
            const argument_t *declared = &action->arguments[i];
            declare_argument(declared->name, declared->shape, declared->help);
        }
    }
}

bool actions_play(void)
{
    const action_t *action = actions;
    while (action->name && !is_command(action->name)) {
        action++;
    }
    if (!action->name) {
        char name[LONGEST_NAME + 1] = {0};
        get_command(name, LONGEST_NAME);
        return refuse("There is no command '%s'.", name);
    }
    if (!action->play()) {
        return false;
    }
    game_spend_action();
    return true;
}
