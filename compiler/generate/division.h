/* Divides a program's functions into units, each of which can be compiled on a core of its own. */
#pragma once

#include "generate/graph.h"
#include "generate/plan.h"

/* Fills in `units`, and marks as shared the functions that another unit calls. The result depends
 * on the program alone, so that a build is the same on any machine. */
void divide_into_units(plan_t *plan, const graph_t *calls);
