#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "game/inputs.h"

/* From a block of exactly that size, so that ASan sees any read past the end. */
static bool read_prefix(const input_t *input, size_t size, module_t *module, problem_t *problem)
{
    uint8_t *prefix = memcpy(alloc_zeroed(size, 1), input->binary.data, size);
    bool is_valid = module_read(module, (bytes_t){prefix, size}, problem);
    free(prefix);
    return is_valid;
}

/* The format has no end marker, so a cut is invisible where it leaves a whole module. */
static void a_truncated_module_is_refused_unless_what_is_left_is_whole(void **state)
{
    (void)state;
    problem_t problem;
    input_t input;
    cache_t *cache = cache_open(&problem);
    assert_non_null(cache);
    assert_true(input_read(&input, PROJECT_FOLDER "/tests/carts/features.wat", cache, &problem));
    size_t whole_count = 0;
    for (size_t size = 1; size < input.binary.size; size++) {
        module_t module;
        if (read_prefix(&input, size, &module, &problem)) {
            size_t functions = module.items[ITEM_FUNCTION].count;
            assert_true(functions == module.import_counts[ITEM_FUNCTION] ||
                        module.data.count == input.module.data.count);
            whole_count++;
        } else {
            assert_int_equal(problem.status, STATUS_BAD_INPUT);
            assert_non_null(strstr(problem.text, "truncated"));
        }
        module_free(&module);
    }
    /* After the header, the types and the imports, and before the names. */
    assert_int_equal(whole_count, 4);
    input_free(&input);
    cache_close(cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_truncated_module_is_refused_unless_what_is_left_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
