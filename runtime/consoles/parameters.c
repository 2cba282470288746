#include "consoles/parameters.h"

#include <stdlib.h>

void parameter_list_add(parameter_list_t *list, bytes_t name, bytes_t value)
{
    ARRAY_PUSH(list, (parameter_t){(const char *)bytes_copy(name).data, bytes_copy(value)});
}

bool parameter_list_add_option(parameter_list_t *list, const console_option_t *option,
                               const char *argument, problem_t *problem)
{
    if (list->count == PARAMETER_LIMIT) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s: there are more than the limit of %d",
                    option->name, PARAMETER_LIMIT);
    }
    buffer_t name = {0};
    buffer_t value = {0};
    bool ok = option->parse(argument, &name, &value, problem);
    if (ok) {
        parameter_list_add(list, buffer_bytes(&name), buffer_bytes(&value));
    }
    buffer_free(&name);
    buffer_free(&value);
    return ok;
}

void parameter_list_free(parameter_list_t *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free((void *)list->items[i].name);
        free((void *)list->items[i].value.data);
    }
    free(list->items);
    *list = (parameter_list_t){0};
}
