#ifndef GFXBUDGET_REPORT_HEADLINE_H
#define GFXBUDGET_REPORT_HEADLINE_H

#include "verdict/result.h"

/*
 * "1 of 6 scenes failed on 2 devices", and whatever kept the gate from judging: "; 4 of 12 series
 * not compared with the history".
 */
const char *result_headline(const struct result *result, struct arena *arena);
/* The same without the semicolons. The first part is the outcome. */
struct text_list result_headline_parts(const struct result *result, struct arena *arena);
/* The measured series that were not compared with the history, where one was asked for. */
size_t result_uncompared(const struct result *result);

#endif
