/* The Windows API, and what the files of this folder share. */
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "base/os_memory.h"
#include "base/system.h"

/* wide.c. The caller frees each result. */

wchar_t *wide_from_text(const char *text);
char *text_from_wide(const wchar_t *wide);
/* The full path, in a form that works at any length. It is empty if the path can name nothing. */
wchar_t *wide_from_path(const char *path);
/* With '/' between its parts, like those that the runtime joins to it. */
char *path_from_wide(const wchar_t *wide);

/* descriptors.c */

/* Windows lets a file be shared only in the ways that every one of its users allows. */
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

HANDLE handle_of(int file);
/* Takes over the handle. -1 if that is INVALID_HANDLE_VALUE. */
int file_from_handle(HANDLE handle);
/* The stream that "/dev/stdin" and its like stand for, as Windows has no such names; or else -1. */
int standard_stream_named(const char *path);
/* Sets errno from GetLastError, unless it succeeded. */
bool with_errno(BOOL succeeded);
/* Fails any read or write under way that gives up on a stop. */
void cancel_waits(void);

/* memory.c */

/* Alters the registers of a thread that stands still, so that it will go on in the escape. */
void divert(CONTEXT *registers, os_escape_t *escape);

/* threads.c */

/* On the clock of os_calendar_ns. */
int64_t calendar_ns_of(FILETIME time);
/* Rounded up, and never below zero. */
DWORD milliseconds_of(int64_t duration_ns);

/* program.c */

/* A shell does not wait for a program that has windows, and goes on reading the keyboard. So this
 * opens a new console for the standard streams if the program has none, or only the shell's. */
void own_a_console(void);
