/* Takes the function bodies out of what wasm2c wrote, and leaves its runtime and its set-up code,
 * which are what changes between releases. In a body, only the names differ:
 *
 *     1.0.32   w2c_i0 = (*Z_hZ_i7)(instance->Z_h_instance, w2c_i0);
 *     later    var_i0 = w2c_h_i7(instance->w2c_h_instance, var_i0);
 */
#include <ctype.h>

#include "base/text.h"
#include "generate/unit.h"

#define LENGTH(literal) (sizeof(literal) - 1)

static const char first_parameter[] = "* instance";
static const char first_argument[] = "(instance->";
static const char end_of_first_argument[] = "_h_instance";

static const char *find(const char *start, const char *end, const char *text)
{
    return memmem(start, (size_t)(end - start), text, strlen(text));
}

static void add_span(buffer_t *c, const char *start, const char *end)
{
    buffer_add(c, start, (size_t)(end - start));
}

static void add_own_statements(const unit_t *unit, buffer_t *c, const char *start, const char *end)
{
    size_t first = c->size;
    add_span(c, start, end);
    /* All the C of one line of the source has to be one line too. */
    for (size_t i = first; plan_source_terms(unit->file.plan) && i < c->size; i++) {
        c->data[i] = c->data[i] == '\n' ? ' ' : c->data[i];
    }
}

/* `call` is where a line's arguments start. Adds all that comes before its operands. */
static bool add_intrinsic(const unit_t *unit, const char *line, const char *call, buffer_t *c)
{
    const char *digits = call[-1] == ')' ? call - 1 : call;
    while (isdigit((unsigned char)digits[-1])) {
        digits--;
    }
    unsigned long number = strtoul(digits, NULL, 10);
    const char *callee = digits;
    while (callee > line && callee[-1] != ' ') {
        callee--;
    }
    if (digits[-1] != 'i' || number >= unit->intrinsics.names.count) {
        return false;
    }
    const char *text = name_set_text(&unit->intrinsics, (uint32_t)number);
    const char *result_place = strchr(text, '@');
    if (!result_place) {
        add_span(c, line, callee);
        buffer_add_text(c, text);
        return true;
    }
    const char *result = line + strspn(line, " ");
    const char *assignment = find(result, callee, " = ");
    if (assignment) {
        add_span(c, line, result);
        add_span(c, text, result_place);
        add_span(c, result, assignment);
    }
    return assignment;
}

static bool add_statements(const unit_t *unit, const char *at, const char *end, buffer_t *c)
{
    for (const char *call; (call = find(at, end, first_argument));) {
        const char *line = memrchr(at, '\n', (size_t)(call - at));
        const char *operands = find(call, end, end_of_first_argument);
        if (!line || !operands) {
            return false;
        }
        add_own_statements(unit, c, at, line + 1);
        if (!add_intrinsic(unit, line + 1, call, c)) {
            return false;
        }
        at = operands + LENGTH(end_of_first_argument);
        at += c->data[c->size - 1] == '(' && *at == ',' ? LENGTH(", ") : 0;
    }
    add_own_statements(unit, c, at, end);
    return true;
}

/* Moves `*at` past the next function that has a body of guest code. */
static bool add_function(const unit_t *unit, const char *heading, const char **at,
                         const char *file_end, buffer_t *c)
{
    const char *prologue = find(*at, file_end, "FUNC_PROLOGUE;");
    const char *end = prologue ? find(prologue, file_end, "\n}\n") : NULL;
    const char *parameters = NULL;
    for (const char *next = *at; end && (next = find(next, prologue, first_parameter));) {
        parameters = next += LENGTH(first_parameter);
    }
    if (!parameters) {
        return false;
    }
    buffer_format(c, "\n%s", heading);
    *at = end + LENGTH("\n}\n");
    return add_statements(unit, parameters, *at, c);
}

bool unit_translate(unit_t *unit, const char *wasm2c_output, buffer_t *c, problem_t *problem)
{
    const char *end = wasm2c_output + strlen(wasm2c_output);
    buffer_add_bytes(c, buffer_bytes(&unit->file.text));
    for (size_t i = 0; i < unit->headings.count; i++) {
        if (!add_function(unit, unit->headings.items[i], &wasm2c_output, end, c)) {
            return FAIL(problem, STATUS_SYSTEM,
                        "this wasm2c writes C in a form that cartc does not know; put an earlier "
                        "release of WABT first on the PATH");
        }
    }
    return true;
}
