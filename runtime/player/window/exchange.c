#include "player/window/exchange.h"

void exchange_init(exchange_t *exchange)
{
    *exchange = (exchange_t){.lock = os_monitor_new()};
}

void exchange_free(exchange_t *exchange)
{
    report_free(&exchange->report);
    canvas_free(&exchange->picture);
    os_monitor_free(exchange->lock);
}

void report_free(report_t *report)
{
    buffer_free(&report->trap);
    buffer_free(&report->status);
    buffer_free(&report->notice);
}

void exchange_request(exchange_t *exchange, action_t action, bool is_down)
{
    os_monitor_lock(exchange->lock);
    exchange->requests.is_held[action] = is_down;
    exchange->requests.presses[action] += is_down;
    os_monitor_unlock(exchange->lock);
}

void exchange_set_view(exchange_t *exchange, window_view_t view)
{
    os_monitor_lock(exchange->lock);
    exchange->requests.view = view;
    os_monitor_unlock(exchange->lock);
}

requests_t exchange_take_requests(exchange_t *exchange)
{
    os_monitor_lock(exchange->lock);
    requests_t requests = exchange->requests;
    memset(exchange->requests.presses, 0, sizeof requests.presses);
    os_monitor_unlock(exchange->lock);
    return requests;
}

static void wake_window(void)
{
    if (!SDL_HasEvent(SDL_USEREVENT)) {
        SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
    }
}

static void swap_pictures(canvas_t *one, canvas_t *other)
{
    canvas_t spare = *one;
    *one = *other;
    *other = spare;
}

void exchange_give_picture(exchange_t *exchange, canvas_t *picture)
{
    os_monitor_lock(exchange->lock);
    swap_pictures(&exchange->picture, picture);
    exchange->has_new_picture = true;
    os_monitor_unlock(exchange->lock);
    wake_window();
}

bool exchange_take_picture(exchange_t *exchange, canvas_t *picture)
{
    os_monitor_lock(exchange->lock);
    bool is_new = exchange->has_new_picture;
    if (is_new) {
        swap_pictures(&exchange->picture, picture);
    }
    exchange->has_new_picture = false;
    os_monitor_unlock(exchange->lock);
    return is_new;
}

/* Returns whether the text was different. */
static bool copy_text(buffer_t *to, const buffer_t *from)
{
    bool differs = !bytes_equal(buffer_bytes(to), buffer_bytes(from));
    buffer_set(to, buffer_bytes(from));
    return differs;
}

static bool pass_report(report_t *to, report_t *from)
{
    to->mouse_units = from->mouse_units;
    bool differs = copy_text(&to->trap, &from->trap);
    differs |= copy_text(&to->status, &from->status);
    if (from->notice.size) {
        differs |= copy_text(&to->notice, &from->notice);
        buffer_truncate(&from->notice, 0);
    }
    return differs;
}

void exchange_give_report(exchange_t *exchange, report_t *report)
{
    os_monitor_lock(exchange->lock);
    bool differs = pass_report(&exchange->report, report);
    os_monitor_unlock(exchange->lock);
    if (differs) {
        wake_window();
    }
}

void exchange_take_report(exchange_t *exchange, report_t *report)
{
    os_monitor_lock(exchange->lock);
    pass_report(report, &exchange->report);
    os_monitor_unlock(exchange->lock);
}
