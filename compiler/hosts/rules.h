/* What an author's classes must satisfy so that they link, and can be bound in every language. */
#pragma once

#include "api/table.h"
#include "base/problem.h"

MUST_USE bool host_rules_check_class(const api_class_t *owner, problem_t *problem);
/* Whether two classes, an author's or a console's, can both exist, and if they are to `meet`, be in
 * one game. */
MUST_USE bool host_rules_check_pair(const api_class_t *owner, const api_class_t *other, bool meet,
                                    problem_t *problem);
