#include "table.h"

enum { HIGHEST = 100 };

static int64_t secret;
static int64_t low = 1, high = HIGHEST;
static int64_t guesses;

/* What a program that drives the game sees as game_data. */
static void describe(void)
{
    put_integer("guesses", guesses);
    put_integer("low", low);
    put_integer("high", high);
}

void start(void)
{
    secret = 1 + (int64_t)(((get_seed() + 1) * 0x9e3779b97f4a7c15u >> 32) % HIGHEST);
    declare_command("guess", "Tries a number.");
    declare_argument("number", SHAPE_INTEGER, "From 1 to 100.");
    say("I am thinking of a number from 1 to 100.");
    describe();
}

static void guess(int64_t number)
{
    guesses++;
    if (number < secret) {
        low = number + 1;
        say("Higher.");
    } else if (number > secret) {
        high = number - 1;
        say("Lower.");
    } else {
        low = high = number;
        say("That is it!");
        end_game();
    }
}

/* Runs for each command. */
void run_command(void)
{
    int64_t number = integer_of(argument("number"));
    if (!is_command("guess")) {
        say("The only command is guess.");
    } else if (number < low || number > high) {
        say("It cannot be that.");
    } else {
        guess(number);
    }
    describe();
}
