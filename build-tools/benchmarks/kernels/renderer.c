/* Textured, shaded triangles with perspective correction and a depth buffer. */
#include "kernel.h"

enum { WIDTH = 320, HEIGHT = 240, TEXTURE = 64, SCENES = 30, TRIANGLES = 150, REACH = 96 };

typedef struct {
    int x, y;
    float w, u, v; /* 1/z, and the texture's coordinates over z */
} vertex_t;

static uint32_t pixels[WIDTH * HEIGHT];
static float depths[WIDTH * HEIGHT];
static uint32_t texture[TEXTURE * TEXTURE];

static int edge(const vertex_t *from, const vertex_t *to, int x, int y)
{
    return (to->x - from->x) * (y - from->y) - (to->y - from->y) * (x - from->x);
}

static uint32_t shade(uint32_t colour, uint32_t light)
{
    return ((colour & 0xFF00FF) * light >> 8 & 0xFF00FF) |
           ((colour & 0xFF00) * light >> 8 & 0xFF00);
}

static void draw(const vertex_t *a, const vertex_t *b, const vertex_t *c, int left, int top)
{
    int area = edge(a, b, c->x, c->y);
    if (area <= 0) {
        return;
    }
    float scale = 1.0f / (float)area;
    for (int y = top; y < top + REACH; y++) {
        int to_a = edge(b, c, left, y);
        int to_b = edge(c, a, left, y);
        int to_c = edge(a, b, left, y);
        for (int at = y * WIDTH + left; at < y * WIDTH + left + REACH; at++) {
            if ((to_a | to_b | to_c) >= 0) {
                float of_a = (float)to_a * scale;
                float of_b = (float)to_b * scale;
                float of_c = (float)to_c * scale;
                float w = of_a * a->w + of_b * b->w + of_c * c->w;
                if (w > depths[at]) {
                    float z = 1.0f / w;
                    int u = (int)((of_a * a->u + of_b * b->u + of_c * c->u) * z) & (TEXTURE - 1);
                    int v = (int)((of_a * a->v + of_b * b->v + of_c * c->v) * z) & (TEXTURE - 1);
                    depths[at] = w;
                    pixels[at] = shade(texture[v * TEXTURE + u], (uint32_t)(int)(w * 200));
                }
            }
            to_a -= c->y - b->y;
            to_b -= a->y - c->y;
            to_c -= b->y - a->y;
        }
    }
}

static void draw_random_triangle(uint32_t *seed)
{
    int left = (int)(next_random(seed) % (WIDTH - REACH));
    int top = (int)(next_random(seed) % (HEIGHT - REACH));
    vertex_t corners[3];
    for (vertex_t *corner = corners; corner < corners + 3; corner++) {
        corner->x = left + (int)(next_random(seed) % REACH);
        corner->y = top + (int)(next_random(seed) % REACH);
        corner->w = 0.2f + random_unit(seed);
        corner->u = random_unit(seed) * 128 * corner->w;
        corner->v = random_unit(seed) * 128 * corner->w;
    }
    draw(&corners[0], &corners[1], &corners[2], left, top);
    draw(&corners[0], &corners[2], &corners[1], left, top);
}

uint32_t kernel(uint32_t seed)
{
    for (int i = 0; i < TEXTURE * TEXTURE; i++) {
        texture[i] = next_random(&seed);
    }
    for (int scene = 0; scene < SCENES; scene++) {
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            depths[i] = 0;
        }
        for (int i = 0; i < TRIANGLES; i++) {
            draw_random_triangle(&seed);
        }
    }
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        seed = seed * 31 + pixels[i];
    }
    return seed;
}
