/* The inside of a session, shared by its two files and by nothing else. */
#pragma once

#include "timeline/history.h"
#include "timeline/past.h"
#include "timeline/saver.h"
#include "timeline/session.h"

struct session {
    session_config_t config;
    game_t *game;
    uint64_t position;
    playback_t *playback;
    recorder_t *recorder;
    saver_t *saver;
    history_t history;
    past_t *past;
    bool is_seeking;
    uint64_t destination;
    buffer_t input;
    controls_t handed_over; /* the last that a replay held */
    game_start_t fresh_start;
    game_image_t *last_state;
    game_t *before_trap;
};

/* A new game, which is not yet the session's. NULL if it refuses to start. */
game_t *session_boot(session_t *session, const game_start_t *start, problem_t *problem);
/* Replaces the game, once the recorder has been told. */
void session_adopt(session_t *session, game_t *game);
/* Keeps a point to rewind to, if one is due. */
void session_remember(session_t *session);
