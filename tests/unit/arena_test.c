/* The arena's view, dungeon generator and map parameter. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/hash.h"
#include "base/os_files.h"
#include "base/text.h"
#include "consoles/arena/dungeon.h"
#include "consoles/arena/tiled/tiled.h"
#include "consoles/arena/view.h"

#define EXPECTED PROJECT_FOLDER "/../shared/expected/bots"

enum { SKIPPED = 77 };

static map_t dungeon(uint64_t seed)
{
    map_t map = {0};
    pcg32_t random = pcg32_seeded(seed, 0);
    dungeon_generate(&map, &random);
    return map;
}

static uint32_t take_number(bytes_t *row)
{
    bytes_t word;
    uint64_t number = 0;
    assert_true(text_take_word(row, &word) && text_to_u64(word, &number));
    return (uint32_t)number;
}

static void check_view_row(bytes_t row)
{
    bytes_t name;
    assert_true(text_take_word(&row, &name));
    char *path = alloc_format(EXPECTED "/%.*s.tmj", BYTES_ARGS(name));
    map_t map = {0};
    problem_t problem;
    assert_true(tiled_read_map(path, &map, &problem));
    uint32_t x = take_number(&row);
    uint32_t y = take_number(&row);
    assert_int_equal(map.radius, take_number(&row));

    uint8_t view[VIEW_LARGEST_SIZE];
    view_compute(&map, x, y, view);
    bytes_t digits = text_trimmed(row);
    assert_int_equal(digits.size, view_size(map.radius));
    for (size_t i = 0; i < digits.size; i++) {
        assert_int_equal('0' + view[i], digits.data[i]);
    }
    map_free(&map);
    free(path);
}

static void every_view_is_the_original_engines(void **state)
{
    (void)state;
    buffer_t table = {0};
    problem_t problem;
    if (!os_read_file(EXPECTED "/fov.tsv", 1 << 20, &table, &problem)) {
        skip();
    }
    size_t count = 0;
    bytes_t row;
    for (bytes_t rest = buffer_bytes(&table); text_take_line(&rest, &row); count++) {
        if (count) {
            check_view_row(row);
        }
    }
    assert_int_equal(count, 81);
    buffer_free(&table);
}

static map_t random_map(pcg32_t *random, uint32_t largest_side)
{
    map_t map = {.radius = 1 + pcg32_below(random, ARENA_LARGEST_RADIUS)};
    uint32_t width = 1 + pcg32_below(random, largest_side);
    map_init(&map, width, 1 + pcg32_below(random, largest_side));
    uint32_t rarity = 4 + pcg32_below(random, 40);
    for (size_t cell = 0; cell < map_cell_count(&map); cell++) {
        uint32_t roll = pcg32_below(random, rarity);
        map.tiles[cell] = (uint8_t)(roll <= TILE_WALL && roll ? roll : TILE_FLOOR);
    }
    return map;
}

/* The scan as it is specified, with nothing hoisted or folded. */
typedef struct {
    const map_t *map;
    int x;
    int y;
    int quadrant;
    uint8_t *view;
} plain_t;

static int floor_of(int dividend, int divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

static void plain_scan(const plain_t *plain, int depth, int lo, int lo_over, int hi, int hi_over)
{
    int radius = (int)plain->map->radius;
    if (depth > radius) {
        return;
    }
    int first = floor_of(2 * depth * lo + lo_over, 2 * lo_over);
    int last = -floor_of(hi_over - 2 * depth * hi, 2 * hi_over);
    bool was_opaque = false;
    for (int column = first; column <= last; column++) {
        const int offsets[][2] = {
            {column, -depth}, {depth, column}, {column, depth}, {-depth, column}};
        const int *offset = offsets[plain->quadrant];
        uint8_t tile = map_tile(plain->map, plain->x + offset[0], plain->y + offset[1]);
        bool is_opaque = tile == TILE_WALL || tile == TILE_CLOSED_DOOR;
        if (is_opaque || (depth * lo <= column * lo_over && column * hi_over <= depth * hi)) {
            plain->view[(offset[1] + radius) * (2 * radius + 1) + offset[0] + radius] = tile;
        }
        if (was_opaque && !is_opaque) {
            lo = 2 * column - 1;
            lo_over = 2 * depth;
        }
        if (!was_opaque && is_opaque) {
            plain_scan(plain, depth + 1, lo, lo_over, 2 * column - 1, 2 * depth);
        }
        was_opaque = is_opaque;
    }
    if (!was_opaque) {
        plain_scan(plain, depth + 1, lo, lo_over, hi, hi_over);
    }
}

static void assert_plain_view(const map_t *map, int x, int y, const uint8_t *view)
{
    uint8_t expected[VIEW_LARGEST_SIZE] = {0};
    expected[view_size(map->radius) / 2] = map_tile(map, x, y);
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        plain_scan(&(plain_t){map, x, y, quadrant, expected}, 1, -1, 1, 1, 1);
    }
    assert_memory_equal(view, expected, view_size(map->radius));
}

