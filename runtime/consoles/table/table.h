/* The state of a table game, shared by its host calls and its descriptor. */
#pragma once

#include "consoles/console.h"
#include "consoles/table/declarations.h"
#include "consoles/table/values.h"

/* For each part of a frame's output. */
enum { TABLE_OUTPUT_LIMIT = 1 << 20 };

typedef struct {
    buffer_t said;
    buffer_t board;
    buffer_t description;
} table_output_t;

/* The latest input, parsed. It is kept, since a replay can repeat a large one in a few bytes. */
typedef struct {
    buffer_t input;
    json_t *json; /* NULL if the input is not a command */
    bytes_t name;
    uint32_t arguments; /* the number of the object that holds them */
} table_command_t;

/* What lasts only while the guest is being called. */
typedef struct {
    bool is_start;
    table_output_t output;
    unsigned nesting;
    bool ends_game;
    bool refuses;
    problem_t refusal;
} table_frame_t;

typedef struct {
    console_setup_t setup;
    guest_t *guest;
    const guest_export_t *run_command;
    table_command_t command;
    table_values_t values; /* the parameters during start, and then the command's arguments */
    table_frame_t frame;

    /* Saved. */
    table_declarations_t declarations;
    table_output_t output; /* of the last frame that completed */
} table_t;

extern const api_class_t cartc_class_table;
