/* Whatever cart.ini holds, no value is empty, and a key of one value has no more. */
#include "game/project_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const project_key_t keys[] = {{"title", PROJECT_TEXT},
                                         {"files", PROJECT_PATHS},
                                         {"target", PROJECT_NAMES},
                                         {"make", PROJECT_COMMAND},
                                         {0}};
    project_file_t file = {0};
    problem_t problem;
    if (project_file_parse((bytes_t){data, size}, keys, &file, &problem)) {
        for (size_t i = 0; i < file.count; i++) {
            const strings_t *values = &file.items[i].values;
            for (size_t j = 0; j < values->count; j++) {
                if (!values->items[j][0] || (j && file.items[i].name == keys[0].name)) {
                    abort();
                }
            }
        }
    }
    project_file_free(&file);
    return 0;
}
