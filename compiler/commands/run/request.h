/* What `cartc run` has been asked for, by its command line and by cart.ini. */
#pragma once

#include "game/build_options.h"
#include "game/project.h"

/* Empty when zeroed. */
typedef struct {
    int argc;
    char **argv;
    bool watches;
    build_options_t build;
    strings_t game_options;
    bool is_project; /* false if the command line named the cart */
    project_file_t project;
} launch_request_t;

extern const option_t launch_option_table[];

/* False if the command should end with `*status`, and has said why. Free the request either way. */
MUST_USE bool launch_request_read(launch_request_t *request, int argc, char **argv,
                                  status_t *status);
/* With the same command line as `earlier`. */
MUST_USE bool launch_request_read_again(launch_request_t *request, const launch_request_t *earlier,
                                        problem_t *problem);
void launch_request_free(launch_request_t *request);

/* The game does not know the files that it was built from, so it cannot spare them itself. This
 * refuses any that its options name; `host_sources` stands for the request's host files. */
MUST_USE bool launch_spares_sources(const launch_request_t *request, const strings_t *host_sources,
                                    problem_t *problem);
