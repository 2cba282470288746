#include "hosts/console_registry.h"

#include "base/text.h"
#include "console_list.h"

#define DECLARE(name) extern const console_t console_##name;
CONSOLE_LIST(DECLARE)
#define ADDRESS(name) &console_##name,
const console_t *const all_consoles[] = {CONSOLE_LIST(ADDRESS) NULL};

const console_t *console_named(const char *name, problem_t *problem)
{
    for (const console_t *const *console = all_consoles; *console; console++) {
        if (text_is_word(bytes_of_text(name), (*console)->name)) {
            return *console;
        }
    }
#define SPELL(name) " " #name
    problem_set(problem, STATUS_BAD_INPUT, "there is no console '%s'; choose from:%s", name,
                "" CONSOLE_LIST(SPELL));
    return NULL;
}
