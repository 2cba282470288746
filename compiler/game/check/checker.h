/* Shared by the files of the check stage. */
#pragma once

#include "game/check/check.h"

typedef struct {
    const check_rules_t *rules;
    program_t *program;
    findings_t *findings;
    name_set_t warnings;             /* each is given once, however many modules earn it */
    ARRAY_OF(buffer_t) warned_paths; /* by warning */
} checker_t;

/* Whether a mistake is still worth describing, rather than only counting. */
bool checker_has_room(const checker_t *checker);
PRINTF_LIKE(3, 4)
void checker_report(checker_t *checker, const char *path, const char *format, ...);
void checker_warn(checker_t *checker, const char *path, bytes_t warning);

/* Appends "is A, but should be B", unless the two are the same. */
void checker_compare(signature_t found, const api_member_t *declared, buffer_t *mistake);

/* Numbers each import of the module that has been begun, and has the console review it. */
void checker_bind_imports(checker_t *checker);
void checker_bind_exports(checker_t *checker);
/* Once all is bound: warns of exports that look meant for the console, which will not use them. */
void checker_warn_of_idle_exports(checker_t *checker);

/* api_find for a guest's name, which has no terminator and may hold a NUL. */
const api_member_t *checker_find_member(const api_class_t *owner, api_member_kind_t kind,
                                        bytes_t name);
/* The export that the name may be a slip for, escaped and for the caller to free; or NULL. */
char *checker_nearest_export(const module_t *module, bytes_t name);
/* The kind of export that a member declares, or ITEM_KIND_COUNT. */
item_kind_t checker_export_kind(const api_member_t *member);
