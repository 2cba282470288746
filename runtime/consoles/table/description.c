#include "consoles/table/description.h"

#include <math.h>

#include "base/text.h"

static bool has_bits(table_entry_kind_t kind)
{
    return kind == ENTRY_INTEGER || kind == ENTRY_NUMBER;
}

void table_description_add(buffer_t *description, table_entry_t entry)
{
    buffer_add_byte(description, (uint8_t)entry.kind);
    buffer_add(description, entry.key, strlen(entry.key) + 1);
    if (entry.kind == ENTRY_TEXT) {
        buffer_add(description, entry.text, strlen(entry.text) + 1);
    } else if (has_bits(entry.kind)) {
        store_u64(buffer_extend(description, sizeof entry.bits), entry.bits);
    }
}

static bool take_string(bytes_t *rest, const char **string)
{
    bytes_t ignored;
    *string = (const char *)rest->data;
    return text_split(*rest, '\0', &ignored, rest);
}

static bool take_entry(bytes_t *rest, table_entry_t *entry)
{
    *entry = (table_entry_t){.kind = (table_entry_kind_t)rest->data[0]};
    *rest = (bytes_t){rest->data + 1, rest->size - 1};
    if (entry->kind > ENTRY_TEXT || !take_string(rest, &entry->key)) {
        return false;
    }
    if (has_bits(entry->kind)) {
        if (rest->size < sizeof entry->bits) {
            return false;
        }
        entry->bits = load_u64(rest->data);
        *rest = (bytes_t){rest->data + sizeof entry->bits, rest->size - sizeof entry->bits};
    }
    return entry->kind != ENTRY_TEXT || take_string(rest, &entry->text);
}

static json_t *new_value(const table_entry_t *entry)
{
    double number;
    switch (entry->kind) {
    case ENTRY_OBJECT:
        return json_object();
    case ENTRY_LIST:
        return json_array();
    case ENTRY_FALSE:
    case ENTRY_TRUE:
        return json_boolean(entry->kind == ENTRY_TRUE);
    case ENTRY_INTEGER:
        return json_integer((json_int_t)entry->bits);
    case ENTRY_NUMBER:
        memcpy(&number, &entry->bits, sizeof number);
        return isfinite(number) ? json_real(number) : json_null();
    case ENTRY_TEXT:
        return json_from_text(bytes_of_text(entry->text));
    default:
        return json_null();
    }
}

static void add_value(json_t *parent, const char *key, json_t *value)
{
    if (json_is_array(parent)) {
        json_array_append(parent, value);
    } else if (json_object_set(parent, key, value)) {
        json_t *mended = json_from_text(bytes_of_text(key));
        json_object_set(parent, json_string_value(mended), value);
        json_decref(mended);
    }
}

static bool fill(json_t *parent, bytes_t *rest, unsigned depth)
{
    bool ok = depth <= TABLE_NESTING_LIMIT;
    while (ok && rest->size) {
        table_entry_t entry;
        if (!take_entry(rest, &entry)) {
            return false;
        }
        if (entry.kind == ENTRY_END) {
            return depth > 0;
        }
        json_t *value = new_value(&entry);
        add_value(parent, entry.key, value);
        if (entry.kind == ENTRY_OBJECT || entry.kind == ENTRY_LIST) {
            ok = fill(value, rest, depth + 1);
        }
        json_decref(value);
    }
    return ok;
}

bool table_description_to_json(bytes_t description, json_t *object)
{
    return fill(object, &description, 0);
}
