#include "game/inputs.h"

#include "base/os_files.h"
#include "base/path.h"
#include "wat/assemble.h"

bool input_read(input_t *input, const char *path, cache_t *cache, problem_t *problem)
{
    *input = (input_t){.path = path};
    bool is_text = path_has_extension(path, "wat");
    buffer_t text = {0};
    bool loaded =
        os_read_file(path, MODULE_SIZE_LIMIT, is_text ? &text : &input->binary, problem) &&
        (!is_text || wat_assemble(path, buffer_bytes(&text), cache, &input->binary, problem));
    buffer_free(&text);
    if (!loaded) {
        return false;
    }
    input->digest = digest_of(buffer_bytes(&input->binary));
    if (!module_read(&input->module, buffer_bytes(&input->binary), problem)) {
        problem_add_context(problem, "%s", path);
        return false;
    }
    for (size_t i = 0; i < input->module.sections.count; i++) {
        const section_t *section = &input->module.sections.items[i];
        if (section->id != SECTION_CUSTOM) {
            digest_add_number(&input->code_digest, section->id);
            digest_add(&input->code_digest, section->contents);
        }
    }
    return true;
}

void input_free(input_t *input)
{
    module_free(&input->module);
    buffer_free(&input->binary);
}

static int by_stem(const void *left, const void *right)
{
    return bytes_compare(path_stem((*(const input_t *const *)left)->path),
                         path_stem((*(const input_t *const *)right)->path));
}

/* The position of the first of the others that it imports from, or `count`. */
static size_t first_needed(const input_t *importer, const input_t *const *others, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bytes_t stem = path_stem(others[i]->path);
        for (size_t j = 0; others[i] != importer && j < importer->module.imports.count; j++) {
            if (bytes_equal(importer->module.imports.items[j].module, stem)) {
                return i;
            }
        }
    }
    return count;
}

/* Each of the inputs imports from another, so following them long enough enters a cycle. */
static bool explain_cycle(const input_t *const *inputs, size_t count, problem_t *problem)
{
    size_t start = 0;
    for (size_t step = 0; step < count; step++) {
        start = first_needed(inputs[start], inputs, count);
    }
    buffer_t cycle = {0};
    size_t at = start;
    do {
        buffer_add_text(&cycle, at == start ? " imports from " : ", which imports from ");
        at = first_needed(inputs[at], inputs, count);
        buffer_add_text(&cycle, inputs[at]->path);
    } while (at != start);
    problem_set(problem, STATUS_BAD_INPUT,
                "the modules form a cycle: %s%s; move what they share into another module",
                inputs[start]->path, buffer_text(&cycle));
    buffer_free(&cycle);
    return false;
}

bool inputs_order(const input_t **inputs, size_t count, problem_t *problem)
{
    qsort(inputs, count, sizeof(const input_t *), by_stem);
    for (size_t i = 1; i < count; i++) {
        if (!by_stem(&inputs[i - 1], &inputs[i])) {
            return FAIL(problem, STATUS_BAD_INPUT,
                        "%s and %s would be the same module; a module is named after its file",
                        inputs[i - 1]->path, inputs[i]->path);
        }
    }
    for (; count; inputs++, count--) {
        size_t ready = 0;
        while (ready < count && first_needed(inputs[ready], inputs, count) < count) {
            ready++;
        }
        if (ready == count) {
            return explain_cycle(inputs, count, problem);
        }
        const input_t *next = inputs[ready];
        memmove(inputs + 1, inputs, ready * sizeof(const input_t *));
        inputs[0] = next;
    }
    return true;
}
