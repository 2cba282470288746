/* Command lines, parsed and explained from tables. */
#pragma once

#include <stdio.h>

#include "base/alloc.h"
#include "base/bytes.h"

typedef struct {
    bool given;
    uint64_t value;
} number_option_t;

/* Part `index`, counted from 1, of `count`. Zeroed, it is the whole. */
typedef struct {
    uint64_t index;
    uint64_t count;
} shard_t;

static inline bool shard_holds(shard_t shard, uint64_t item)
{
    return !shard.count || item % shard.count == shard.index - 1;
}

typedef struct {
    bool given;
    uint64_t first;
    uint64_t last;
} range_option_t;

/* The type of the field that an option fills. */
typedef enum {
    OPTION_FLAG,   /* bool */
    OPTION_TEXT,   /* const char *, pointing into argv */
    OPTION_LIST,   /* strings_t; the option may be repeated */
    OPTION_NUMBER, /* number_option_t */
    OPTION_SIZE,   /* number_option_t, in bytes; takes K, M and G */
    OPTION_RANGE,  /* range_option_t: A-B, or one number */
    OPTION_SHARD,  /* shard_t: I/N */
} option_kind_t;

typedef struct {
    const char *name;  /* "--frames" or "-o"; NULL ends a table */
    const char *value; /* how the help names the value */
    const char *help;  /* NULL keeps the option out of the help */
    option_kind_t kind;
    size_t offset;
    uint64_t least;
    uint64_t most; /* 0 for no limit */
} option_t;

typedef struct {
    const option_t *options;
    void *fields; /* the struct that the offsets are in */
} option_group_t;

typedef struct {
    const option_group_t *groups;
    size_t group_count;
    strings_t operands;
    size_t operands_before_dashes; /* the rest followed "--" */
    bool wants_help;
    const char *advice; /* follows "unknown option"; may be NULL */
} command_line_t;

/* `argv` holds only arguments, not the program. Takes "--name value", "--name=value" and "-O2".
 * The caller frees the operands and any lists, even after a failure. */
MUST_USE bool options_parse(command_line_t *line, int argc, char **argv, problem_t *problem);
void options_print_help(const command_line_t *line, FILE *out);

/* For values that come from elsewhere. `field` is the one that the option fills. */
MUST_USE bool options_store(const option_t *option, void *field, const char *value,
                            problem_t *problem);
bool options_is_set(const option_t *option, const void *field);

/* Bytes, or a number with K, M or G. */
MUST_USE bool options_parse_size(bytes_t text, uint64_t *size);
