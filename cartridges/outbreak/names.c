#include "names.h"

#include "line.h"
#include "table.h"

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* Whether "new y" begins "NewYork". */
static bool loosely_begins(const char *typed, const char *name)
{
    for (; *typed; typed++) {
        if (*typed != ' ' && lower(*typed) != lower(*name++)) {
            return false;
        }
    }
    return true;
}

static bool refuse_name(uint32_t value, const char *kind, const char *const *names, int count)
{
    char typed[LONGEST_NAME + 1] = {0};
    text_of(value, typed, LONGEST_NAME);
    for (int i = 0; i < count && *typed; i++) {
        if (loosely_begins(typed, names[i])) {
            return refuse("There is no %s '%s'. Did you mean %s?", kind, typed, names[i]);
        }
    }
    return refuse("There is no %s '%s'.", kind, typed);
}

/* The index of the name, or -1. */
static int read_name(uint32_t value, const char *what, const char *kind, const char *const *names,
                     int count)
{
    for (int i = 0; i < count; i++) {
        if (is_text(value, names[i])) {
            return i;
        }
    }
    if (value == NO_VALUE) {
        refuse("The command needs %s.", what);
    } else {
        refuse_name(value, kind, names, count);
    }
    return -1;
}

bool read_city(uint32_t value, const char *what, uint8_t *city)
{
    const char *names[CITY_COUNT];
    for (int i = 0; i < CITY_COUNT; i++) {
        names[i] = cities[i].name;
    }
    int index = read_name(value, what, "city", names, CITY_COUNT);
    *city = (uint8_t)index;
    return index >= 0;
}

bool read_colour(uint32_t value, colour_t *colour)
{
    int index = read_name(value, "a colour", "colour", colour_names, COLOUR_COUNT);
    *colour = (colour_t)index;
    return index >= 0;
}

bool read_player(uint32_t value, player_t **player)
{
    const char *names[MOST_PLAYERS];
    for (int i = 0; i < game.player_count; i++) {
        names[i] = game.players[i].name;
    }
    int index = read_name(value, "a player", "player", names, game.player_count);
    *player = index >= 0 ? &game.players[index] : NULL;
    return index >= 0;
}
