#include "wat/names.h"

#include "base/text.h"

void wat_names_set(wat_names_t *names, bytes_t name, int64_t value)
{
    uint32_t index = name_set_add(&names->set, name);
    if (index == names->values.count) {
        ARRAY_PUSH(&names->values, value);
    } else {
        names->values.items[index] = value;
    }
}

bool wat_names_find(const wat_names_t *names, bytes_t name, int64_t *value)
{
    uint32_t index = name_set_find(&names->set, name);
    if (index != NO_INDEX && value) {
        *value = names->values.items[index];
    }
    return index != NO_INDEX;
}

bool wat_names_require(const wat_names_t *names, const char *kind, bytes_t name, int64_t *value,
                       problem_t *problem)
{
    if (wat_names_find(names, name, value)) {
        return true;
    }
    nearest_t nearest = {.typed = name};
    for (size_t i = 0; i < names->set.names.count; i++) {
        nearest_offer(&nearest, names->set.names.items[i]);
    }
    if (nearest_is_close(&nearest)) {
        return FAIL(problem, STATUS_BAD_INPUT, "unknown %s '%.*s'; did you mean %.*s?", kind,
                    BYTES_ARGS(name), BYTES_ARGS(nearest.best));
    }
    return FAIL(problem, STATUS_BAD_INPUT, "unknown %s '%.*s'; none is defined on an earlier line",
                kind, BYTES_ARGS(name));
}

void wat_names_clear(wat_names_t *names)
{
    name_set_free(&names->set);
    free(names->values.items);
    *names = (wat_names_t){0};
}
