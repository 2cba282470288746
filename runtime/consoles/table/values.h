/* Arguments and parameters, numbered so that a guest can walk through them without parsing. */
#pragma once

#include "base/alloc.h"
#include "base/json.h"

typedef struct {
    json_t *json;
    bytes_t name;   /* if it is a member of an object */
    uint32_t first; /* the number of its first item or member; the others follow */
    uint32_t count;
} table_value_t;

/* Values are numbered from 1, and 0 is no value. */
typedef ARRAY_OF(table_value_t) table_values_t;

/* Numbers the value and all that is in it, and returns its number. Takes the reference. */
uint32_t table_values_add(table_values_t *values, json_t *json);
void table_values_clear(table_values_t *values);

/* A number that was never given out is an empty value, whose `json` is NULL. */
table_value_t table_value(const table_values_t *values, uint32_t number);
/* 0 if there is none. */
uint32_t table_value_member(const table_values_t *values, uint32_t object, bytes_t name);
