/* Outbreak: two to four players work together to cure four diseases before they overrun the map. */
#include "actions.h"
#include "describe.h"
#include "game.h"
#include "table.h"
#include "view.h"

/* Each returns what is wrong with its parameter, or NULL. */

static const char *read_players(uint32_t names)
{
    static const player_t usual[] = {
        {.name = "Alpha"}, {.name = "Bravo"}, {.name = "Charlie"}, {.name = "Delta"}};
    game.player_count = names == NO_VALUE ? MOST_PLAYERS : (int)count_of(names);
    if (game.player_count < FEWEST_PLAYERS || game.player_count > MOST_PLAYERS) {
        return "players must be 2 to 4 names, such as players=Ann,Ben";
    }
    for (int i = 0; i < game.player_count; i++) {
        if (names == NO_VALUE) {
            game.players[i] = usual[i];
            continue;
        }
        uint32_t name = item_of(names, (uint32_t)i);
        size_t size = text_of(name, game.players[i].name, LONGEST_NAME);
        if (!size || size > LONGEST_NAME) {
            return "players must have names of 1 to 255 bytes";
        }
        for (int earlier = 0; earlier < i; earlier++) {
            if (is_text(name, game.players[earlier].name)) {
                return "players must have different names";
            }
        }
    }
    return NULL;
}

static const char *read_epidemics(uint32_t value, int *epidemics)
{
    int64_t count = value == NO_VALUE ? USUAL_EPIDEMICS : integer_of(value);
    *epidemics = (int)count;
    return count < 1 || count > MOST_EPIDEMICS ? "epidemics must be from 1 to 6" : NULL;
}

static void present(void)
{
    describe_game();
    view_show_board();
    if (game.result != PLAYING) {
        end_game();
    }
}

void start(void)
{
    uint32_t players =
        declare_parameter("players", SHAPE_TEXT_LIST, "2 to 4 different names, in turn order.");
    uint32_t epidemics =
        declare_parameter("epidemics", SHAPE_INTEGER, "1 to 6; more is harder. The default is 4.");
    actions_declare();

    int epidemic_count = 0;
    const char *fault = read_players(players);
    fault = fault ? fault : read_epidemics(epidemics, &epidemic_count);
    if (fault) {
        refuse_start(fault);
        return;
    }
    say("Cure all four diseases to win together. You lose at the eighth outbreak, when a");
    say("disease's health runs out, or when the cards do. Another --seed is another deal.");
    game_set_up(get_seed(), epidemic_count);
    present();
}

void run_command(void)
{
    if (actions_play()) {
        present();
    }
}
