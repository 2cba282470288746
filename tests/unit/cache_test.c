#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <utime.h>

#include "system/cache.h"
#include "system/folders.h"

static char *home;
static problem_t problem;

static int make_home(void **state)
{
    (void)state;
    home = os_make_temporary_folder(NULL, &problem);
    return !home || setenv("XDG_CACHE_HOME", home, 1) || unsetenv("CARTC_CACHE_SIZE");
}

static int remove_home(void **state)
{
    (void)state;
    os_remove_tree(home);
    free(home);
    return 0;
}

static digest_t key_of(const char *text)
{
    return digest_of(bytes_of_text(text));
}

static char *entry_path(const char *text)
{
    return alloc_format("%s/cartc/entries/%s.o", home, digest_hex(key_of(text)).text);
}

static void assert_holds(const char *path, const char *text)
{
    buffer_t contents = {0};
    assert_non_null(path);
    assert_true(os_read_file(path, 1000, &contents, &problem));
    assert_string_equal(buffer_text(&contents), text);
    buffer_free(&contents);
}

/* Each entry holds the text that its key is the hash of. */
static void store(const char *text)
{
    cache_t *cache = cache_open(&problem);
    char *draft = alloc_format("%s/draft", cache_scratch(cache));
    assert_true(os_write_file(draft, bytes_of_text(text), 0, &problem));
    char *path = cache_store(cache, key_of(text), "o", draft);
    assert_holds(path, text);
    cache_close(cache);
    free(path);
    free(draft);
}

static bool has(const char *text)
{
    cache_t *cache = cache_open(&problem);
    char *path = cache_find(cache, key_of(text), "o");
    bool is_found = path != NULL;
    if (is_found) {
        assert_holds(path, text);
    }
    cache_close(cache);
    free(path);
    return is_found;
}

static void set_time(const char *path, time_t time)
{
    assert_int_equal(utime(path, &(struct utimbuf){time, time}), 0);
}

static void finds_what_an_earlier_build_stored(void **state)
{
    (void)state;
    assert_false(has("one"));
    store("one");
    assert_true(has("one"));
    assert_false(has("two"));
}

static void drops_an_entry_that_is_cut_short_or_has_any_byte_changed(void **state)
{
    (void)state;
    char *path = entry_path("one");
    buffer_t entry = {0};
    store("one");
    assert_true(os_read_file(path, 1000, &entry, &problem));
    for (size_t i = 0; i < entry.size; i++) {
        assert_true(os_write_file(path, (bytes_t){entry.data, i}, 0, &problem));
        assert_false(has("one"));
        entry.data[i] ^= 1;
        assert_true(os_write_file(path, buffer_bytes(&entry), 0, &problem));
        assert_false(has("one"));
        entry.data[i] ^= 1;
    }
    buffer_free(&entry);
    free(path);
}

static void replaces_another_entry_or_a_folder_in_an_entrys_place(void **state)
{
    (void)state;
    char *one = entry_path("one");
    char *two = entry_path("two");
    store("one");
    assert_true(os_move(one, two));
    assert_true(os_make_folders(one, &problem));
    assert_false(has("one") || has("two"));
    store("one");
    store("two");
    assert_true(has("one") && has("two"));
    free(two);
    free(one);
}

static void a_found_file_outlives_its_entry(void **state)
{
    (void)state;
    store("one");
    cache_t *cache = cache_open(&problem);
    char *path = cache_find(cache, key_of("one"), "o");
    char *entry = entry_path("one");
    os_remove_tree(entry);
    free(entry);
    assert_false(has("one"));
    assert_holds(path, "one");
    cache_close(cache);
    assert_false(os_file_info(path, NULL));
    free(path);
}

static void drops_the_least_recently_used_at_its_limit(void **state)
{
    (void)state;
    setenv("CARTC_CACHE_SIZE", "12K", 1);
    const char *const texts[] = {"one", "two", "three"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        store(texts[i]);
        char *path = entry_path(texts[i]);
        set_time(path, (time_t)i);
        free(path);
    }
    assert_true(has("one"));
    store("four");
    assert_false(has("two"));
    assert_true(has("one") && has("three") && has("four"));
}

static void keeps_nothing_old_or_new_under_a_limit_of_zero(void **state)
{
    (void)state;
    store("one");
    setenv("CARTC_CACHE_SIZE", "0", 1);
    store("two");
    unsetenv("CARTC_CACHE_SIZE");
    assert_false(has("one"));
    assert_false(has("two"));
}

static void removes_abandoned_scratch_folders_but_not_those_in_use(void **state)
{
    (void)state;
    cache_t *busy = cache_open(&problem);
    char *abandoned = alloc_format("%s/cartc/scratch/left", home);
    assert_true(os_make_folders(abandoned, &problem));
    set_time(abandoned, 0);
    set_time(cache_scratch(busy), 0);
    store("one");
    assert_false(os_file_info(abandoned, NULL));
    assert_true(os_file_info(cache_scratch(busy), NULL));
    cache_close(busy);
    free(abandoned);
}

static void works_without_a_place_to_keep_anything(void **state)
{
    (void)state;
    setenv("XDG_CACHE_HOME", "/dev/null/cache", 1);
    store("one");
    assert_false(has("one"));
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    store("one");
    assert_false(has("one"));
}

static void refuses_a_limit_that_is_not_a_size(void **state)
{
    (void)state;
    setenv("CARTC_CACHE_SIZE", "plenty", 1);
    assert_null(cache_open(&problem));
    assert_int_equal(problem.status, STATUS_BAD_INPUT);
    assert_string_equal(problem.text, "CARTC_CACHE_SIZE takes a size such as 500M, not 'plenty'");
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, make_home, remove_home)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(finds_what_an_earlier_build_stored),
        TEST(drops_an_entry_that_is_cut_short_or_has_any_byte_changed),
        TEST(replaces_another_entry_or_a_folder_in_an_entrys_place),
        TEST(a_found_file_outlives_its_entry),
        TEST(drops_the_least_recently_used_at_its_limit),
        TEST(keeps_nothing_old_or_new_under_a_limit_of_zero),
        TEST(removes_abandoned_scratch_folders_but_not_those_in_use),
        TEST(works_without_a_place_to_keep_anything),
        TEST(refuses_a_limit_that_is_not_a_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
