/* The spelling check takes any text, and only names that are safe in C source get past it. */
#include "hosts/spelling.h"

static bool is_plain(const char *name)
{
    return !name[strspn(name, "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    strings_t classes = {0};
    problem_t problem;
    bool is_sound = host_spelling_check((bytes_t){data, size}, &classes, &problem) ||
                    problem.status == STATUS_BAD_INPUT;
    for (size_t i = 0; i < classes.count; i++) {
        is_sound = is_sound && is_plain(classes.items[i]);
    }
    if (!is_sound) {
        abort();
    }
    strings_free(&classes);
    return 0;
}
