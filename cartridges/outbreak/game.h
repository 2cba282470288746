/* The state of a game, and all that happens without a player's choosing it. */
#pragma once

#include "board.h"
#include "pile.h"

enum {
    FEWEST_PLAYERS = 2,
    MOST_PLAYERS = 4,
    LONGEST_NAME = 255,
    USUAL_EPIDEMICS = 4,
    MOST_EPIDEMICS = 6,
    CARDS_PER_CURE = 5,
    LOSING_OUTBREAK = 8,
};

typedef struct {
    char name[LONGEST_NAME + 1];
    uint8_t city;
    int actions;
    pile_t hand;
} player_t;

typedef struct {
    uint8_t levels[COLOUR_COUNT];
    bool has_lab;
    bool is_marked; /* it has had an outbreak, and has no other until the marks are cleared */
} place_t;

typedef struct {
    bool is_cured;
    int public_health;
} disease_t;

typedef enum { PLAYING, WON, LOST } result_t;

typedef struct {
    player_t players[MOST_PLAYERS];
    int player_count;
    player_t *active;
    place_t places[CITY_COUNT];
    disease_t diseases[COLOUR_COUNT];
    pile_t player_deck;
    pile_t player_discards;
    pile_t infection_deck;
    pile_t infection_discards;
    int epidemic_count;
    int outbreak_count;
    result_t result;
} game_t;

extern game_t game;

/* The players must have their names by now. */
void game_set_up(uint64_t seed, int epidemics);
/* Ends the game or the turn, if either is due. */
void game_spend_action(void);
int game_infection_rate(void);
