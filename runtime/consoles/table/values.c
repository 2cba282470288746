#include "consoles/table/values.h"

static void add_children(table_values_t *values, size_t parent)
{
    json_t *json = values->items[parent].json;
    size_t first = values->count;
    for (size_t i = 0; i < json_array_size(json); i++) {
        ARRAY_PUSH(values, (table_value_t){.json = json_incref(json_array_get(json, i))});
    }
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        ARRAY_PUSH(values, (table_value_t){.json = json_incref(json_object_iter_value(at)),
                                           .name = bytes_of_text(json_object_iter_key(at))});
    }
    values->items[parent].first = (uint32_t)first + 1;
    values->items[parent].count = (uint32_t)(values->count - first);
}

uint32_t table_values_add(table_values_t *values, json_t *json)
{
    size_t root = values->count;
    ARRAY_PUSH(values, (table_value_t){.json = json});
    for (size_t i = root; i < values->count; i++) {
        add_children(values, i);
    }
    return (uint32_t)root + 1;
}

void table_values_clear(table_values_t *values)
{
    for (size_t i = 0; i < values->count; i++) {
        json_decref(values->items[i].json);
    }
    values->count = 0;
}

table_value_t table_value(const table_values_t *values, uint32_t number)
{
    return number && number <= values->count ? values->items[number - 1] : (table_value_t){0};
}

uint32_t table_value_member(const table_values_t *values, uint32_t object, bytes_t name)
{
    table_value_t parent = table_value(values, object);
    for (uint32_t i = 0; json_is_object(parent.json) && i < parent.count; i++) {
        if (bytes_equal(table_value(values, parent.first + i).name, name)) {
            return parent.first + i;
        }
    }
    return 0;
}
