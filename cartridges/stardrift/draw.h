/* Outlines and lettering. */
#pragma once

#include "maths.h"

#define SPACE_BLUE 0x03040CFFu
#define WHITE 0xFFFFFFFFu
#define GREY 0x93A4C4FFu
#define CYAN 0x5CF2FFFFu
#define GREEN 0x6BFF8EFFu
#define GOLD 0xFFD24AFFu
#define ORANGE 0xFF8C3AFFu
#define RED 0xFF4A5EFFu
#define PINK 0xFF6BE6FFu

/* `strength` runs from 0, for invisible, to 1. */
uint32_t faded(uint32_t colour, float strength);

void draw_line(vec_t from, vec_t to);
/* Joins the points and closes the loop, after scaling, turning and moving them. */
void draw_outline(const vec_t *points, int count, vec_t place, float size, float angle);
void draw_polygon(int sides, vec_t place, float radius, float angle);

typedef enum { LEFT, CENTRE, RIGHT } alignment_t;

typedef struct {
    char text[40];
} label_t;

/* The text, followed by a number that is not negative. */
label_t label(const char *text, int number);
/* Capitals, digits and a few signs. `place` is level with the middle of the letters. */
void draw_text(const char *text, vec_t place, float height, alignment_t alignment, uint32_t colour);
