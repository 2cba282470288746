/* The ability of a console whose files are separate players, which tournaments need. */
#pragma once

#include "consoles/console.h"

enum { SEAT_LIMIT = 256 };

#define SEAT_PLAYING "playing"
#define SEAT_RESIGNED "resigned"
#define SEAT_SHUT_DOWN "shutdown"
#define SEAT_CANCELLED "cancelled"
/* The faults. */
#define SEAT_REJECTED "rejected"
#define SEAT_TRAPPED "trapped"
#define SEAT_EXHAUSTED "exhausted"
#define SEAT_MALFORMED "malformed"

/* How one player stands. All of it is the same under every compiler. */
typedef struct {
    char name[80]; /* as the player declares it: valid UTF-8, but with any control characters */
    char version[24];
    char status[24];  /* one of the words above, unless it was read from a file */
    char reason[160]; /* why it is out; empty while it is in */
    uint32_t rank;    /* from 1 */
    uint32_t score;
    uint64_t fuel;
    uint64_t missed_turns; /* on which it wrote no move */
} seat_result_t;

/* A file with this extension holds a map as its parameter does, whatever it was read from. */
#define SEATS_MAP_EXTENSION "map"

struct console_seats {
    /* Goes up with any change that could alter a result, since results are kept and merged. */
    uint32_t rules_version;
    /* How many may play with these parameters. False if the parameters are bad. */
    bool (*capacity)(const parameter_t *parameters, size_t parameter_count, uint32_t *least,
                     uint32_t *most, problem_t *problem);
    /* Sends a player's log there, whatever its level, instead of to standard error. */
    void (*redirect_log)(void *game, size_t seat, log_sink_t sink);
    void (*result)(void *game, size_t seat, seat_result_t *result);
    /* These make a film, which shows a match without running its players. The first adds members to
     * an object, after the boot. The second gives a letter for the latest frame, or 0 once the
     * player has no more turns. */
    void (*describe_start)(void *game, struct json_t *film);
    char (*latest_move)(void *game, size_t seat);
};

/* Whether the player was put out for something that it did wrong. */
bool seat_is_at_fault(const seat_result_t *result);
bool seat_status_is_known(const seat_result_t *result);

/* Why it is out, and how many turns it missed; often nothing. */
void seat_add_remarks(buffer_t *text, const seat_result_t *result);
/* Appends a table of the results, given in the order of the seats, with the best first. */
void seats_add_table(buffer_t *text, const seat_result_t *results, size_t count);
