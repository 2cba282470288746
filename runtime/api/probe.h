/* All of the program through which cartc learns an author's tables. It is compiled beside the
 * author's file, links nothing of the runtime, and writes each field as NUL-terminated text, in
 * the order that compiler/hosts/tables.c reads them. */
#pragma once

#include <stdio.h>

#ifdef __cplusplus
#define _Static_assert static_assert
#endif
#include "api/table.h"

static inline void probe_text(FILE *out, const char *text)
{
    fprintf(out, "%s%s%c", text ? "+" : "", text ? text : "", 0);
}

static inline void probe_number(FILE *out, int64_t number)
{
    fprintf(out, "%lld%c", (long long)number, 0);
}

static inline void probe_part(FILE *out, const api_part_t *part)
{
    probe_text(out, part->name);
    probe_text(out, part->doc);
    probe_number(out, part->type);
    probe_text(out, part->detail);
    probe_number(out, part->value);
}

static inline void probe_member(FILE *out, const api_member_t *member)
{
    probe_number(out, member->kind);
    probe_text(out, member->name);
    probe_text(out, member->doc);
    probe_part(out, &member->type);
    probe_text(out, member->symbol);
    probe_number(out, member->is_external);
    probe_number(out, member->is_flags);
    probe_number(out, member->value);
    probe_number(out, (int64_t)member->offset);
    probe_number(out, (int64_t)member->size);
    for (const api_part_t *part = member->parts; part && part->name; part++) {
        probe_part(out, part);
    }
    const api_part_t end = {0};
    probe_part(out, &end);
}

/* To a file, since a constructor of the author's may print. `classes` ends with NULL. Returns the
 * exit status. */
static inline int probe_write(const api_class_t *const *classes, const char *path)
{
    FILE *out = fopen(path, "wb");
    for (; out && *classes; classes++) {
        probe_text(out, (*classes)->name);
        probe_text(out, (*classes)->module);
        probe_text(out, (*classes)->doc);
        probe_number(out, (int64_t)(*classes)->state_size);
        const api_member_t *member = (*classes)->members;
        do {
            probe_member(out, member);
        } while (member++->kind != API_MEMBER_END);
    }
    return !out || ferror(out) || fclose(out) != 0;
}
