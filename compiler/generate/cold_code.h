/* Finds the functions that gain nothing from being optimised. *Cold* code is reached by no loop and
 * no frame: it runs straight through while the game starts, or only a table names it. */
#pragma once

#include "generate/graph.h"
#include "generate/plan.h"

/* Whether anything branches back to the head of a loop. */
bool code_repeats(const code_t *code);

/* Sets `is_hot` in the plan, once `repeats` is set. The graph must have been explored from the
 * exports and the start sections, and from nothing else. */
void find_hot_functions(plan_t *plan, const graph_t *calls);
