/* How the runtime reaches the script that runs it, embed/web/worker/engine.js. */
#pragma once

#include "base/bytes.h"

#define BROWSER_IMPORT(name) __attribute__((import_module("page"), import_name(#name)))
#define BROWSER_EXPORT(name) __attribute__((export_name(#name)))

/* Hands over a copy of the bytes. messages.d.ts lists the kinds, and what the number is in each. */
void browser_give(const char *kind, uint64_t number, bytes_t bytes);

/* Makes these bytes the one file that can be read, under any path. They must outlive its stream. */
void browser_offer_file(bytes_t contents);
