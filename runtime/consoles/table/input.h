/* Commands and parameters on their way in: typed or sent, checked, and packed as a frame's input,
 * which is the JSON text [name, {arguments}]. */
#pragma once

#include "consoles/table/declarations.h"

/* As in `struct console_commands`. */
MUST_USE bool table_pack(const table_declarations_t *all, bytes_t name, json_t *arguments,
                         buffer_t *input, problem_t *problem);
MUST_USE bool table_pack_typed(const table_declarations_t *all, bytes_t line, buffer_t *input,
                               problem_t *problem);
void table_unpack_request(bytes_t input, buffer_t *request);

/* The array [name, {arguments}], or NULL if the input is not a command. */
json_t *table_unpack(bytes_t input);

/* Reads the value of a parameter, in which commas separate the items of a list. */
json_t *table_read_parameter(const table_declaration_t *parameter, bytes_t text,
                             problem_t *problem);
