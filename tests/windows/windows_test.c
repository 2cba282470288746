/* What base/windows/ does that no test of a whole game can see. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/os_output.h"
#include "base/os_streams.h"
#include "base/os_threads.h"
#include "base/path.h"
#include "base/windows/win32.h"
#include "machine/reservation.h"
#include "system/folders.h"

static problem_t problem;

static void assert_and_free(char *actual, const char *expected)
{
    assert_string_equal(actual, expected);
    free(actual);
}

static void assert_holds(const char *path, const char *expected)
{
    buffer_t contents = {0};
    assert_true(os_read_file(path, 100, &contents, &problem));
    assert_string_equal(buffer_text(&contents), expected);
    buffer_free(&contents);
}

static void paths_have_drives_servers_and_either_slash(void **state)
{
    (void)state;
    /* A path, its folder, its name, and where it leads from "maps". */
    static const char *const rows[][4] = {
        {"a", ".", "a", "maps/a"},
        {"a\\b/c", "a\\b", "c", "maps/a\\b/c"},
        {"a/b\\c", "a/b", "c", "maps/a/b\\c"},
        {"\\a", "\\", "a", "\\a"},
        {"C:\\a", "C:\\", "a", "C:\\a"},
        {"C:\\", "C:\\", "", "C:\\"},
        {"c:a", "c:", "a", "c:a"},
        {"C:/a/b", "C:/a", "b", "C:/a/b"},
        {"\\\\host\\share\\a", "\\\\host\\share\\", "a", "\\\\host\\share\\a"},
        {"//host/share", "//host/share", "", "//host/share"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_and_free(path_folder(rows[i][0]), rows[i][1]);
        assert_string_equal(path_name(rows[i][0]), rows[i][2]);
        assert_and_free(path_from("maps", rows[i][0]), rows[i][3]);
    }
    assert_and_free(path_from("c:", "a"), "c:a");
    assert_and_free(path_from("C:\\", "a"), "C:\\a");
    assert_and_free(path_from_wide(L"\\\\?\\UNC\\host\\share\\a"), "//host/share/a");
    assert_and_free(path_from_wide(L"\\\\?\\C:\\a"), "C:/a");
}

static void only_names_that_windows_refuses_are_changed(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"game-1.0", "game-1.0"}, {"console", "console"}, {"com10", "com10"},
        {"игра", "игра"},         {"con", "%63on"},       {"NUL.save", "%4EUL.save"},
        {"aux .x", "%61ux .x"},   {"Lpt9", "%4Cpt9"},     {"com²", "%63om²"},
        {"end.", "end%2E"},       {"end ", "end%20"},     {"a:b?", "a%3Ab%3F"},
        {"%63on", "%2563on"},     {"caf\xe9", "caf%E9"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_and_free(os_legal_name(rows[i][0]), rows[i][1]);
    }
}

static void characters_have_their_widths(void **state)
{
    (void)state;
    static const uint32_t rows[][2] = {{'a', 1},    {'^', 1},    {0xE9, 1},   {0x44F, 1},
                                       {0x301, 0},  {0x65E5, 2}, {0x304C, 2}, {0xD55C, 2},
                                       {0xFF21, 2}, {0xFF76, 1}, {0x1F600, 2}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_equal(os_character_width(rows[i][0]), rows[i][1]);
    }
}

