/* The check stage: whether modules fit a console and each other. Those that do come out linked. */
#pragma once

#include "consoles/console.h"
#include "game/inputs.h"
#include "game/program.h"
#include "hosts/host_files.h"

typedef struct {
    const console_t *console;
    const host_files_t *hosts;
    uint64_t memory_limit;
    bool is_packaged;
    bool has_custom_font;
} check_rules_t;

/* Each is a line that starts with a file's name. Only the first hundred mistakes are kept. */
typedef struct {
    strings_t mistakes;
    size_t mistake_count;
    strings_t warnings;
} findings_t;

/* The inputs are those of one guest, as inputs_order left them. The program is of use only if no
 * mistake was added. */
void check_guest(const check_rules_t *rules, const input_t *const *inputs, size_t count,
                 program_t *program, findings_t *findings);

/* The console whose imports and exports they fit best; NULL if none fits at all. */
const console_t *check_detect_console(const input_t *inputs, size_t count);

void findings_free(findings_t *findings);
