#ifndef GFXBUDGET_REPORT_HISTORY_CONTENTS_H
#define GFXBUDGET_REPORT_HISTORY_CONTENTS_H

#include <stdio.h>

#include "history/selection.h"

/* The selected part of a history, for people and as JSON. */

/* A line of totals that starts with `lead`, the names, and the newest runs. */
void selected_print(FILE *out, const char *lead, const struct selected *selected);
cJSON *selected_to_json(const struct selected *selected);

#endif
