#include "board.h"

/* clang-format off */
enum {
    ALGIERS, ATLANTA, BAGHDAD, BANGKOK, BOGOTA, BUENOS_AIRES, WASHINGTON, HONG_KONG, DELHI,
    JAKARTA, JOHANNESBURG, CAIRO, KOLKATA, KARACHI, KINSHASA, LAGOS, LIMA, LONDON, LOS_ANGELES,
    MADRID, MIAMI, MANILA, MEXICO_CITY, MILAN, MONTREAL, MOSCOW, MUMBAI, NEW_YORK, OSAKA, PARIS,
    BEIJING, SAO_PAOLO, SAN_FRANCISCO, SAINT_PETERSBURG, SANTIAGO, SEOUL, SYDNEY, ISTANBUL,
    TAIPEI, TEHRAN, TOKYO, KHARTOUM, HO_CHI_MINH_CITY, CHENNAI, CHICAGO, SHANGHAI, RIYADH,
    ESSEN,
};
/* clang-format on */

#define LINKS(...)                    \
    sizeof((uint8_t[]){__VA_ARGS__}), \
    {                                 \
        __VA_ARGS__                   \
    }

/* The order of the cities decides every deal, and that of their links how outbreaks spread. */
const city_t cities[CITY_COUNT] = {
    [ALGIERS] = {"Algiers", BLACK, LINKS(CAIRO, MADRID, PARIS, ISTANBUL)},
    [ATLANTA] = {"Atlanta", BLUE, LINKS(WASHINGTON, MIAMI, CHICAGO)},
    [BAGHDAD] = {"Baghdad", BLACK, LINKS(CAIRO, KARACHI, ISTANBUL, TEHRAN, RIYADH)},
    [BANGKOK] = {"Bangkok", RED, LINKS(HONG_KONG, JAKARTA, HO_CHI_MINH_CITY, CHENNAI, KOLKATA)},
    [BOGOTA] = {"Bogota", YELLOW, LINKS(MEXICO_CITY, MIAMI, SAO_PAOLO, BUENOS_AIRES, LIMA)},
    [BUENOS_AIRES] = {"BuenosAires", YELLOW, LINKS(BOGOTA, SAO_PAOLO)},
    [WASHINGTON] = {"Washington", BLUE, LINKS(NEW_YORK, MONTREAL, ATLANTA, MIAMI)},
    [HONG_KONG] = {"HongKong", RED,
                   LINKS(SHANGHAI, TAIPEI, MANILA, HO_CHI_MINH_CITY, BANGKOK, KOLKATA)},
    [DELHI] = {"Delhi", BLACK, LINKS(TEHRAN, KARACHI, MUMBAI, CHENNAI, KOLKATA)},
    [JAKARTA] = {"Jakarta", RED, LINKS(CHENNAI, BANGKOK, HO_CHI_MINH_CITY, SYDNEY)},
    [JOHANNESBURG] = {"Johannesburg", YELLOW, LINKS(KINSHASA, KHARTOUM)},
    [CAIRO] = {"Cairo", BLACK, LINKS(ALGIERS, ISTANBUL, BAGHDAD, RIYADH, KHARTOUM)},
    [KOLKATA] = {"Kolkata", BLACK, LINKS(DELHI, CHENNAI, BANGKOK, HONG_KONG)},
    [KARACHI] = {"Karachi", BLACK, LINKS(RIYADH, BAGHDAD, TEHRAN, DELHI, MUMBAI)},
    [KINSHASA] = {"Kinshasa", YELLOW, LINKS(LAGOS, KHARTOUM, JOHANNESBURG)},
    [LAGOS] = {"Lagos", YELLOW, LINKS(KHARTOUM, KINSHASA, SAO_PAOLO)},
    [LIMA] = {"Lima", YELLOW, LINKS(SANTIAGO, BOGOTA, MEXICO_CITY)},
    [LONDON] = {"London", BLUE, LINKS(NEW_YORK, MADRID, PARIS, ESSEN)},
    [LOS_ANGELES] = {"LosAngeles", YELLOW, LINKS(SAN_FRANCISCO, CHICAGO, SYDNEY, MEXICO_CITY)},
    [MADRID] = {"Madrid", BLUE, LINKS(NEW_YORK, LONDON, PARIS, ALGIERS, SAO_PAOLO)},
    [MIAMI] = {"Miami", YELLOW, LINKS(BOGOTA, MEXICO_CITY, ATLANTA, WASHINGTON)},
    [MANILA] = {"Manila", RED, LINKS(HO_CHI_MINH_CITY, HONG_KONG, TAIPEI, SAN_FRANCISCO, SYDNEY)},
    [MEXICO_CITY] = {"MexicoCity", YELLOW, LINKS(LOS_ANGELES, CHICAGO, MIAMI, BOGOTA, LIMA)},
    [MILAN] = {"Milan", BLUE, LINKS(ESSEN, ISTANBUL, PARIS)},
    [MONTREAL] = {"Montreal", BLUE, LINKS(CHICAGO, WASHINGTON, NEW_YORK)},
    [MOSCOW] = {"Moscow", BLACK, LINKS(SAINT_PETERSBURG, TEHRAN, ISTANBUL)},
    [MUMBAI] = {"Mumbai", BLACK, LINKS(KARACHI, DELHI, CHENNAI)},
    [NEW_YORK] = {"NewYork", BLUE, LINKS(MONTREAL, WASHINGTON, LONDON, MADRID)},
    [OSAKA] = {"Osaka", RED, LINKS(TOKYO, TAIPEI)},
    [PARIS] = {"Paris", BLUE, LINKS(MADRID, LONDON, ESSEN, MILAN, ALGIERS)},
    [BEIJING] = {"Beijing", RED, LINKS(SEOUL, SHANGHAI)},
    [SAO_PAOLO] = {"SaoPaolo", YELLOW, LINKS(BUENOS_AIRES, BOGOTA, MADRID, LAGOS)},
    [SAN_FRANCISCO] = {"SanFrancisco", BLUE, LINKS(CHICAGO, LOS_ANGELES, MANILA, TOKYO)},
    [SAINT_PETERSBURG] = {"SaintPetersburg", BLUE, LINKS(ESSEN, ISTANBUL, MOSCOW)},
    [SANTIAGO] = {"Santiago", YELLOW, LINKS(LIMA)},
    [SEOUL] = {"Seoul", RED, LINKS(BEIJING, SHANGHAI, TOKYO)},
    [SYDNEY] = {"Sydney", RED, LINKS(JAKARTA, MANILA, LOS_ANGELES)},
    [ISTANBUL] = {"Istanbul", BLACK,
                  LINKS(ALGIERS, MILAN, SAINT_PETERSBURG, MOSCOW, BAGHDAD, CAIRO)},
    [TAIPEI] = {"Taipei", RED, LINKS(HONG_KONG, SHANGHAI, OSAKA, MANILA)},
    [TEHRAN] = {"Tehran", BLACK, LINKS(MOSCOW, BAGHDAD, KARACHI, DELHI)},
    [TOKYO] = {"Tokyo", RED, LINKS(SEOUL, SHANGHAI, OSAKA, SAN_FRANCISCO)},
    [KHARTOUM] = {"Khartoum", YELLOW, LINKS(CAIRO, LAGOS, KINSHASA, JOHANNESBURG)},
    [HO_CHI_MINH_CITY] = {"HoChiMinhCity", RED, LINKS(JAKARTA, BANGKOK, HONG_KONG, MANILA)},
    [CHENNAI] = {"Chennai", BLACK, LINKS(MUMBAI, DELHI, KOLKATA, BANGKOK, JAKARTA)},
    [CHICAGO] = {"Chicago", BLUE,
                 LINKS(SAN_FRANCISCO, LOS_ANGELES, MEXICO_CITY, ATLANTA, MONTREAL)},
    [SHANGHAI] = {"Shanghai", RED, LINKS(BEIJING, SEOUL, TOKYO, TAIPEI, HONG_KONG)},
    [RIYADH] = {"Riyadh", BLACK, LINKS(CAIRO, BAGHDAD, KARACHI)},
    [ESSEN] = {"Essen", BLUE, LINKS(LONDON, PARIS, MILAN, SAINT_PETERSBURG)},
};

const uint8_t first_city = ATLANTA;

const char *const colour_names[COLOUR_COUNT] = {"Blue", "Red", "Yellow", "Black"};

const char *card_name(uint8_t card)
{
    static const char *const events[EVENT_COUNT] = {
        "Government Grant", "Quiet Night",      "Government Grant",
        "Government Grant", "Government Grant",
    };
    return card < CITY_COUNT ? cities[card].name : events[card - CITY_COUNT];
}

bool cities_are_linked(uint8_t from, uint8_t to)
{
    for (int i = 0; i < cities[from].link_count; i++) {
        if (cities[from].links[i] == to) {
            return true;
        }
    }
    return false;
}
