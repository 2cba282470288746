#include "view.h"

#include "sprites.h"
#include "wasm4.h"

/* Values of a draw colour. */
enum { NIGHT = 1, DUSK, AMBER, CREAM };

#define KEY_X "\x80"
#define KEYS_LEFT_RIGHT "\x84\x85"

typedef struct {
    char text[SCREEN_SIZE / FONT_SIZE + 1];
} label_t;

void view_start(void)
{
    static const uint32_t palette[] = {0x151530, 0x585a9c, 0xf2993a, 0xfff3d6};
    for (int i = 0; i < 4; i++) {
        PALETTE[i] = palette[i];
    }
    sprites_pack();
}

static void use_colours(int first, int second, int third, int fourth)
{
    *DRAW_COLORS = (uint16_t)(first | second << 4 | third << 8 | fourth << 12);
}

static void use_colour(int colour)
{
    use_colours(colour, 0, 0, 0);
}

static int length_of(const char *words)
{
    int length = 0;
    while (words[length]) {
        length++;
    }
    return length;
}

static label_t numbered(const char *prefix, int number)
{
    label_t label = {0};
    int end = 0;
    for (; prefix[end]; end++) {
        label.text[end] = prefix[end];
    }
    for (int rest = number; rest >= 10; rest /= 10) {
        end++;
    }
    do {
        label.text[end--] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    return label;
}

static void write_centred(const char *words, int x, int y, int colour)
{
    use_colour(colour);
    text(words, x - length_of(words) * FONT_SIZE / 2, y);
}

static void write_line(const char *words, int y, int colour)
{
    write_centred(words, SCREEN_SIZE / 2, y, colour);
}

static void draw_sky(int frame, int night)
{
    for (int star = 0; star < 22; star++) {
        use_colour((frame / 16 + star * 5) % 13 ? DUSK : CREAM);
        hline((star * star * 11 + star * 37 + 5) % SKY_WIDTH, SKY_TOP + 2 + star * 53 % 120, 1);
    }
    use_colours(0, AMBER, CREAM, 0);
    sprite_draw(SPRITE_MOON, 18 + night * 25, 24, 0);
}

static void draw_water(int frame)
{
    use_colour(DUSK);
    rect(0, WATER_LEVEL + 2, SCREEN_SIZE, SCREEN_SIZE - WATER_LEVEL);
    for (int x = frame / 8 % 16 - 16; x < SCREEN_SIZE; x += 16) {
        use_colour(DUSK);
        hline(x, WATER_LEVEL + 1, 10);
        hline(x + 3, WATER_LEVEL, 4);
        use_colour(NIGHT);
        hline(SCREEN_SIZE - 4 - x, WATER_LEVEL + 5 + (x + 16) / 16 % 2 * 2, 4);
    }
}

static void draw_branch(branch_t branch)
{
    use_colour(DUSK);
    rect(branch.x, branch.y + 1, branch.width, BRANCH_DEPTH - 2);
    hline(branch.x + 2, branch.y + BRANCH_DEPTH - 1, branch.width - 4);
    for (int x = branch.x + 7; x < branch.x + branch.width - 6; x += 17) {
        line(x, branch.y + BRANCH_DEPTH, x + 2, branch.y + BRANCH_DEPTH + 2);
    }
    use_colour(AMBER);
    hline(branch.x + 1, branch.y, branch.width - 2);
}

/* At an edge of the sky, a body shows on both sides. */
static void draw_body(sprite_t sprite, const body_t *body, uint32_t flips)
{
    int x = body->x / PIXEL;
    flips |= body->faces_left ? BLIT_FLIP_X : 0;
    sprite_draw(sprite, x, body->y / PIXEL, flips);
    sprite_draw(sprite, x + (x < SKY_WIDTH / 2 ? SKY_WIDTH : -SKY_WIDTH), body->y / PIXEL, flips);
}

static int owl_colour(int player)
{
    return player ? CREAM : AMBER;
}

static void use_owl_colours(int player)
{
    use_colours(0, owl_colour(player), owl_colour(!player), NIGHT);
}

static void draw_owl(const owl_t *owl, int player, int frame)
{
    if (owl->state == OWL_ABSENT || owl->state == OWL_OUT || (owl->shield && frame % 8 < 2)) {
        return;
    }
    use_owl_colours(player);
    if (owl->state == OWL_FALLING) {
        draw_body(SPRITE_OWL_WINGS_DOWN, &owl->body, BLIT_FLIP_Y);
    } else if (owl->body.is_perched) {
        draw_body(SPRITE_OWL_PERCHED, &owl->body, 0);
    } else {
        draw_body(owl->body.wing_beat ? SPRITE_OWL_WINGS_DOWN : SPRITE_OWL_WINGS_UP, &owl->body, 0);
    }
}

static void draw_bat(const bat_t *bat, int frame)
{
    if (!bat->kind || (bat->daze && frame % 4 < 2)) {
        return;
    }
    use_colours(0, DUSK, bat->kind == BAT_DRIFTER ? CREAM : AMBER, CREAM);
    if (bat->kind == BAT_ELDER) {
        draw_body(bat->body.wing_beat ? SPRITE_ELDER_WINGS_DOWN : SPRITE_ELDER_WINGS_UP, &bat->body,
                  0);
    } else {
        draw_body(bat->body.wing_beat ? SPRITE_BAT_WINGS_DOWN : SPRITE_BAT_WINGS_UP, &bat->body, 0);
    }
}

static void draw_firefly(const firefly_t *firefly, int frame)
{
    int x = firefly->x / PIXEL;
    int y = firefly->y / PIXEL;
    if (firefly->frames_left >= FIREFLY_FRAMES - FIREFLY_SHY_FRAMES) {
        write_centred(numbered("", firefly->points).text, x, y, CREAM);
    } else if (firefly->frames_left) {
        int radius = 1 + frame / 8 % 2;
        use_colours(CREAM, AMBER, 0, 0);
        oval(x - radius, y - radius, 2 * radius + 1, 2 * radius + 1);
    }
}

static void draw_lives(const owl_t *owl, int player)
{
    if (owl->state == OWL_ABSENT) {
        use_colour(DUSK);
        text(player ? "2P:A" : "1P:" KEY_X, player ? SCREEN_SIZE - 4 * FONT_SIZE : 1, 1);
    }
    use_colours(owl_colour(player), owl_colour(player), 0, 0);
    for (int life = 0; life < owl->lives; life++) {
        oval(player ? SCREEN_SIZE - 7 - life * 7 : 2 + life * 7, 1, 5, 7);
    }
}

void view_world(const world_t *world, int frame)
{
    draw_sky(frame, world->night);
    for (int i = 0; i < MOST_BRANCHES && nights[world->night].branches[i].width; i++) {
        draw_branch(nights[world->night].branches[i]);
    }
    for (int i = 0; i < MOST_BATS; i++) {
        draw_bat(&world->bats[i], frame);
        draw_firefly(&world->fireflies[i], frame);
    }
    for (int player = 0; player < OWL_COUNT; player++) {
        draw_owl(&world->owls[player], player, frame);
        draw_lives(&world->owls[player], player);
    }
    draw_water(frame);
    write_line(numbered("", world->score).text, 1, CREAM);
    if (world->pause) {
        write_line("ALL CLEAR", 46, CREAM);
    } else if (world->night_frames < NIGHT_PAUSE) {
        write_line(world->night + 1 < NIGHT_COUNT ? numbered("NIGHT ", world->night + 1).text
                                                  : "LAST NIGHT",
                   46, CREAM);
    }
}

/* The font cannot be scaled, so the title has letters of its own, in blocks. */
static void draw_name(int frame)
{
    static const char *const rows[] = {
        ".##..#...#.#...###.###..###", "#..#.#...#.#...#....#..#...", "#..#.#.#.#.#...##...#...##.",
        "#..#.#.#.#.#...#....#.....#", ".##...#.#..###.###..#..###.",
    };
    enum { BLOCK = 5 };
    for (int row = 0; row < 5; row++) {
        for (int column = 0; rows[row][column]; column++) {
            if (rows[row][column] == '#') {
                use_colour((column + row) / 2 == frame / 3 % 60 ? CREAM : AMBER);
                rect(12 + column * BLOCK, 36 + row * BLOCK, BLOCK, BLOCK);
            }
        }
    }
}

void view_title(int frame, int best)
{
    draw_sky(frame, NIGHT_COUNT - 1);
    draw_name(frame);
    draw_branch((branch_t){52, 80, 56});
    for (int player = 0; player < OWL_COUNT; player++) {
        use_owl_colours(player);
        sprite_draw(SPRITE_OWL_PERCHED, 72 + 16 * player, 75,
                    (frame / 90 + player) % 2 ? BLIT_FLIP_X : 0);
    }
    write_line("Swoop on the bats", 92, CREAM);
    write_line("from above!", 102, CREAM);
    write_line(KEYS_LEFT_RIGHT " steer  " KEY_X " flap", 118, AMBER);
    if (frame % 60 < 45) {
        write_line("Flap to begin", 134, CREAM);
    }
    draw_water(frame);
    write_line(numbered("BEST ", best).text, 1, DUSK);
}

void view_ending(const world_t *world, int best, bool is_record, bool takes_input)
{
    use_colours(NIGHT, AMBER, 0, 0);
    rect(10, 40, 140, 76);
    write_line(world->result == WORLD_WON ? "DAWN! YOU WIN" : "THE BATS WIN", 48, AMBER);
    write_line(numbered("SCORE ", world->score).text, 66, CREAM);
    write_line(is_record ? "A NEW BEST!" : numbered("BEST ", best).text, 78, CREAM);
    if (takes_input) {
        write_line(KEY_X " play again", 99, AMBER);
    }
}
