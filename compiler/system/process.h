/* Other programs, always started from an argument vector and never through a shell. */
#pragma once

#include "base/alloc.h"
#include "base/bytes.h"

typedef struct {
    char *const *argv;     /* ends with NULL; argv[0] is a path */
    const char *folder;    /* to run in; NULL for this one */
    bool shares_terminal;  /* inherits the standard streams; otherwise output is captured */
    uint64_t memory_limit; /* bytes of address space; 0 for none */
    int64_t deadline_ns;   /* on the os_now_ns clock, when it is killed; 0 for never */
    const char *program;   /* the path, if argv[0] is only the name that it goes by */
    bool is_unheard;       /* its output is thrown away */
} os_command_t;

typedef struct {
    int exit_status; /* -1 if a signal ended it */
    bool timed_out;
    buffer_t output; /* the first 16 MiB of each stream */
    buffer_t errors;
} os_result_t;

typedef struct os_process os_process_t;

/* The path of a program on PATH, or of a path that has a slash; NULL if it cannot be run. */
char *os_find_program(const char *name);

/* The process does not outlive the thread that starts it. */
os_process_t *os_process_start(const os_command_t *command, problem_t *problem);

/* Collects output until one of the processes ends, and returns its index; NULL entries are
 * skipped. Returns -1 after `timeout_ns`, unless that is negative. Once this program has been
 * asked to stop, it passes the request on. */
int os_process_wait_any(os_process_t *const *processes, size_t count, int64_t timeout_ns);

/* Asks it to end, and kills it if it has not after two seconds of waiting. */
void os_process_stop(os_process_t *process);
/* Waits for the end, and frees the process. */
os_result_t os_process_finish(os_process_t *process);
void os_result_free(os_result_t *result);

/* Starts and finishes. False only if the program could not be started. */
MUST_USE bool os_run(const os_command_t *command, os_result_t *result, problem_t *problem);

unsigned os_processor_count(void);
