#include "consoles/console.h"

guest_t *console_add_guest(const console_setup_t *setup, size_t index, void *state, log_sink_t log)
{
    guest_t *guest = api_host_add_guest(setup->host, setup->cart->guests[index].code, state, log);
    /* Some toolchains exit when `main` returns, even though the game has yet to be played. */
    if (api_host_behaviour(setup->host) >= BEHAVIOUR_MENDED_WASI &&
        guest_find(guest, setup->cart->console->frame_export, GUEST_FUNCTION)) {
        guest_outlive_start(guest);
    }
    return guest;
}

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
