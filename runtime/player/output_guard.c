#include "player/output_guard.h"

#include "base/os_files.h"
#include "base/path.h"

#define OUTPUTS_OF(options)                                                   \
    (options)->record, (options)->screenshot, (options)->wav, (options)->gif, \
        (options)->save_state, (options)->export_save

/* Neither file need exist yet. Devices and pipes may be shared. */
static bool is_same_place(const char *left, const char *right)
{
    os_file_info_t info;
    if (!left || !right) {
        return false;
    }
    if (os_file_info(left, &info)) {
        return info.is_regular && os_is_same_file(left, right);
    }
    char *left_folder = path_folder(left);
    char *right_folder = path_folder(right);
    bool is_same =
        !strcmp(path_name(left), path_name(right)) && os_is_same_file(left_folder, right_folder);
    free(left_folder);
    free(right_folder);
    return is_same;
}

/* Any of the paths may be NULL. */
static bool spares(const char *output, const char *const *paths, size_t count, problem_t *problem)
{
    for (size_t i = 0; i < count; i++) {
        if (is_same_place(output, paths[i])) {
            return FAIL(problem, STATUS_BAD_INPUT,
                        "%s: writing it would overwrite another file of this run; choose another "
                        "name",
                        output);
        }
    }
    return true;
}

static bool spares_other_inputs(const player_options_t *options, const char *output,
                                problem_t *problem)
{
    const strings_t *inputs = &options->other_inputs;
    return spares(output, (const char *const *)inputs->items, inputs->count, problem);
}

bool output_guard_check_options(const player_options_t *options, problem_t *problem)
{
    const char *outputs[] = {OUTPUTS_OF(options)};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(outputs); i++) {
        const char *output = outputs[i];
        /* A snapshot, a saved game or a longer replay may go back to where it came from. Under
         * `cartc run --watch`, a restart would make that replay shorter. */
        const char *inputs[] = {options->replay,
                                options->verify,
                                options->input,
                                output == options->record && !options->watched ? NULL
                                                                               : options->continued,
                                output == options->save_state ? NULL : options->load_state,
                                output == options->export_save ? NULL : options->import_save};
        ok = spares(output, inputs, COUNT_OF(inputs), problem) &&
             spares_other_inputs(options, output, problem) && spares(output, outputs, i, problem) &&
             os_check_destination(output, problem);
    }
    return ok;
}

bool output_guard_check_input(const player_options_t *options, const char *input,
                              problem_t *problem)
{
    const char *outputs[] = {OUTPUTS_OF(options)};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(outputs); i++) {
        ok = spares(outputs[i], &input, 1, problem);
    }
    return ok;
}

bool output_guard_check_output(const player_options_t *options, const char *save_path,
                               const char *output, problem_t *problem)
{
    const char *in_use[] = {options->record,      options->replay, options->input,
                            options->import_save, options->wav,    options->gif,
                            options->continued,   save_path};
    return spares(output, in_use, COUNT_OF(in_use), problem) &&
           spares_other_inputs(options, output, problem);
}
