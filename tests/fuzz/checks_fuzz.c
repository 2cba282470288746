/* Any text is either refused with status 2, or gives checks that can be looked up in a cart. */
#include "timeline/checks.h"

static const cart_type_t byte = {VARIABLE_UNSIGNED, .size = 1};
static const cart_type_t text = {VARIABLE_ARRAY, 8, .element = &byte};
static const cart_type_t wrapper = {
    VARIABLE_RECORD, 8, .members = (const cart_variable_t[]){{.name = "v", &text}, {0}}};
static const cart_type_t record = {
    VARIABLE_RECORD, 9,
    .members = (const cart_variable_t[]){{.name = "", &wrapper}, {.name = "gold", &byte, 8}, {0}}};
static const cart_type_t records = {VARIABLE_ARRAY, 27, .element = &record};
static const cart_variable_t variables[] = {
    {.name = "hero", &record, 100}, {.name = "bats", &records, 200},        {.name = "x", &byte, 1},
    {.name = "x", &byte, 2},        {.name = "speed", &byte, 0, HOME_SLOT}, {0}};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const guest_code_t code = {.modules = &(guest_module_t){0}, .module_count = 1};
    const cart_t cart = {&(console_t){0}, .guests = &(cart_guest_t){.code = &code},
                         .variables = variables};
    checks_t checks = {0};
    problem_t problem;
    bool is_sound = checks_parse(&checks, (bytes_t){data, size}, "fuzz", &problem) &&
                    checks_bind(&checks, &cart, &problem);
    if (!is_sound && problem.status != STATUS_BAD_INPUT) {
        abort();
    }
    for (size_t i = 0; is_sound && i < checks.checks.count; i++) {
        condition_t *condition = &checks.checks.items[i].condition;
        bool has_values = false;
        for (size_t j = 0; j < condition->count; j++) {
            has_values |= condition->items[j].spelling.size != 0;
        }
        if (!has_values) {
            condition_holds(condition, NULL);
        }
    }
    checks_free(&checks);
    return 0;
}
