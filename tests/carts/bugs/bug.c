/* Divides by zero on frame 2, in an inlined function, under an indirect call. */
typedef struct {
    char is_alive;
    int gold;
    float place[2];
} hero_t;

hero_t hero = {1, 7, {1.5f, -2}};
static volatile int coins = 3;

static inline int per_coin(int total)
{
    return total / coins; /* first */
}

__attribute__((noinline)) static int bonus(int total)
{
    hero.gold++;
    return per_coin(total) + 1; /* second */
}

static int (*volatile rule)(int) = bonus;

__attribute__((export_name("update"))) void update(void)
{
    coins = coins - 1;
    hero.place[0] = (float)rule(hero.gold); /* third */
    hero.is_alive = 1;
}
