/* The map, and the cards. A city and its card have the same number; the events come after them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { BLUE, RED, YELLOW, BLACK, COLOUR_COUNT } colour_t;

enum { CITY_COUNT = 48, EVENT_COUNT = 5, EPIDEMIC_CARD = CITY_COUNT + EVENT_COUNT, MOST_LINKS = 6 };

typedef struct {
    const char *name;
    colour_t colour;
    uint8_t link_count;
    uint8_t links[MOST_LINKS];
} city_t;

extern const city_t cities[CITY_COUNT];
extern const uint8_t first_city;
extern const char *const colour_names[COLOUR_COUNT];

const char *card_name(uint8_t card);
bool cities_are_linked(uint8_t from, uint8_t to);
