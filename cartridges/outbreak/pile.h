/* A deck, a discard pile or a hand. A deck is drawn from its front; the others grow at the back. */
#pragma once

#include <stdint.h>

enum { PILE_CAPACITY = 64 };

typedef struct {
    uint8_t cards[PILE_CAPACITY];
    int count;
} pile_t;

void pile_insert(pile_t *pile, int index, uint8_t card);
void pile_append(pile_t *pile, uint8_t card);
void pile_append_all(pile_t *pile, const pile_t *more);
uint8_t pile_take(pile_t *pile, int index);
/* The card's index, or -1. */
int pile_find(const pile_t *pile, uint8_t card);
void pile_shuffle(pile_t *pile);
