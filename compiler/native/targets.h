/* The systems that games can be built for. */
#pragma once

#include "base/problem.h"

typedef enum { SYSTEM_LINUX, SYSTEM_WINDOWS, SYSTEM_WEB } target_system_t;

typedef struct {
    const char *triple;
    const char *spellings[4];
    target_system_t system;
    bool is_x86;
    const char *machine;        /* in words for a player */
    const char *macros[2];      /* that a C compiler for it defines */
    const char *tools;          /* begins the names of its cross tools */
    const char *setup_option;   /* with which build-tools/setup prepares it; NULL if none does */
    const char *game_suffix;    /* of an executable */
    const char *library_suffix; /* of a shared library */
    const char *archive_suffix; /* of a package, unless the author chooses */
    const char *emulator[4];    /* the command that runs a game on x86-64 Linux; ends with NULL */
} target_t;

/* Ends with a row that has no triple. */
extern const target_t all_targets[];

/* By any of its spellings, or this machine's own for NULL. An unknown name is status 2. */
const target_t *target_named(const char *name, problem_t *problem);
bool target_is_native(const target_t *target);
