#include "wat/names.h"

#include <jansson.h>

#include "base/alloc.h"
#include "base/text.h"

void wat_names_set(wat_names_t *names, bytes_t name, int64_t value)
{
    if (!names->entries) {
        names->entries = json_object();
    }
    if (json_object_setn_new_nocheck(names->entries, (const char *)name.data, name.size,
                                     json_integer(value))) {
        alloc_failed("a table of names");
    }
}

bool wat_names_find(const wat_names_t *names, bytes_t name, int64_t *value)
{
    const json_t *found = json_object_getn(names->entries, (const char *)name.data, name.size);
    if (found && value) {
        *value = json_integer_value(found);
    }
    return found;
}

bool wat_names_require(const wat_names_t *names, const char *kind, bytes_t name, int64_t *value,
                       problem_t *problem)
{
    if (wat_names_find(names, name, value)) {
        return true;
    }
    nearest_t nearest = {.typed = name};
    for (void *entry = json_object_iter(names->entries); entry;
         entry = json_object_iter_next(names->entries, entry)) {
        nearest_offer(&nearest, bytes_of_text(json_object_iter_key(entry)));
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
    json_decref(names->entries);
    names->entries = NULL;
}
