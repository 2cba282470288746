#include "system/outputs.h"

#include "base/os_files.h"

bool output_spares(const char *output, const char *input, problem_t *problem)
{
    return !input || !os_is_same_file(input, output) ||
           FAIL(problem, STATUS_BAD_INPUT,
                "%s: the output would overwrite the input %s; choose another name", output, input);
}

bool output_spares_all(const char *output, const strings_t *inputs, problem_t *problem)
{
    for (size_t i = 0; i < inputs->count; i++) {
        if (!output_spares(output, inputs->items[i], problem)) {
            return false;
        }
    }
    return true;
}
