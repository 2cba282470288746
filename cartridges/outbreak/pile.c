#include "pile.h"

#include "twister.h"

void pile_insert(pile_t *pile, int index, uint8_t card)
{
    for (int i = pile->count++; i > index; i--) {
        pile->cards[i] = pile->cards[i - 1];
    }
    pile->cards[index] = card;
}

void pile_append(pile_t *pile, uint8_t card)
{
    pile_insert(pile, pile->count, card);
}

void pile_append_all(pile_t *pile, const pile_t *more)
{
    for (int i = 0; i < more->count; i++) {
        pile_append(pile, more->cards[i]);
    }
}

uint8_t pile_take(pile_t *pile, int index)
{
    uint8_t card = pile->cards[index];
    pile->count--;
    for (int i = index; i < pile->count; i++) {
        pile->cards[i] = pile->cards[i + 1];
    }
    return card;
}

int pile_find(const pile_t *pile, uint8_t card)
{
    int index = pile->count - 1;
    while (index >= 0 && pile->cards[index] != card) {
        index--;
    }
    return index;
}

void pile_shuffle(pile_t *pile)
{
    for (int i = pile->count - 1; i > 0; i--) {
        int other = twister_below(i + 1);
        uint8_t card = pile->cards[i];
        pile->cards[i] = pile->cards[other];
        pile->cards[other] = card;
    }
}
