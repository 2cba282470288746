#include "game.h"

enum {
    KILLS_PER_MULTIPLE = 4,
    BEST_MULTIPLIER = 8,
    FIRST_EXTRA_SHIP = 20000, /* each takes twice the score of the one before */
    HIGHEST_SCORE = 99999999,
};

int high_scores[HIGH_SCORE_COUNT] = {100000, 50000, 10000};

int score_multiplier(void)
{
    return least(1 + game.chain / KILLS_PER_MULTIPLE, BEST_MULTIPLIER);
}

void score_add(int points)
{
    game.score = least(game.score + points, HIGHEST_SCORE);
    if (game.score >= FIRST_EXTRA_SHIP << game.ships_won) {
        game.ships_won++;
        game.spare_ships++;
        effects_say(label("SHIP +", 1), game.ship.body.place, GREEN);
        sound_play(SOUND_EXTRA_SHIP);
    }
}

void score_kill(int points, vec_t place)
{
    points *= score_multiplier();
    score_add(points);
    effects_say(label("", points), place, score_multiplier() > 1 ? GOLD : GREY);
    game.chain++;
    game.chain_time = CHAIN_TIME;
    game.longest_chain = game.chain > game.longest_chain ? game.chain : game.longest_chain;
}

void score_update(void)
{
    game.chain_time = count_down(game.chain_time);
    game.chain = game.chain_time ? game.chain : 0;
}

void score_enter_high_scores(void)
{
    int entrant = game.score;
    for (int i = 0; i < HIGH_SCORE_COUNT; i++) {
        if (entrant > high_scores[i]) {
            int displaced = high_scores[i];
            high_scores[i] = entrant;
            entrant = displaced;
        }
    }
}
