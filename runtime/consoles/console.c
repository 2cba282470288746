#include "consoles/console.h"

bool console_survived(bool call_succeeded, const guest_t *guest, outcome_t *outcome)
{
    if (!call_succeeded) {
        outcome->phase = GAME_TRAPPED;
        outcome->trap = *guest_last_trap(guest);
    }
    return call_succeeded;
}

bool console_start_guest(guest_t *guest, outcome_t *outcome)
{
    bool started = guest_instantiate(guest) && guest_initialise(guest);
    return console_survived(started, guest, outcome);
}