/* Wine takes a long path either way, so this looks at what Windows would be given. */
static void a_long_path_gets_the_prefix_that_windows_needs(void **state)
{
    (void)state;
    static const struct {
        const char *start;
        const wchar_t *expected;
    } rows[] = {{"C:/a/../b", L"\\\\?\\C:\\b\\000"},
                {"//host/share", L"\\\\?\\UNC\\host\\share\\000"},
                {"\\\\?\\C:\\b", L"\\\\?\\C:\\b\\000"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char *path = alloc_format("%s/%0200d/%0200d", rows[i].start, 1, 2);
        wchar_t *wide = wide_from_path(path);
        assert_memory_equal(wide, rows[i].expected, wcslen(rows[i].expected) * sizeof *wide);
        assert_null(wcschr(wide, L'/'));
        free(wide);
        free(path);
    }
}

static void close_soon(void *stream)
{
    os_sleep_ns(30 * NS_PER_MS);
    fclose(stream);
}

static void a_file_is_replaced_once_its_reader_lets_go(void **state)
{
    (void)state;
    assert_true(os_write_file("held", bytes_of_text("old"), 0, &problem));
    FILE *reader = os_open_stream("held", &problem);
    size_t file_count = os_paths_in(".").count;
    assert_false(os_write_file("held", bytes_of_text("new"), 0, &problem));
    assert_int_equal(problem.status, STATUS_SYSTEM);
    assert_holds("held", "old");
    assert_int_equal(os_paths_in(".").count, file_count);

    os_thread_t *thread = os_thread_start(close_soon, reader, 0);
    assert_true(os_write_file("held", bytes_of_text("new"), 0, &problem));
    os_thread_join(thread);
    assert_holds("held", "new");
}

static void a_locked_file_has_one_writer_and_any_readers(void **state)
{
    (void)state;
    assert_true(os_write_file("log", bytes_of_text("one\n"), 0, &problem));
    os_output_t *output = os_output_open_to_append("log", &problem);
    assert_true(os_output_write(output, 0, bytes_of_text("two\n"), &problem));
    assert_null(os_output_open_to_append("log", &problem));
    assert_holds("log", "one\ntwo\n");
    assert_true(os_output_close(output, &problem));
}

static void a_stream_seeks_beyond_32_bits(void **state)
{
    (void)state;
    const uint64_t offset = (uint64_t)5 << 30;
    os_output_t *output = os_output_open("sparse", &problem);
    assert_true(os_output_write(output, offset, bytes_of_text("x"), &problem));
    assert_true(os_output_close(output, &problem));
    FILE *stream = os_open_stream("sparse", &problem);
    assert_true(os_seek_stream(stream, offset));
    assert_int_equal(fgetc(stream), 'x');
    fclose(stream);
    os_remove_file("sparse");
}

static size_t committed_from(const uint8_t *start)
{
    MEMORY_BASIC_INFORMATION region;
    assert_true(VirtualQuery(start, &region, sizeof region));
    return region.State == MEM_COMMIT ? region.RegionSize : 0;
}

static void only_the_open_part_of_a_memory_is_committed(void **state)
{
    (void)state;
    reservation_t *reservation = reservation_take(NULL, 1, 1);
    uint8_t *memory = reservation->base;
    assert_int_equal(committed_from(memory), 0);
    reservation_resize(reservation, 0, 3 * GUEST_PAGE_SIZE);
    assert_int_equal(committed_from(memory), 3 * GUEST_PAGE_SIZE);
    memory[GUEST_PAGE_SIZE] = 1;
    reservation_resize(reservation, 0, GUEST_PAGE_SIZE);
    assert_int_equal(committed_from(memory), GUEST_PAGE_SIZE);
    assert_int_equal(committed_from(memory + GUEST_PAGE_SIZE), 0);
    reservation_resize(reservation, 0, 2 * GUEST_PAGE_SIZE);
    assert_int_equal(memory[GUEST_PAGE_SIZE], 0);
    reservation_give_back(reservation);
}

static jmp_buf landing;
static volatile size_t calls_made;

static void land(void)
{
    longjmp(landing, 1);
}

static bool on_fault(void *address, os_escape_t **escape)
{
    (void)address;
    *escape = land;
    return true;
}

static void descend(void)
{
    volatile uint8_t frame[1 << 16];
    frame[0] = 1;
    if (++calls_made) {
        descend();
    }
    frame[1] = frame[0];
}

static void overflow(void *has_landed)
{
    if (!OS_SETJMP(landing)) {
        descend();
    }
    *(bool *)has_landed = true;
}

static void a_thread_that_runs_out_of_stack_escapes(void **state)
{
    (void)state;
    bool has_landed = false;
    os_catch_faults(on_fault);
    os_thread_join(os_thread_start(overflow, &has_landed, 8 << 20));
    assert_true(has_landed);
    assert_true(calls_made << 16 >= 8 << 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_have_drives_servers_and_either_slash),
        cmocka_unit_test(only_names_that_windows_refuses_are_changed),
        cmocka_unit_test(characters_have_their_widths),
        cmocka_unit_test(a_long_path_gets_the_prefix_that_windows_needs),
        cmocka_unit_test(a_file_is_replaced_once_its_reader_lets_go),
        cmocka_unit_test(a_locked_file_has_one_writer_and_any_readers),
        cmocka_unit_test(a_stream_seeks_beyond_32_bits),
        cmocka_unit_test(only_the_open_part_of_a_memory_is_committed),
        cmocka_unit_test(a_thread_that_runs_out_of_stack_escapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