static void cached_views_match_a_plain_scan_as_doors_swing(void **state)
{
    (void)state;
    pcg32_t random = pcg32_seeded(6, 1);
    view_cache_t *cache = alloc_zeroed(1, sizeof *cache);
    for (int round = 0; round < 60; round++) {
        map_t map = random_map(&random, 150);
        for (int look = 0; look < 100; look++) {
            /* Few places, some off the map and some that share a slot of the cache. */
            int x = 2 * (int)pcg32_below(&random, 4) - 2 + 64 * (int)pcg32_below(&random, 2);
            int y = 3 * (int)pcg32_below(&random, 3) - 3;
            assert_plain_view(&map, x, y, view_from(cache, &map, x, y));
            x += (int)pcg32_below(&random, 2 * map.radius + 1) - (int)map.radius;
            y += (int)pcg32_below(&random, map.radius + 1);
            if (look % 4 == 0 && map_holds(&map, x, y)) {
                uint8_t *tile = &map.tiles[map_cell(&map, x, y)];
                *tile = *tile == TILE_CLOSED_DOOR ? TILE_OPEN_DOOR : TILE_CLOSED_DOOR;
                view_cache_forget_around(cache, &map, x, y);
            }
        }
        view_cache_free(cache);
        map_free(&map);
    }
    free(cache);
}

/* Walls up all that can be reached, and checks on the way that nothing is a dead end. */
static void flood(map_t *map, const map_t *original, int x, int y)
{
    assert_true(x > 0 && y > 0 && x < (int)map->width - 1 && y < (int)map->height - 1);
    map->tiles[map_cell(map, x, y)] = TILE_WALL;
    const int steps[][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    int exit_count = 0;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        exit_count += map_tile(original, x + steps[i][0], y + steps[i][1]) != TILE_WALL;
        if (map_tile(map, x + steps[i][0], y + steps[i][1]) != TILE_WALL) {
            flood(map, original, x + steps[i][0], y + steps[i][1]);
        }
    }
    assert_true(exit_count >= 2);
}

static void every_dungeon_is_closed_and_connected_with_four_seats(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 500; seed++) {
        map_t original = dungeon(seed);
        map_t map = dungeon(seed);
        const uint32_t corners[] = {2 * 65 + 2, 2 * 65 + 62, 38 * 65 + 2, 38 * 65 + 62};
        assert_int_equal(map.most_bots, 4);
        assert_memory_equal(map.spawns.items, corners, sizeof corners);
        for (size_t i = 0; i < COUNT_OF(corners); i++) {
            assert_int_equal(map.tiles[corners[i]], TILE_FLOOR);
        }
        flood(&map, &original, 2, 2);
        for (size_t cell = 0; cell < map_cell_count(&map); cell++) {
            assert_int_equal(map.tiles[cell], TILE_WALL);
        }
        map_free(&map);
        map_free(&original);
    }
}

/* Replays and tournament results hold only the seed. */
static void a_seed_gives_the_dungeon_that_it_always_has(void **state)
{
    (void)state;
    uint64_t hash = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        map_t map = dungeon(seed);
        hash = hash64(map.tiles, map_cell_count(&map), hash);
        map_free(&map);
    }
    assert_int_equal(hash, UINT64_C(0x52f65d8a8ec1a35b));
}

/* Whatever loads must be safe to play on. */
static bool loads(bytes_t parameter)
{
    map_t map = {0};
    archive_t archive = archive_loading_from(parameter);
    map_sync(&map, &archive);
    problem_t problem;
    bool ok = archive_finish(&archive, &problem);
    for (size_t cell = 0; ok && cell < map_cell_count(&map); cell++) {
        assert_in_range(map.tiles[cell], TILE_FLOOR, TILE_WALL);
    }
    for (size_t i = 0; ok && i < map.spawns.count; i++) {
        assert_in_range(map.spawns.items[i], 0, map_cell_count(&map) - 1);
    }
    if (ok) {
        assert_in_range(map.radius, 1, ARENA_LARGEST_RADIUS);
        assert_in_range(map.most_bots, map.least_bots, map.spawns.count);
    }
    map_free(&map);
    return ok;
}

static void a_damaged_map_parameter_is_refused_or_sound(void **state)
{
    (void)state;
    map_t map = {.radius = 3, .least_bots = 1, .most_bots = 2};
    map_init(&map, 7, 3);
    ARRAY_PUSH(&map.spawns, 8);
    ARRAY_PUSH(&map.spawns, 20);
    buffer_t saved = {0};
    archive_t archive = archive_saving_to(&saved);
    map_sync(&map, &archive);
    assert_true(loads(buffer_bytes(&saved)));
    size_t refusals = 0;
    for (size_t i = 0; i < saved.size; i++) {
        assert_false(loads((bytes_t){saved.data, i}));
        for (unsigned step = 0; step < 256; step++) {
            saved.data[i]++;
            refusals += !loads(buffer_bytes(&saved));
        }
    }
    assert_true(refusals > saved.size * 240);
    buffer_free(&saved);
    map_free(&map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_view_is_the_original_engines),
        cmocka_unit_test(cached_views_match_a_plain_scan_as_doors_swing),
        cmocka_unit_test(every_dungeon_is_closed_and_connected_with_four_seats),
        cmocka_unit_test(a_seed_gives_the_dungeon_that_it_always_has),
        cmocka_unit_test(a_damaged_map_parameter_is_refused_or_sound),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures || os_file_info(EXPECTED, NULL) ? failures : SKIPPED;
}
