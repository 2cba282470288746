/* A cart's game_data, kept as the entries that it gave. These are what is hashed and saved, so no
 * hash depends on how JSON is printed, and a frame that nobody looks at builds no JSON.
 *
 * An entry is its kind, a key ending in NUL, and any value: text ending in NUL, or eight bytes. */
#pragma once

#include "base/json.h"

typedef enum {
    ENTRY_END,
    ENTRY_OBJECT,
    ENTRY_LIST,
    ENTRY_NULL,
    ENTRY_FALSE,
    ENTRY_TRUE,
    ENTRY_INTEGER,
    ENTRY_NUMBER,
    ENTRY_TEXT,
} table_entry_kind_t;

typedef struct {
    table_entry_kind_t kind;
    const char *key;
    const char *text;
    uint64_t bits; /* of an integer or a number */
} table_entry_t;

/* game_data is itself an object, inside a response. */
enum { TABLE_NESTING_LIMIT = JSON_DEPTH_LIMIT - 2 };

void table_description_add(buffer_t *description, table_entry_t entry);

/* Fills `object`, closing whatever was left open. False if the bytes are not a description. */
bool table_description_to_json(bytes_t description, json_t *object);
