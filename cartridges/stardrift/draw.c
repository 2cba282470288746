#include "draw.h"

#include "vectron.h"

uint32_t faded(uint32_t colour, float strength)
{
    return (colour & 0xFFFFFF00) | (strength >= 1 ? 255 : (uint32_t)(strength * 255));
}

void draw_line(vec_t from, vec_t to)
{
    setPosition(from.x, from.y);
    drawLineTo(to.x, to.y);
}

void draw_outline(const vec_t *points, int count, vec_t place, float size, float angle)
{
    push();
    scale(size, size);
    rotate(angle);
    translate(place.x, place.y);
    setPosition(points[count - 1].x, points[count - 1].y);
    for (int i = 0; i < count; i++) {
        drawLineTo(points[i].x, points[i].y);
    }
    pop();
}

void draw_polygon(int sides, vec_t place, float radius, float angle)
{
    vec_t start = plus(place, heading(angle, radius));
    setPosition(start.x, start.y);
    for (int i = 1; i <= sides; i++) {
        vec_t corner = plus(place, heading(angle + TURN * (float)i / (float)sides, radius));
        drawLineTo(corner.x, corner.y);
    }
}
