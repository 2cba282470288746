/* Whatever parses must, when written out, parse to the same. */
#include "timeline/script.h"

static void check_round_trip(const controls_t *controls)
{
    const controls_t nothing = {0};
    controls_t again = nothing;
    buffer_t texts[2] = {{0}};
    problem_t problem;
    tokens_format(controls, &nothing, &texts[0]);
    bool parsed = tokens_parse(buffer_bytes(&texts[0]), &again, &problem);
    tokens_format(&again, &nothing, &texts[1]);
    if (!parsed || !bytes_equal(buffer_bytes(&texts[0]), buffer_bytes(&texts[1]))) {
        abort();
    }
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    script_t script = {0};
    buffer_t saved_game = {0};
    problem_t problem;
    if (script_parse((bytes_t){data, size}, "fuzz", &script, &saved_game, &problem)) {
        for (size_t i = 0; i < script.count; i++) {
            controls_t controls = script_controls(&script, script.items[i].frame);
            check_round_trip(&controls);
        }
    }
    free(script.items);
    buffer_free(&saved_game);
    return 0;
}
