/* The preprocessor takes any text, and can say where each line of its output came from. */
#include "base/text.h"
#include "wat/expand.h"

static size_t count_lines(bytes_t text)
{
    size_t count = 0;
    for (bytes_t line; text_take_line(&text, &line);) {
        count++;
    }
    return count;
}

static bool is_mapped(const wat_expansion_t *expansion, bytes_t source)
{
    size_t count = expansion->source_lines.count;
    return count_lines(buffer_bytes(&expansion->text)) <= count &&
           (!count || expansion->source_lines.items[count - 1] == count_lines(source));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bytes_t source = {data, size};
    wat_expansion_t expansion = {0};
    problem_t problem;
    bool is_sound = wat_expand("fuzz.wat", source, &expansion, &problem)
                        ? is_mapped(&expansion, text_without_mark(source))
                        : problem.status == STATUS_BAD_INPUT;
    if (!is_sound) {
        abort();
    }
    wat_expansion_free(&expansion);
    return 0;
}
