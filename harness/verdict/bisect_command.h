#ifndef GFXBUDGET_VERDICT_BISECT_COMMAND_H
#define GFXBUDGET_VERDICT_BISECT_COMMAND_H

#include "verdict/request.h"

/* NULL without two different commits. What the request does not know is left to the shell. */
const char *bisect_command_text(const struct commit_range *range, struct scene_key key,
                                const char *metric, const struct judge_request *request,
                                struct arena *arena);
/* Gives each confirmed regression with two different commits the command that searches them. */
void bisect_commands_add(struct result *result, const struct judge_request *request,
                         struct arena *arena);

#endif
