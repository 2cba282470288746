/* cart.ini, as text: which keys it sets, and to what. */
#pragma once

#include "base/alloc.h"
#include "base/bytes.h"

#define PROJECT_FILE_NAME "cart.ini"

typedef enum {
    PROJECT_TEXT,    /* one value, which may have spaces */
    PROJECT_PATHS,   /* between spaces or commas, and quoted if they have either */
    PROJECT_NAMES,   /* between spaces or commas, which they never have */
    PROJECT_COMMAND, /* a program and its arguments */
} project_form_t;

typedef struct {
    const char *name;
    project_form_t form;
} project_key_t;

typedef struct {
    const char *name; /* as its project_key_t has it */
    project_form_t form;
    unsigned line; /* the first that sets it */
    strings_t values;
} project_setting_t;

/* Empty when zeroed. */
typedef ARRAY_OF(project_setting_t) project_file_t;

/* `keys` ends with a NULL name. Free the result even after a failure. */
MUST_USE bool project_file_parse(bytes_t text, const project_key_t *keys, project_file_t *file,
                                 problem_t *problem);
void project_file_free(project_file_t *file);

/* NULL unless the key has a value. */
const project_setting_t *project_file_find(const project_file_t *file, const char *name);
