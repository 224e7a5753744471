#ifndef GFXBUDGET_VERDICT_BISECT_COMMAND_H
#define GFXBUDGET_VERDICT_BISECT_COMMAND_H

#include "verdict/request.h"

/* Gives each confirmed regression with two different commits the command that searches them. */
void bisect_commands_add(struct result *result, const struct judge_request *request,
                         struct arena *arena);

#endif
