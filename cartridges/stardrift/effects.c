/* What is only for show. Each kind lives in a ring, where the newest replaces the oldest. */
#include "game.h"

enum { MOST_SPARKS = 192, MOST_RINGS = 6, MOST_WORDS = 12, STAR_COUNT = 48 };
enum { RING_LIFE = 26, WORD_LIFE = 50 };

typedef struct {
    body_t body;
    int life;
    uint32_t colour;
} mote_t;

typedef struct {
    mote_t mote;
    label_t label;
} word_t;

static mote_t sparks[MOST_SPARKS];
static mote_t rings[MOST_RINGS];
static word_t words[MOST_WORDS];
static unsigned next_spark, next_ring, next_word;
static float shake;
static vec_t jolt;

void effects_spark(vec_t place, vec_t velocity, int life, uint32_t colour)
{
    sparks[next_spark++ % MOST_SPARKS] = (mote_t){{place, velocity, 0}, life, colour};
}

void effects_burst(const body_t *source, int count, float speed, uint32_t colour)
{
    for (int i = 0; i < count; i++) {
        vec_t velocity = random_heading(speed / 4, speed);
        vec_t place = plus(source->place, with_length(velocity, source->radius / 2));
        effects_spark(place, plus(velocity, times(source->velocity, 0.4f)), 22 + random_below(28),
                      i % 5 ? colour : WHITE);
    }
}

void effects_ring(vec_t place, float radius, uint32_t colour)
{
    rings[next_ring++ % MOST_RINGS] = (mote_t){{place, {0, 0}, radius}, RING_LIFE, colour};
}

void effects_say(label_t message, vec_t place, uint32_t colour)
{
    words[next_word++ % MOST_WORDS] =
        (word_t){{{place, {0, -0.0008f}, 0}, WORD_LIFE, colour}, message};
}

void effects_shake(float strength)
{
    shake = strength > shake ? strength : shake;
}

vec_t effects_jolt(void)
{
    return jolt;
}

static void age(mote_t *mote)
{
    if (mote->life) {
        mote->life--;
        mote->body.velocity = times(mote->body.velocity, 0.965f);
        body_move(&mote->body);
    }
}

void effects_update(void)
{
    for (int i = 0; i < MOST_SPARKS; i++) {
        age(&sparks[i]);
    }
    for (int i = 0; i < MOST_RINGS; i++) {
        age(&rings[i]);
    }
    for (int i = 0; i < MOST_WORDS; i++) {
        age(&words[i].mote);
    }
    shake = shake > 0.0002f ? shake * 0.85f : 0;
    jolt = random_heading(shake, shake);
}

void effects_draw_stars(void)
{
    uint32_t bits = 1;
    for (int i = 0; i < STAR_COUNT; i++) {
        bits = bits * 1664525 + 1013904223;
        vec_t star = {(float)(bits >> 22) / 1024, (float)(bits >> 12 & 1023) / 1024};
        setColor(faded(GREY, 0.6f + 0.3f * sine((float)(frame % 4096) * 0.023f + (float)i)));
        draw_line(star, star);
    }
}

void effects_draw(void)
{
    for (const mote_t *spark = sparks; spark < sparks + MOST_SPARKS; spark++) {
        if (spark->life) {
            setColor(faded(spark->colour, (float)spark->life / 20));
            draw_line(spark->body.place, plus(spark->body.place, times(spark->body.velocity, -3)));
        }
    }
    for (const mote_t *ring = rings; ring < rings + MOST_RINGS; ring++) {
        if (ring->life) {
            float left = (float)ring->life / RING_LIFE;
            setColor(faded(ring->colour, left));
            draw_polygon(32, ring->body.place, ring->body.radius * (1 - left * left), 0);
        }
    }
    for (const word_t *word = words; word < words + MOST_WORDS; word++) {
        if (word->mote.life) {
            draw_text(word->label.text, word->mote.body.place, 0.016f, CENTRE,
                      faded(word->mote.colour, (float)word->mote.life / 20));
        }
    }
}
