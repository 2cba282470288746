#include "commands/tournament/game_options.h"

#include "hosts/console_registry.h"

const console_t *seated_console(const char *name, problem_t *problem)
{
    for (const console_t *const *console = all_consoles; *console; console++) {
        if ((*console)->seats && (!name || !strcmp(name, (*console)->name))) {
            return *console;
        }
    }
    problem_set(problem, STATUS_BAD_INPUT, "'%s' is not a console on which files play each other",
                name ? name : "");
    return NULL;
}

option_group_t game_options_group(game_options_t *options)
{
    const console_option_t *option = options->console->options;
    for (size_t i = 0; option && option->name && i < CONSOLE_OPTION_LIMIT; i++, option++) {
        options->table[i] = (option_t){.name = option->name,
                                       .value = option->value,
                                       .help = option->help,
                                       .kind = OPTION_TEXT,
                                       .offset = i * sizeof options->arguments[0]};
    }
    return (option_group_t){options->table, options->arguments};
}

const char **game_options_map_argument(game_options_t *options)
{
    size_t index = 0;
    while (strcmp(options->console->options[index].name, "--map") != 0) {
        index++;
    }
    return &options->arguments[index];
}

bytes_t game_options_map(const game_options_t *options)
{
    for (size_t i = 0; i < options->parameters.count; i++) {
        if (!strcmp(options->parameters.items[i].name, "map")) {
            return options->parameters.items[i].value;
        }
    }
    return (bytes_t){0};
}

bool game_options_read(game_options_t *options, problem_t *problem)
{
    bool ok = true;
    for (size_t i = 0; ok && i < CONSOLE_OPTION_LIMIT; i++) {
        if (options->arguments[i]) {
            ok = parameter_list_add_option(&options->parameters, &options->console->options[i],
                                           options->arguments[i], problem);
        }
    }
    return ok;
}

json_t *game_options_to_json(const game_options_t *options)
{
    json_t *object = json_object();
    for (size_t i = 0; i < CONSOLE_OPTION_LIMIT; i++) {
        if (options->arguments[i]) {
            json_object_set_new(object, options->console->options[i].name,
                                json_from_text(bytes_of_text(options->arguments[i])));
        }
    }
    return object;
}

void game_options_free(game_options_t *options)
{
    parameter_list_free(&options->parameters);
}
